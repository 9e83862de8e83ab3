"""Undo, amending and importing never damage anything else."""

import json

import pytest

from bot.playground.transcript import text_of
from bot.store.snapshots import UNDO_STEPS
from tests.support.table import PISTOL, RANA

SHOOT = "Rana: /attack target:Raider 1"


async def harm(table):
    saved = (await table.sheet("Vex"))["harm"]
    return saved.get("wounds", 0), len(saved.get("injuries", []))


async def hurt_vex(table, wounds, begin=""):
    await table(f"Vex: /character create name:Vex stats:{RANA}")
    await table.play(f"GM: /init begin {begin}", "Vex: /init join", f"GM: /damage target:Vex wounds:{wounds}")


async def take_up(table, exported, name, gm="GM"):
    table.go_to(name)
    return await table(f"{gm}: /init import", file=("e.json", exported))


async def test_undoing_and_redoing_an_end_brings_back_nothing_that_was_healed(table):
    await hurt_vex(table, 5)
    await table.play("GM: /injury add target:Vex")
    await table.end()
    await table.play("Vex: /heal target:Vex wounds:5", "Vex: /injury remove target:Vex", "GM: /undo", "GM: /redo")
    assert await harm(table) == (0, 0)
    await table.play("GM: /undo", "GM: /damage target:Vex wounds:2")
    await table.end()
    assert await harm(table) == (2, 0)


async def test_taking_back_a_fight_leaves_what_was_suffered_after_it(table):
    await hurt_vex(table, 5)
    await table.end()
    await table.play("Vex: /heal target:Vex wounds:5", "Vex: /damage target:Vex wounds:3", "GM: /undo", "GM: /undo")
    await table.end()
    assert await harm(table) == (3, 0)


@pytest.mark.parametrize(("in_the_copy", "total"), [(0, 8), (2, 10)])
async def test_an_older_export_adds_only_what_happens_after_its_import(table, in_the_copy, total):
    await hurt_vex(table, 3)
    exported = await table.download("GM: /init export")
    await table.play("GM: /damage target:Vex wounds:5")
    await table.end()
    await take_up(table, exported, "again")
    await table(f"GM: /damage target:Vex wounds:{in_the_copy}")
    await table.end()
    assert await harm(table) == (total, 0)


async def test_each_wound_reaches_the_sheet_once_however_many_copies_end(table):
    await hurt_vex(table, 5)
    await table.play("GM: /injury add target:Vex")
    channels = [table.channel]
    for name in ("second", "third"):
        await take_up(table, await table.download("GM: /init export"), name)
        channels.append(table.channel)
    await table.end()
    assert await harm(table) == (5, 1)
    await table.play("Vex: /heal target:Vex wounds:4")
    for table.channel in channels[:2]:
        await table.end()
        assert await harm(table) == (1, 1)


async def test_an_import_is_private_stops_the_originals_clock_and_brings_the_co_gms(table):
    await hurt_vex(table, 1, "clock:1h")
    await table.play("GM: /init gm user:Dan", "GM: /init start")
    original, pinged = table.channel, len(table.pings())
    reply = await take_up(table, await table.download("GM: /init export"), "new")
    assert reply.result.response.flags.ephemeral and "takes up the encounter" in reply.public
    await table.play("Dan: /init options paused:True")
    moved, table.channel = table.channel, original
    assert f"moved to <#{moved.id}>" in table.tracker and f"<#{moved.id}>" in text_of(table.seen("Vex")[-1])
    await table.env.advance_time(3 * 3600)
    assert table.pings()[pinged:] == [["Vex"]]
    assert f"<#{original.id}>" not in await table("Vex: /waiting")


async def test_an_export_whose_long_numbers_an_editor_rounded_keeps_its_players(table):
    await hurt_vex(table, 1)
    await table.play("GM: /init start")
    rounded = json.dumps(json.loads(await table.download("GM: /init export"), parse_int=float)).encode("utf-16")
    reply = await take_up(table, rounded, "new", gm="Eve")
    assert "will reach no sheet" in reply
    await table.play("Vex: /init claim")


async def test_undo_brings_back_an_ended_fight_from_behind_an_empty_one(table):
    await hurt_vex(table, 5, "name:First")
    await table.end()
    await table.play("GM: /init begin name:Oops", "GM: /undo")
    assert "First" in table.tracker and await harm(table) == (0, 0)
    await table.server.restart()
    await table.play("GM: /redo")
    assert await harm(table) == (5, 0)
    await table.play("Kael: /init begin")
    await table.refused("Kael: /undo", "nothing to undo")


async def crit_and_burn(table):
    await table.fight(weapon=f"{PISTOL} burn 2 accurate 1")
    table.dice.load(mastery=["SB"], ability=["BB", "B"], boon=["B"], d100=[47])
    await table.play(SHOOT, "Rana: /spend on:critical", "Rana: /spend on:burn", "Rana: /init next")


async def injuries(table):
    return [injury["total"] for injury in (await table.of("Raider 1"))["critical_injuries"]]


async def test_spends_that_can_still_be_paid_stand_with_their_dice_and_new_boons_are_open(table):
    await crit_and_burn(table)
    table.dice.load(boon=["BB"], d100=[99])
    assert "To spend: 2 Boons" in await table.play("GM: /amend modifiers:+1 boon")
    assert await injuries(table) == [47] and await table.conditions("Raider 1") == ["Burning"]
    await table.play("Rana: /spend on:condition detail:Prone")


async def test_a_spend_that_can_no_longer_be_paid_is_named_and_its_symbols_reopen(table):
    await crit_and_burn(table)
    table.dice.load(bane=["N"])
    reply = await table.play("GM: /amend modifiers:+1 bane")
    assert "open again:\n> Rana spends 2 Boons: Burn 2 on Raider 1" in reply and "To spend: 1 Boon" in reply
    assert await injuries(table) == [47] and await table.conditions("Raider 1") == []


async def test_an_amendment_leaves_the_strain_that_unspent_boons_recovered(table):
    await table.fight()
    table.dice.load(mastery=["SB"], boon=["BB"])
    await table.play("GM: /damage target:Rana strain:3", SHOOT, "Rana: /init next", "GM: /amend modifiers:+1 boon")
    assert (await table.of("Rana"))["strain"] == 2 and [roll.boons for roll in (await table.state()).rolls] == [2]


async def test_an_earlier_roll_is_amended_by_number_and_later_rolls_keep_their_dice(table):
    await table.fight()
    table.dice.load(mastery=["S"], ability=["", "", "SS"])
    await table.play(f"{SHOOT} end:True", "GM: /attack who:Raider 1 target:Kael end:True")
    later = table.seen("Onlooker")[-2]
    table.dice.load(boon=["S"])
    reply = await table.play("GM: /amend modifiers:+1 boon roll:5")
    assert reply.pool == {"boon": 1} and "attacks Kael" not in reply and "Amended" not in text_of(later)
    assert [(await table.of(name))["wounds"] for name in ("Raider 1", "Kael")] == [5, 5]
    table.dice.load(bane=["F"], boon=["S"])
    await table.play("GM: /amend modifiers:+1 bane roll:6", "GM: /amend modifiers:+1 boon roll:5")
    assert [(await table.of(name))["wounds"] for name in ("Raider 1", "Kael")] == [6, 4]
    story = (await table.download("GM: /init story")).decode()
    assert story.count("(amended)") == 3 and story.count("takes 6 Wounds") == story.count("takes 4 Wounds") == 1
    await table.refused("GM: /amend modifiers:+1 boon roll:99", "not in this channel")


async def test_a_roll_that_the_gm_has_undone_back_to_can_be_amended(table):
    await table.fight()
    table.dice.load(boon=["S"])
    await table.play(f"{SHOOT} end:True", "GM: /attack target:Kael", "GM: /undo", "GM: /amend modifiers:+1 boon")
    assert (await table.of("Raider 1"))["wounds"] == 4
    await table.refused("GM: /amend modifiers:+1 boon roll:6", "taken back")


@pytest.mark.parametrize("aside", ["/roll dice:yyp", "/check skill:stealth", "/roll dice:d6"])
async def test_a_side_roll_is_never_taken_for_the_attack(table, aside):
    await table.fight()
    await table.play(SHOOT, f"Kael: {aside}")
    table.dice.load(boon=["S"])
    if "Which roll?" in await table("GM: /amend modifiers:+1 boon"):
        await table.play("GM: [#5 Rana: attacks Raider 1]")
    assert (await table.of("Raider 1"))["wounds"] == 4


async def test_an_amendment_is_undone_as_one_step_and_messages_say_how_their_roll_stands(table):
    await crit_and_burn(table)
    before = await table.export()

    def mark(message):
        return message.content.partition(".** ~~")[0].strip("*") if message.content.endswith("~~") else ""

    def marks():
        rolls = [m for m in table.seen("Onlooker") if "Rana attacks" in m.content and "does: " not in m.content]
        burn = next(m for m in table.seen("Onlooker") if text_of(m).count("Burn 2") and m not in rolls)
        assert bool(mark(burn)) == bool(mark(rolls[0])) or mark(burn) == "Undone"
        return [(mark(m), bool(m.components)) for m in rolls]

    table.dice.load(bane=["N"])
    await table.play("GM: /amend modifiers:+1 bane")
    assert marks() == [("Amended", False), ("", True)]
    reply = await table.play("GM: /undo")
    assert "stands again" in reply and "Burn 2 on Raider 1" in reply and await table.export() == before
    assert marks() == [("", False), ("Undone", False)]
    await table.play("GM: /redo")
    assert marks() == [("Amended", False), ("", True)]
    await table.play(*["GM: /undo"] * 3)
    assert marks() == [("", True), ("Undone", False)]
    await table.play(*["GM: /undo"] * 2)
    assert marks() == [("Undone", False), ("Undone", False)]


async def test_undo_after_amending_a_side_roll_undoes_only_that(table):
    await table.fight()
    await table.play("Rana: /act do:aim", "Dan: /roll dice:yp", "GM: /amend modifiers:+1 boon")
    assert "amends roll #5" in await table.play("GM: /undo") and "aiming" in text_of(table.card)


async def test_outside_a_fight_the_roller_or_a_gm_amends_and_undo_leaves_an_ended_fight_alone(table):
    await table.fight()
    await table.end()
    await table.play("Rana: /roll dice:yp")
    await table.refused("Kael: /amend modifiers:+1 boon roll:5", "Only the roller or a GM")
    assert "1 Bane (added by the GM)" in await table.play("Admin: /amend modifiers:+1 bane")
    reply = await table.play("Rana: /amend modifiers:+1 boon")
    assert "Rana amends" in reply and "1 Bane (added by the GM) · 1 Boon (added by the roller)" in reply
    assert "stands again" in await table.play("Rana: /undo")
    await table.play("Rana: /redo", "GM: /undo")
    assert (await table.export())["phase"] == "ended"


async def test_an_amendment_plays_later_joins_with_the_sheets_that_they_had(table):
    await table(f"Vex: /character create name:Vex stats:{RANA}")
    await table("GM: /adversary save name:Ogre stats:wounds 30")
    await table.fight()
    await table.play(SHOOT, "Vex: /init join", "GM: /init add name:Ogre")
    await table("Vex: /character edit stats:wounds 99")
    await table("GM: /adversary save name:Ogre stats:wounds 1")
    await table.play("GM: /amend modifiers:+1 boon roll:5")
    assert [who.sheet.stats["wounds"] for who in (await table.state()).combatants[-2:]] == [12, 30]


@pytest.mark.parametrize("taken_back", ["GM: /heal target:Vex wounds:5", "GM: /undo"])
async def test_healing_between_two_ends_never_cancels_harm_that_came_after_it(table, taken_back):
    await hurt_vex(table, 5)
    await table.end()
    await table.play("Vex: /heal target:Vex wounds:5", "GM: /undo", taken_back, "GM: /damage target:Vex wounds:4")
    await table.end()
    assert await harm(table) == (4, 0)
    await table.play("Vex: /heal target:Vex wounds:1", *["GM: /undo"] * 2, *["GM: /redo"] * 2)
    assert await harm(table) == (3, 0)


async def test_each_of_a_group_keeps_their_own_dice_when_an_amendment_drops_one_of_them(table):
    await table.fight(raider="agility 2 wounds 4")
    await table.play("GM: /init reorder slot:4 to:3", f"{SHOOT} end:True")
    table.dice.load(ability=["SS", "SS", "", ""], boon=["S"])
    await table.play("GM: /attack who:all target:Kael")
    assert (await table.of("Kael"))["wounds"] == 7
    reply = await table.play("GM: /amend modifiers:+1 boon roll:5")
    assert (await table.of("Kael"))["wounds"] == 0 and "taken back:\n> `#6` Raider 1 attacks Kael" in reply


async def test_an_amendment_reaches_a_character_who_has_left_and_come_back(table):
    await table(f"Vex: /character create name:Vex stats:{RANA}")
    await table.fight()
    table.dice.load(ability=["", "", "S"], bane=["F"])
    await table.play("Vex: /init join", "Rana: /init next", "GM: /attack who:Raider 1 target:Vex")
    await table.play("GM: /init remove who:Vex", "Vex: /init join")
    assert (await table.of("Vex"))["wounds"] == 5
    await table.play("GM: /amend modifiers:+1 bane roll:6")
    assert (await table.of("Vex"))["wounds"] == 0 and await harm(table) == (0, 0)


async def test_two_fights_that_heal_the_same_harm_lose_none_that_is_new_and_keep_the_first_amount(table):
    await table(f"Vex: /character create name:Vex stats:{RANA}")
    await table.play("Vex: /damage target:Vex wounds:6")
    fights = {table.go_to("one"): (0, 3), table.go_to("other"): (4, 1)}
    for table.channel, (wounds, bleeding) in fights.items():
        await table.play("GM: /init begin", "Vex: /init join", "GM: /heal target:Vex wounds:6")
        await table(f"GM: /damage target:Vex wounds:{wounds}")
        await table.play(f"GM: /condition add target:Vex condition:Bleeding amount:{bleeding}")
    for table.channel in fights:
        await table.end()
    assert (await table.sheet("Vex"))["harm"] == {"wounds": 4, "afflictions": [{"name": "Bleeding", "amount": 3}]}


async def test_healing_the_same_harm_twice_loses_none_that_came_later_however_long_the_fight(table):
    await table(f"Vex: /character create name:Vex stats:{RANA}")
    await table.play("Vex: /damage target:Vex wounds:6")
    fight = table.go_to("fight")
    await table.play("GM: /init begin", "Vex: /init join", "GM: /heal target:Vex wounds:6")
    await table.play("GM: /damage target:Vex wounds:4")
    await table.play(*(f"GM: /init edit round:{round}" for round in range(2, UNDO_STEPS + 4)))
    table.go_to("camp")
    await table.play("Vex: /heal target:Vex wounds:6")
    table.channel = fight
    await table.end()
    assert await harm(table) == (4, 0)
