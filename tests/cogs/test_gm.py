from bot.playground.transcript import text_of
from tests.support.table import PISTOL

SHOOT = "Rana: /attack target:Raider 1"


async def test_a_player_asks_and_the_gm_allows_with_one_tap_even_after_a_restart(table):
    await table.fight()
    await table.play(SHOOT)
    assert (await table.refused(SHOOT, "already used")).labels == ["Ask the GM"]
    asked = await table.play("Rana: [Ask the GM]")
    assert "Rana asks the GM to allow: /attack target:Raider 1" in asked.public and table.pings()[-1] == ["GM"]
    await table.server.restart()
    await table.refused("Rana: [Allow]", "Only the GM")
    request = table.seen("Onlooker")[-1]
    reply = await table.play("GM: [Allow]")
    assert "GM overrules the rules" in reply.public and "Rana attacks Raider 1" in reply.public
    assert "already been answered" in await table.tap_old("GM", request, "Allow")


async def test_the_gm_denies_or_the_turn_passes(table):
    await table.fight()
    await table.play(SHOOT)
    for _ in range(2):
        await table(SHOOT)
        await table.play("Rana: [Ask the GM]")
    assert "says no to Rana" in (await table.play("GM: [Deny]")).public
    await table.play("Rana: /init next")
    await table.refused("GM: [Allow]", "That turn is over")


async def test_the_gm_overrules_every_objection_with_one_tap(table):
    await table.fight(begin="range:extreme")
    assert "works at" in await table.refused("GM: /attack who:Raider 1 target:Rana", "The open slot is the players'")
    assert (await table.play("GM: [Do it anyway]")).public.count("overrules") == 2


async def test_the_options_of_edit_and_reorder_reach_the_rules(table):
    await table.fight()
    reply = await table.play("GM: /init edit who:Raider 1 stats:wounds 5 name:Chief round:7 range:engaged to:Kael")
    assert "Engaged: Kael and Chief" in table.tracker and "wounds 5" in reply.private and "wounds 5" not in reply.public
    await table.play("GM: /init reorder slot:3 to:2")
    exported = await table.export()
    assert (exported["round"], exported["slots"]) == (7, ["player", "player", "gm", "gm"])


async def test_co_gms_and_taking_over(table):
    await table.play("GM: /init begin", "GM: /init gm user:Dan", "Dan: /init gm user:GM remove:True")
    for name in ("GM", "Admin"):
        await table.refused(f"{name}: /init export", "Only the GM")
    await table.refused("Eve: /init takeover", "Manage Server")
    assert "takes over as GM" in (await table.play("Admin: /init takeover")).public
    assert (await table.export("Admin"))["round"] == 0


async def test_undo_brings_back_turn_condition_and_wounds_and_says_so(table):
    await table.fight()
    await table.play("GM: /condition add target:Rana condition:Disoriented", "Rana: /init claim")
    await table.play("GM: /condition add target:Rana condition:Burning amount:2 at_end:True", "GM: /init next")
    await table.play("GM: /condition add target:Raider 1 condition:Burning amount:3")
    before = await table.export()
    await table.play("GM: /init next")
    after = await table.export()
    reply = await table.play("GM: /undo")
    assert "GM undoes" in reply.public and "Raider 1 takes 3 Wounds" in reply.public and "3/8" not in reply
    assert await table.export() == before
    assert "GM redoes" in await table.play("GM: /redo")
    assert await table.export() == after
    await table.play(*["GM: /undo"] * 3)
    assert await table.conditions("Rana") == ["Disoriented", "Burning"] and (await table.export())["acting"] == ["Rana"]
    await table.play("Rana: [Aim]")
    await table.refused("GM: /redo", "nothing to redo")


async def test_undo_restores_ammunition_and_spends(table):
    await table.fight(weapon=f"{PISTOL} limited ammo 2")
    table.dice.load(mastery=["BB"])
    await table.play(SHOOT, "Rana: [Set up an ally]")
    assert "To spend: 2 Boons" in await table.play("Rana: /undo")
    await table.refused("Rana: /undo", "rolled dice")
    await table.play("GM: /undo")
    assert "ammo 2/2" in table.tracker
    await table.refused("Rana: /spend on:setup", "nothing to spend")


async def test_a_player_undoes_only_their_own_latest_step(table):
    await table.fight()
    await table.play("Rana: /act do:aim", "Kael: /roll dice:d6")
    await table.refused("Kael: /undo", "someone else's")
    await table.play("Rana: /undo")
    await table.refused("Rana: /undo", "someone else's")


async def test_undo_reaches_a_hundred_steps_across_a_restart(table):
    await table.fight(raider="might 2")
    for _ in range(103):
        await table.server.member("GM").slash(table.channel, "damage", target="Raider 1", wounds=1)
    await table.server.restart()
    for _ in range(100):
        await table.server.member("GM").slash(table.channel, "undo")
    assert (await table.of("Raider 1"))["wounds"] == 3
    await table.refused("GM: /undo", "reaches back 100 steps")


async def test_undo_takes_back_the_step_that_was_just_seen_even_if_it_changed_nothing(table):
    await table.fight()
    assert "recovers 0 Wounds" in await table.play("Rana: /act do:aim", "Rana: /heal target:Rana wounds:5")
    assert "heals Rana" in await table.play("GM: /undo")
    await table.refused("Rana: /redo", "Only the GM")
    await table.play("Rana: /undo", "Rana: /redo")


async def test_the_gm_adds_a_forgotten_die_twice_and_undoes_the_second(table):
    await table.fight()
    table.dice.load(mastery=["SB"], ability=["SB"], trial=["N"], bane=["F", "F"])
    await table.play(SHOOT, "Rana: /spend on:setup", "Rana: /act do:cover")
    assert (await table.of("Raider 1"))["wounds"] == 5
    await table.refused("Rana: /amend modifiers:+1 boon", "Only the GM")
    reply = await table.play("GM: /amend modifiers:+1 bane")
    assert reply.pool == {"bane": 1} and "(mastery_sb)(ability_sb)(ability_blank)(trial_n)(bane_f)" in reply
    assert "#5" in reply and "Rana spends 1 Boon" in text_of(table.seen("Rana")[-1])
    assert "MISS" in await table.play("GM: /amend modifiers:+1 bane") and "light cover" in table.tracker
    await table.play("GM: /undo")
    assert (await table.of("Raider 1"))["wounds"] == 4


async def test_a_bare_pool_can_be_amended_by_its_roller_outside_a_fight(table):
    table.dice.load(mastery=["SS"], boon=["S"])
    await table.play("Rana: /roll dice:yp")
    await table.refused("Kael: /amend modifiers:+1 boon", "Only the roller")
    reply = await table.play("Rana: /amend modifiers:+1 boon")
    assert reply.pool == {"boon": 1} and "3 Successes" in reply


async def test_an_amendment_never_replays_a_step_on_someone_else(table):
    await table.fight(raider="wounds 3")
    await table.play("GM: /init reorder slot:3 to:1", "Kael: /init next", f"{SHOOT} end:True", *["GM: /init next"] * 2)
    assert "no longer fits" in await table.play("GM: /amend modifiers:+9 success")
    assert "○ Rana" in table.tracker and "○ Kael" in table.tracker


async def test_amending_never_reaches_past_an_undone_roll(table):
    await table.fight()
    await table.play(SHOOT, "GM: /undo")
    await table.refused("GM: /amend modifiers:+1 boon", "was undone")
