"""Fights go on across the upgrade from format 1. The numbers follow from formats/running/script.txt and the rules."""

import re

import pytest

from bot.playground.server import new_bot
from tests.store.upgraded import FOLDER, POSTED, UpgradedServer, at_the_same_instant, copy_database
from tests.support.stored import everything

HOUR = 3600
DEPOT_WOUNDS = {"Rana": 6, "Kael": 0, "Mira": 0, "Ssek": 0, "Raider 1": 10, "Raider 2": 14}
DOCK_HP = {"Vex": 30, "Orn": 30, "Tor": 27, "Dock Thug 1": 26, "Dock Thug 2": 30, "Dock Thug 3": 30}


@pytest.fixture
async def simcord_env(simcord_env):
    return await at_the_same_instant(simcord_env)


@pytest.fixture
def make_bot(tmp_path, dice):
    path = copy_database(tmp_path)
    return lambda: new_bot(path, dice)


@pytest.fixture
async def server(table):
    server = UpgradedServer(table)
    assert await table.server.catch_up()
    return server


async def stored_or_exported(server, how, channel, file):
    if how == "stored":
        return server.enter(channel)
    server.table.go_to("elsewhere")
    await server.table("GM: /init import", file=(file, (FOLDER / file).read_bytes()))
    return server.table


@pytest.fixture(params=["stored", "exported"])
async def depot(request, server):
    return await stored_or_exported(server, request.param, "table", "exodus.json")


@pytest.fixture(params=["stored", "exported"])
async def dock(request, server):
    return await stored_or_exported(server, request.param, "dock", "d20.json")


async def each(table, key):
    return {who["name"]: who[key] for who in (await table.export())["combatants"]}


async def next_round(table):
    await table.play(*(f"GM: /init next who:{name}" for name in (await table.export())["acting"]))
    await table.next_round()


async def test_dice_that_were_waiting_reach_their_rolls(depot):
    exported = await depot.export()
    assert (exported["round"], exported["acting"]) == (2, ["Rana", "Kael", "Mira", "Ssek"])
    assert await each(depot, "wounds") == DEPOT_WOUNDS
    # Boon Dice from her aim and from Mira, and a Bane Die for light cover.
    shot = await depot.play("Rana: /attack target:Raider 2")
    assert shot.pool == {"mastery": 1, "ability": 2, "trial": 1, "boon": 2, "bane": 1} and "from Mira" in shot
    # Ssek's die counts only against Raider 1. One Bane Die is for Disoriented, and one for a Prone target.
    assert (await depot.play("Kael: /check skill:agility")).pool == {"ability": 2, "bane": 1}
    shot = await depot.play("Kael: /attack target:Raider 1 weapon:Sling damage 2 range long")
    assert shot.pool == {"ability": 2, "trial": 1, "boon": 1, "bane": 2} and "from Ssek" in shot
    await depot.play(*(f"{name}: /init next" for name in exported["acting"]))
    assert (await depot.play("GM: /attack who:Raider 2 target:Kael")).pool == {"ability": 2, "trial": 1, "bane": 2}


async def test_weapons_conditions_and_what_a_turn_has_used_carry_on(depot):
    await depot.refused("Kael: /attack target:Raider 1", "overheated")
    await depot.refused("Mira: /attack target:Raider 1", "round 3")
    await depot.refused("Ssek: /act do:hide", "already used their Action")
    await depot.play("Kael: /act do:clear")
    assert "emptied" in await depot.play("Rana: /attack target:Raider 1")
    # Aiming was her free Maneuver.
    await depot.play("Rana: /act do:reload")
    assert (await depot.of("Rana"))["strain"] == 2
    await next_round(depot)
    await depot.play("Rana: /init claim", "Mira: /attack target:Raider 1")
    assert (await depot.of("Rana"))["wounds"] == 6 + 2
    assert [(c["name"], c["turns"]) for c in (await depot.of("Kael"))["conditions"]] == [("Disoriented", 1)]


async def test_open_symbols_can_be_spent(depot):
    await depot.play("Ssek: /spend on:critical", "Ssek: /spend on:burn", "GM: /spend on:strain amount:2")
    await depot.refused("Ssek: /spend on:detail", "1 left")
    raider = await depot.of("Raider 1")
    assert len(raider["critical_injuries"]) == 1
    assert {c["name"]: c["amount"] for c in raider["conditions"]} == {"Prone": 0, "Burning": 2}
    assert (await depot.of("Mira"))["strain"] == 2


async def test_redo_and_undo_reach_back_past_the_upgrade(server):
    table = server.enter("table")
    await table.play("GM: /redo")
    assert (await table.of("Raider 2"))["strain"] == 3
    await table.play(*["GM: /undo"] * 8)
    assert await each(table, "wounds") == DEPOT_WOUNDS | {"Raider 1": 4}
    assert await table.conditions("Kael") == [] and (await table.of("Raider 2"))["strain"] == 0
    # The aim has been undone, and Mira's aid has not.
    assert (await table.play("Rana: /attack target:Raider 2")).pool["boon"] == 1
    table = server.enter("dock")
    await table.play("GM: /redo")
    assert (await table.of("Orn"))["hp"] == 28
    await table.play(*["GM: /undo"] * 4)
    assert (await table.of("Tor"))["hp"] == 30
    await table.play("GM: /act who:Dock Thug 1 do:opportunity")


async def test_an_amendment_plays_overruled_steps_again(server):
    table = server.enter("table")
    table.dice.load(boon=["S"])
    amended = await table.play("GM: /amend roll:7 modifiers:+1 boon")
    assert amended.pool == {"boon": 1} and "taken back" not in amended
    assert await each(table, "wounds") == DEPOT_WOUNDS | {"Raider 2": 15}
    assert await table.conditions("Raider 1") == ["Prone"]
    await table.refused("Kael: /attack target:Raider 1", "overheated")
    # The overruled roll itself.
    await table.play("GM: /amend roll:8 modifiers:+2 success")
    assert (await table.of("Raider 2"))["wounds"] == 17
    await table.play("GM: /undo", "GM: /undo")
    assert await each(table, "wounds") == DEPOT_WOUNDS

    table = server.enter("dock")
    amended = await table.play("GM: /amend roll:5 modifiers:-10")
    assert not amended.pool and "taken back" not in amended
    assert await each(table, "hp") == DOCK_HP | {"Dock Thug 1": 30}
    # Orn's overruled move took him into reach.
    await next_round(table)
    await table.play("Mira: /attack target:Dock Thug 3")


async def test_a_request_to_the_gm_can_be_allowed(server):
    table = server.show_again("table", "Allow")
    assert "Ssek" in await table("GM: /recap")
    table.dice.load(ability=["S"])
    assert (await table.play("GM: [Allow]")).pool == {"ability": 4, "trial": 1, "bane": 1}
    assert (await table.of("Raider 2"))["wounds"] == 14 + 6 - 1


async def test_a_request_to_the_gm_can_be_denied_or_still_be_made(server):
    table = server.show_again("table", "Deny")
    assert "already used their Action" in await table.play("GM: [Deny]")
    assert await each(table, "wounds") == DEPOT_WOUNDS
    posted = next(p for p in reversed(POSTED) if p["user"] == "Mira" and p["channel"] == "table" and p["private"])
    await server.tap("Mira", posted, posted["controls"][0])
    table.dice.load(ability=["S"])
    await table.play("GM: [Allow]")
    assert await table.conditions("Mira") == ["Hidden"]


async def test_pickers_can_be_answered(server):
    table = server.show_again("table", "Raider 2 · Short")
    assert (await table.play("Rana: [Raider 2 · Short]")).pool["boon"] == 2
    await server.show_again("dock", "Toward Dock Thug 1").play("Kael: [Toward Dock Thug 1]")
    await table.play("Kael: /attack target:Dock Thug 1")
    await server.show_again("shoals", "Soaked").play("GM: [Soaked]")
    assert await table.conditions("Coral") == ["Soaked"]


async def test_turn_clocks_keep_their_time(server):
    """Depot's 24 hours began 3 hours and 6 minutes ago. The time of the turn in Watch is up."""
    table = server.enter("table")
    await table.env.advance_time(14.8 * HOUR)
    told = len(table.seen("GM"))
    await table.env.advance_time(0.2 * HOUR)
    assert len(table.seen("GM")) == told + 1
    # The GM is reminded too, since Ssek is waiting for an answer.
    assert sorted(table.pings()[-1]) == ["GM", "Kael", "Mira", "Rana", "Ssek"]
    await table.env.advance_time(5.8 * HOUR)
    assert len(table.seen("GM")) == told + 1
    await table.env.advance_time(0.2 * HOUR)
    assert table.pings()[-1] == ["GM"]
    assert "Wait" in (await server.enter("watch")("GM: /recap")).labels
    await table.play("GM: [Skip]")
    assert (await table.export())["acting"] != ["Lookout"]


async def test_d20_reactions_carry_on(dock):
    assert await each(dock, "hp") == DOCK_HP
    await dock.refused("Mira: /act do:react detail:jumps", "already used their reaction")
    await dock.refused("GM: /act who:Dock Thug 1 do:react detail:jeers", "already used their reaction")
    dock.dice.load(d20=[14], d6=[5])
    await dock.play("GM: /act who:Dock Thug 2 do:opportunity")
    dock.dice.load(d20=[8], d10=[6])
    assert "shoot whoever runs" in await dock.play("GM: /act who:Vex do:trigger")
    await dock.play("Rana: /attack target:Dock Thug 2")
    assert await each(dock, "hp") == DOCK_HP | {"Tor": 22, "Dock Thug 2": 24}
    await dock.refused("Rana: /attack target:Dock Thug 2", "already used their Action")


async def test_a_d20_turn_has_what_was_left_of_it(dock):
    await dock.refused("Kael: /act do:bonus detail:roars", "already used their Bonus Action")
    await dock.refused("Kael: /move away:Dock Thug 1 range:13", "6 m left")
    dock.dice.load(d20=[2, 8], d10=[7])
    blow = await dock.play("Kael: /attack target:Dock Thug 1 close:True")
    assert blow.pool == {"d20": 2, "d10": 1} and "from Orn" in blow
    assert (await dock.of("Dock Thug 1"))["hp"] == 26 - 7


async def test_options_and_a_custom_universe_carry_on(server):
    table = server.enter("shoals")
    # Coral was surprised, so her pool is still Willpower 1 and not Savvy 4.
    amended = await table.play("GM: /amend roll:3 modifiers:+1 boon")
    assert amended.pool == {"boon": 1} and "Readiness" in amended
    assert (await table.play("Kael: /init join")).pool == {"ability": 4}
    assert "Kraken" not in await table.play("GM: /init start")
    assert "Kraken" not in await table("Kael: /init show")
    # Resonance 4 and Song 2 make 4 dice, and those beyond 12 become symbols.
    assert sum((await table.play("Kael: /check skill:song modifiers:+10 boons")).pool.values()) == 12
    await table.play("Mira: /act do:sing target:Wave", "Mira: /init next")
    await table.refused("Mira: /init options convert:False", "GM")
    assert (await table.play("GM: /check who:Eel skill:might")).pool == {"ability": 2, "bane": 2}


async def test_sheets_and_libraries_carry_on(server):
    table = server.enter("bar")
    assert (await table.play("Rana: /roll dice:snipe")).pool == {"mastery": 1, "ability": 2, "trial": 3, "boon": 1}
    assert "wounds 40" in await table("GM: /adversary show name:Raider")
    assert "burn 2" in await table("GM: /weapon show name:Launcher")
    assert "Soaked" in (await table.download("GM: /universe export name:Shoals")).decode()
    assert "Wounds 1/20" in await table("Rana: /character show")
    await server.enter("table").end()
    sheet = await table("Rana: /character show")
    assert "Wounds 6/20" in sheet and "Bleeding" in sheet


async def test_old_steps_can_still_be_read(server):
    table = server.enter("table")
    story = (await table.download("Rana: /init story")).decode()
    for words in ("aids", "heavy cover", "overheats", "overrules", "Prone", "Disoriented", "Raider 2"):
        assert words in story
    assert "damaged" not in story
    log = await table("Kael: /log")
    assert "#7" in log and "#13" in log
    assert "from Kael" in await table.play("GM: /amend roll:7 modifiers:+1 boon")
    story = (await server.enter("dock").download("Rana: /init story")).decode()
    for words in ("helps", "shoot whoever runs", "Attack of Opportunity", "rolls aside"):
        assert words in story
    assert "from Orn" in await table.play("GM: /amend roll:5 modifiers:+1")
    assert "Pike" in (await server.enter("bar").download("Rana: /init story")).decode()
    await table.play("GM: /undo")
    assert (await table.export())["phase"] == "running"


@pytest.mark.parametrize(("user", "character"), [("Mira", "Orn"), ("Ssek", "Pike"), ("Rana", "Vex")])
async def test_an_erased_name_leaves_the_steps_of_format_1_too(server, user, character):
    table = server.enter("table")
    await table(f"{user}: /data erase")
    await table(f"{user}: [Erase]")
    stored = await table.server.bot.store._database.run(everything)
    assert not re.findall(rf".{{,80}}\b(?:{user}|{character})\b.{{,30}}", stored)


async def test_the_upgrade_leaves_no_copy_of_a_step_for_an_erasure_to_miss(server):
    table = server.enter("table")
    store = table.server.bot.store
    packed = await store._database.run(lambda db: db.execute("SELECT events FROM steps").fetchall())
    await table("GM: /data erase scope:server")
    await table("GM: [Erase]")
    on_disk = store.path.read_bytes()
    assert packed and not [events for (events,) in packed if events in on_disk]
