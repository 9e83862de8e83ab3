"""Rulings where two rules meet."""

import pytest

from bot.rules.encounter import position
from tests.cogs.test_d20 import fight as d20_fight
from tests.support.table import PISTOL, RANA

SHOOT = "Rana: /attack target:Raider 1"


def shot(result, more=""):
    return f"GM: /attack who:Rana target:Raider 1 result:{result} {more}"


async def ranges(table, name):
    fight = await table.server.bot.channels.fight(table.channel.id)
    state = fight.state
    who = next(c for c in state.combatants if c.name == name)
    return {
        c.name: fight.game.distance.name(position.distance(state, who, c)) for c in state.combatants if c is not who
    }


async def symbols(table):
    return [(roll.boons, roll.banes) for roll in (await table.state()).rolls]


async def test_leaving_an_engagement_ends_at_short_whoever_is_named(table):
    await table.fight()
    await table.play("GM: /init edit who:Kael range:engaged to:Raider 1", "Kael: /move away:Raider 2")
    assert await ranges(table, "Kael") == {"Rana": "Medium", "Raider 1": "Short", "Raider 2": "Medium"}


async def test_one_maneuver_never_crosses_to_long_and_running_at_a_group_nears_all_of_it(table):
    await table.fight(begin="range:medium")
    await table.play("Kael: /move away:Rana")
    assert await ranges(table, "Kael") == {"Rana": "Medium", "Raider 1": "Medium", "Raider 2": "Medium"}
    await table.play("Kael: /move toward:Raider 1")
    assert await ranges(table, "Kael") == {"Rana": "Medium", "Raider 1": "Short", "Raider 2": "Short"}


async def test_closing_with_an_engaged_ally_gives_no_free_metres_toward_their_enemy(table):
    await d20_fight(table)
    await table.play("Rana: /move toward:Thug 1", "Rana: /init next", "Kael: /move toward:Rana")
    assert await ranges(table, "Kael") == {"Rana": "within 2 m", "Thug 1": "4 m", "Thug 2": "4 m"}
    assert "2 m moved" in await table.play("Kael: /move toward:Thug 1")


async def test_a_turn_that_ends_with_its_roll_leaves_it_open_until_the_next_begins(table):
    await table.fight()
    await table.play("GM: /damage target:Rana strain:3")
    assert "Critical Injury · 3" in (await table.play(shot("1 success 5 boons", "end:True"))).labels
    await table.play("GM: /init next", "Rana: [Critical Injury]")
    await table.next_round()
    assert await symbols(table) == [(2, 0)] and "Spend 2 Boons · #5" in table.offered
    await table.play("Rana: /init claim")
    assert await symbols(table) == [] and (await table.of("Rana"))["strain"] == 1


async def test_all_attack_keeps_its_boons_and_the_gms_open_banes(table):
    await table.fight()
    await table.play("GM: /init reorder slot:4 to:3", shot("2 banes"), "Rana: /init next")
    table.dice.load(ability=["BB", "", "B", ""])
    await table.play("GM: /attack who:all target:Kael")
    assert await symbols(table) == [(0, 2), (2, 0), (1, 0)]
    await table.play("GM: /spend on:condition detail:Prone roll:5", "GM: /spend on:condition detail:Prone roll:6")
    assert await table.conditions("Rana") == await table.conditions("Kael") == ["Prone"]


async def test_initiatives_symbols_are_spent_in_the_first_round_and_its_breakthrough_waits(table):
    await table.play("GM: /init begin", "GM: /init options player_results:True")
    await table.play("Rana: /init join result:1 breakthrough 2 boons", "Kael: /init join result:1 bane")
    reply = await table.play("GM: /init add name:Wolf result:7 boons")
    assert "To spend: 7 Boons" in reply.private and "Boons" not in reply.public
    await table.play("GM: /init start", "Rana: /spend on:setup", "GM: /spend on:strain roll:2")
    assert "waiting" in table.tracker and (await table.of("Kael"))["strain"] == 1
    await table.next_round()
    assert [(roll.number, roll.balance) for roll in (await table.state()).rolls] == [(1, 1)]


async def test_a_secret_roll_has_its_spends_for_those_who_may_see_it(table):
    await table.fight()
    table.dice.load(ability=["BB", "", "", "BB"])
    reply = await table.play("Rana: /check skill:stealth secret:gm")
    assert "To spend: 2 Boons" in reply.private and "Boon" not in reply.public and "Spend" not in str(table.offered)
    reply = await table.play("Rana: [Set up an ally]")
    assert "To spend: 1 Boon" in reply.private and "spends" not in reply.public
    await table.play("Kael: /check skill:stealth secret:blind")
    await table.refused("Kael: /spend on:setup", "nothing to spend")
    assert "Spend roll" not in await table("Kael: /recap")
    assert "To spend: 2 Boons" in (await table("GM: [View]")).private
    await table.play("GM: [Small advantage]", "GM: /reveal roll:6", "Kael: /spend on:setup")


async def test_a_spend_that_would_change_nothing_is_not_offered_and_is_refused(table):
    await table.fight(weapon=f"{PISTOL} burn 1 blast 2")
    await table.play("GM: /init edit who:Kael range:engaged to:Raider 1", "GM: /damage target:Rana strain:1")
    await table.play(*(f"GM: /condition add target:Raider 1 condition:{name}" for name in ("Burning", "Prone")))
    assert not [label for label in (await table.play(shot("1 success 9 boons"))).labels if label[:2] in ("Bu", "Bl")]
    for spend in ("burn", "blast", "condition detail:Prone", "strain amount:2"):
        await table.refused(f"Rana: /spend on:{spend}")
    assert "Prone" not in (await table("Rana: /spend on:condition")).labels
    await table.play("GM: /damage target:Raider 1 wounds:9")
    await table.refused("Rana: /spend on:setup", "out of the fight")


async def test_someone_prone_may_move_and_stays_prone(table):
    await table.fight()
    await table.play("GM: /condition add target:Rana condition:Prone", "Rana: /move toward:Raider 1")
    assert await table.conditions("Rana") == ["Prone"]


async def test_durations_run_down_while_incapacitated(table):
    await table.fight()
    await table.play(
        "GM: /condition add target:Kael condition:Disoriented turns:2", "GM: /damage target:Kael wounds:14"
    )
    for left in (["Disoriented"], []):
        await table.next_round()
        assert await table.conditions("Kael") == left


async def test_what_lasts_until_ended_goes_to_the_sheet_and_comes_back(table):
    await table(f"Rana: /character create name:Rana stats:{RANA} weapon:{PISTOL} limited ammo 3")
    await table.play(
        "GM: /init begin", "Rana: /init join", "GM: /init add name:Wolf", "GM: /init start", "Rana: /attack"
    )
    for condition in ("Bleeding amount:2", "Prone", "Disoriented"):
        await table.play(f"GM: /condition add target:Rana condition:{condition}")
    reply = await table.end()
    assert "with Bleeding (2 a turn) and 1 shot fired from Pistol" in reply and "no longer Prone" in reply
    await table("Rana: /character import", file=("c.csv", await table.download("Rana: /character export")))
    await table("Rana: [Import]")
    await table.play("GM: /init begin", "Rana: /init join")
    assert "Bleeding (2 a turn) · ammo 2/3" in table.tracker and "Prone" not in table.tracker
    await table.end()
    await table.play("Rana: /condition remove target:Rana condition:Bleeding", "Rana: /act do:reload")
    await table.play("GM: /undo", "GM: /redo")
    assert (await table.sheet("Rana"))["harm"] == {}


async def test_a_set_up_die_counts_only_against_that_target_and_a_free_check_leaves_it(table):
    await table.fight(begin="light:True")
    await table.play(shot("1 boon"), "Rana: /spend on:setup", "Rana: /init next", "GM: /init next")
    for line in ("/check skill:stealth", "/attack target:Raider 2"):
        assert "boon" not in (await table.play(f"Kael: {line}")).pool
    assert (await table.play("Kael: /attack target:Raider 1")).pool["boon"] == 1


@pytest.mark.parametrize(
    "easier", ["range:short", "modifiers:simple", "modifiers:easy", "modifiers:-1 trial", "modifiers:5/5"]
)
@pytest.mark.parametrize("light", [False, True])
async def test_a_players_easier_attack_goes_to_the_gm_unless_the_encounter_is_light(table, easier, light):
    await table.fight(begin=f"range:medium light:{light}")
    if light:
        await table.play(f"{SHOOT} {easier}")
    else:
        await table.refused(f"{SHOOT} {easier}", "needs the GM")
        await table.play("Rana: [Ask the GM]", "GM: [Allow]")


async def test_a_player_may_add_dice_or_make_it_harder_but_not_ease_a_deed(table):
    await table.fight()
    await table.refused("Rana: /act do:hide modifiers:simple", "needs the GM")
    assert (await table.play(f"{SHOOT} range:medium modifiers:+2 boons")).pool["trial"] == 2


async def test_the_gm_says_which_side_is_surprised(table):
    await table.play("GM: /init begin surprised:players")
    assert "players are surprised" in table.tracker
    assert "Readiness" in await table.play("Rana: [Join]")
    assert "Perception" in await table.play("GM: /init add name:Wolf")
    await table.refused("Kael: /init join surprised:False", "surprised")


async def test_running_past_an_enemy_offers_an_attack_of_opportunity_that_help_does_not_aid(table):
    await d20_fight(table, rana="speed 30 hp 20")
    await table.play("GM: /init edit who:Thug 2 range:20 to:Rana")
    reply = await table.play("Rana: /move toward:Thug 2")
    assert "Thug 1 may make an Attack of Opportunity" in reply and "Thug 2 may" not in reply
    await table("GM: /act do:help who:Thug 2")
    await table.play("GM: [Do it anyway]")
    assert "from Thug 2" not in await table.play("GM: /act do:opportunity")
    assert "advantage waiting" in table.tracker


async def test_a_called_trigger_must_be_acted_on_unless_the_gm_waives_it(table):
    await d20_fight(table)
    await table.play("Rana: /act do:ready detail:shoot", "Rana: /init next", "GM: /act do:trigger")
    assert table.pings()[-1] == ["Rana"]
    await table.refused("Rana: /act do:waive", "must happen")
    await table.next_round()
    await table.refused("Rana: /init next", "must happen")
    assert "takes the readied action" in await table.play("Rana: /attack target:Thug 1")
    await table.play(
        "Rana: /act do:ready detail:again", "GM: /act do:trigger", "GM: [GM: waive it]", "Rana: /init next"
    )


async def test_a_natural_1_outside_an_encounter_calls_for_the_dexterity_check(table):
    await table("Rana: /character create name:Rana universe:d20 stats:dexterity +1 hp 9 weapon:Blaster Rifle")
    table.dice.load(d20=[1, 8], d4=[3])
    assert "falls Prone and takes 3 damage" in await table.play("Rana: /attack")
