import pytest

from tests.support.table import PISTOL


def shot(result, more=""):
    return f"GM: /attack who:Rana target:Raider 1 result:{result} {more}"


async def wounds(table, name="Raider 1"):
    return (await table.of(name))["wounds"]


async def test_buttons_offer_only_what_is_affordable_and_legal_with_the_balance(table):
    await table.fight(weapon=f"{PISTOL} burn 1 blast 2")
    reply = await table.play(shot("1 success 2 boons"))
    assert "To spend: 2 Boons" in reply
    assert {"Burn 1 · 2", "Set up an ally · 1", "Inflict a condition · 2", "Notice a detail · 2"} < set(reply.labels)
    assert not [label for label in reply.labels if label.startswith(("Critical", "Blast", "Recover", "GM"))]
    reply = await table.play("Rana: [Small advantage]")
    assert "To spend: 1 Boon" in reply and "Burn 1 · 2" not in reply.labels


async def test_a_double_tap_buys_once_and_nothing_is_spent_twice(table):
    await table.fight()
    await table.play("GM: /damage target:Rana strain:5")
    roll = (await table.play(shot("2 boons"))).messages[-1]
    await table.play("Rana: [Recover Strain]")
    assert "nothing has changed" in await table.tap_old("Rana", roll, "Recover Strain")
    await table.refused("Kael: [Recover Strain]", "not your character")
    await table.refused("Rana: /spend on:detail", "the roll has 1 left")
    await table.play("Rana: /spend on:strain")
    await table.refused("Rana: /spend on:strain", "nothing to spend")
    assert (await table.of("Rana"))["strain"] == 3


async def test_leftover_boons_recover_strain_when_the_rollers_turn_ends(table):
    await table.fight()
    await table.play("GM: /damage target:Rana strain:5", "GM: /damage target:Kael strain:5")
    await table.play(shot("3 boons"), "Rana: /spend on:position", "GM: /check who:Kael skill:Stealth result:1 boon")
    await table.play("Rana: /init next")
    assert [(await table.of(name))["strain"] for name in ("Rana", "Kael")] == [3, 5]
    await table.next_round()
    assert (await table.of("Kael"))["strain"] == 4


async def test_whoever_drops_in_their_own_turn_loses_its_boons(table):
    await table.fight()
    await table.play("GM: /damage target:Rana strain:5", shot("3 boons"), "GM: /damage target:Rana wounds:12")
    assert (await table.of("Rana"))["strain"] == 5 and (await table.export())["acting"] == []


async def test_a_narrated_spend_by_buttons(table):
    await table.fight()
    await table.play(shot("3 boons"))
    await table("Rana: [In your own words]")
    await table("Rana: [2]")
    reply = await table.play("Rana: form detail:the crates topple")
    assert "spends 2 Boons: the crates topple" in reply.public and "To spend: 1 Boon" in reply


async def test_the_three_triggers_of_a_critical_injury_with_earlier_ones_and_vicious(table):
    await table.fight(weapon=f"{PISTOL} vicious 2")
    table.dice.load(d100=[40, 40, 40])
    await table.play(shot("1 success 3 boons"), "Rana: /spend on:critical")
    await table.next_round()
    reply = await table.play(shot("1 breakthrough"), "Rana: [Critical Injury · Breakthrough]")
    assert "40 d100 + 10 earlier injuries + 2 Vicious = 52" in reply
    await table.next_round()
    await table.play(shot("1 success 3 boons"))
    assert [injury["total"] for injury in (await table.of("Raider 1"))["critical_injuries"]] == [42, 52, 62]
    await table.refused("Rana: /spend on:critical", "already done that")


async def test_a_critical_injury_needs_a_hit_of_at_least_one_wound(table):
    await table.fight(raider="might 5 armor 9")
    await table.play(shot("1 breakthrough 1 failure 3 boons"))
    await table.refused("Rana: /spend on:critical", "needs a hit")
    await table.play("Rana: /spend on:breakthrough detail:the lights die", "Rana: /spend on:condition detail:prone")
    await table.next_round()
    assert "Critical Injury" not in await table.play(shot("1 breakthrough 3 boons"))
    await table.refused("Rana: /spend on:crit", "at least 1 Wound")
    await table.refused("Rana: /spend on:crit breakthrough:True", "at least 1 Wound")
    await table.play("GM: /undo", shot("9 success 3 boons"), "Rana: /spend on:crit")
    raider = await table.of("Raider 1")
    assert raider["wounds"] == 1 and len(raider["critical_injuries"]) == 1


async def test_injuries_by_hand_and_the_table_reaches_past_150(table):
    await table.fight()
    assert "Minor" in await table.play("GM: /injury add target:Rana result:1")
    assert "Fatal" in await table.play("GM: /injury add target:Rana result:100 modifier:41")
    await table.refused("Rana: /injury remove target:Rana", "Which")
    await table.play("Rana: [Killing Blow]", "GM: /injury add target:Rana result:5")
    assert [injury["total"] for injury in (await table.of("Rana"))["critical_injuries"]] == [1, 15]


async def test_the_gm_spends_banes_until_ending_a_turn_of_their_own(table):
    await table.fight()
    await table.play("Rana: /act do:cover", shot("8 banes 1 calamity"))
    await table.refused("Rana: [GM: Strain]", "Only the GM")
    await table.play("GM: [GM: Strain]", "GM: [GM: lose cover]", "Rana: /init next")
    await table.play("GM: /spend on:condition detail:prone", "GM: /spend on:expose target:Raider 2")
    await table.play("GM: /spend on:setback detail:an alarm sounds")
    assert (await table.of("Rana"))["strain"] == 1 and await table.conditions("Rana") == ["Prone"]
    assert "1 Boon (from Rana)" in await table.play("GM: /attack who:Raider 2 target:Kael")
    await table.play("GM: /init next")
    await table.refused("GM: /spend on:setback detail:late")
    await table.next_round()
    assert "the floor gives" in (await table.play("GM: /spend on:calamity detail:the floor gives")).public


async def test_accurate_inaccurate_and_defensive(table):
    await table.fight(
        weapon=f"{PISTOL} accurate 2 inaccurate 1", gun="Shield damage +0 defensive 2; Gun damage 1 range long"
    )
    reply = await table.play("Rana: /attack target:Raider 1")
    assert (reply.pool["boon"], reply.pool["bane"]) == (2, 1)
    punch = "Rana: /attack target:Raider 1 weapon:unarmed close:True"
    assert "2 Bane (Defensive)" in await table.play("GM: /undo", punch)
    await table.play("GM: /undo", "GM: /init edit who:Raider 1 weapon:Gun damage 1 range long")
    assert "bane" not in (await table.play(punch)).pool


@pytest.mark.parametrize(("pierce", "expected"), [(2, 4), (9, 5)])
async def test_pierce_never_takes_resistance_below_zero(table, pierce, expected):
    await table.fight(weapon=f"{PISTOL} pierce {pierce}", raider="might 4 armor 1")
    await table.play(shot("1 success"))
    assert await wounds(table) == expected


async def test_blast_hits_everyone_else_in_the_engagement_less_each_ones_resistance(table):
    await table.fight(weapon=f"{PISTOL} blast 4")
    await table.play("GM: /init edit who:Kael range:engaged to:Raider 1", "Rana: /move toward:Raider 1")
    await table.play("GM: /damage target:Kael wounds:14", shot("1 success 4 boons"), "Rana: [Blast 4: Kael · 2]")
    assert [await wounds(table, name) for name in ("Rana", "Kael", "Raider 1", "Raider 2")] == [0, 16, 4, 0]
    assert len((await table.of("Kael"))["critical_injuries"]) == 1
    await table.refused("Rana: /spend on:blast", "already done that")


async def test_burst_hits_one_more_target_within_range(table):
    await table.fight(weapon=f"{PISTOL} burst 3 pierce 1")
    await table.play(shot("1 success 2 boons"), "GM: /init edit who:Raider 2 range:long to:Rana")
    await table.refused("Rana: /spend on:burst target:Raider 2", "range")
    await table.play("GM: /undo", "Rana: /spend on:burst")
    assert await wounds(table, "Raider 2") == 3


async def test_burn_strikes_at_the_start_of_each_of_the_targets_turns(table):
    await table.fight(weapon=f"{PISTOL} burn 2", raider="wounds 20")
    await table.play(shot("1 success 2 boons"), "Rana: /spend on:burn", "Rana: /init next")
    assert await wounds(table) == 4
    await table.play("GM: /init claim")
    assert await wounds(table) == 6


@pytest.mark.parametrize(
    ("stun", "raider", "expected"),
    [("stun 3", "strain 9", (4, 3)), ("stun 3 instead", "strain 9", (0, 3)), ("stun 3", "elite", (7, 0))],
)
async def test_stun(table, stun, raider, expected):
    await table.fight(weapon=f"{PISTOL} {stun}", raider=raider)
    await table.play(shot("1 success 2 boons"), "Rana: /spend on:stun")
    struck = await table.of("Raider 1")
    assert (struck["wounds"], struck["strain"]) == expected


async def test_limited_ammo_runs_out_and_reloads(table):
    await table.fight(weapon=f"{PISTOL} limited ammo 2")
    for left in (1, 0):
        await table.play(shot("blank"))
        assert f"ammo {left}/2" in table.tracker
        await table.next_round()
    await table.refused(shot("blank"), "out of ammunition")
    await table.play("Rana: /act do:reload", shot("blank"), "GM: /init edit who:Rana ammo:2")
    assert "ammo 2/2" in table.tracker


@pytest.mark.parametrize(("result", "jams"), [("2 banes", True), ("1 calamity", True), ("2 banes 1 boon", False)])
async def test_overheat_counts_net_banes_and_takes_an_action_to_clear(table, result, jams):
    await table.fight(weapon=f"{PISTOL} overheat")
    assert ("overheats" in await table.play(shot(result))) == jams
    await table.next_round()
    if jams:
        await table.refused(shot("blank"), "overheated")
        await table.play("Rana: /act do:clear")
        await table.refused(shot("blank"), "already used their Action")
        await table.next_round()
    await table.play(shot("blank"))


async def test_slow_firing_waits_its_rounds_or_its_actions(table):
    await table.fight(weapon=f"{PISTOL} slow-firing 2")
    await table.play(shot("blank"))
    for _ in range(2):
        await table.next_round()
        await table.refused(shot("blank"), "until round 4")
    await table.next_round()
    await table.play(shot("blank"))
    for _ in range(2):
        await table.next_round()
        await table.play("Rana: /act do:ready")
    assert "ready in round" not in table.tracker and (await table.export())["round"] == 6


async def test_armor_adds_resistance_and_defense_and_keeps_its_tags(table):
    await table.fight(weapon=f"{PISTOL} military")
    await table.play("GM: /init edit who:Raider 1 armor:Flak Vest resistance 2 ranged defense 1 bulky restricted")
    assert "1 Bane (Defense)" in await table.play(shot("1 success"))
    assert await wounds(table) == 2
    assert "Flak Vest armor 2 ranged defense 1 bulky restricted" in await table("GM: /init sheet who:Raider 1")
    assert "range medium military" in await table("Rana: /init sheet")
    await table.refused("Rana: /init sheet who:Raider 1", "GM")


async def test_a_blast_catches_those_who_were_there_at_the_hit_and_a_condition_can_be_any_words(table):
    await table.fight(weapon=f"{PISTOL} blast 4")
    await table.play("GM: /init edit who:Kael range:engaged to:Raider 1", shot("1 success 4 boons"))
    await table.play("GM: /init edit who:Kael range:long to:Raider 1")
    await table.play("Rana: /spend on:blast", "Rana: /spend on:condition detail:Disarmed")
    assert await wounds(table, "Kael") == 2 and await table.conditions("Raider 1") == ["Disarmed"]
