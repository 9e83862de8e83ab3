import pytest

from tests.support.table import PISTOL

BY_GM = "GM: /attack who:Rana target:Raider 1"


async def test_the_attack_example(table):
    await table.fight(raider="might 3 armor 1 wounds 8")
    await table.play("GM: /init edit who:Raider 1 cover:1")
    table.dice.load(mastery=["SS"], ability=["B"])
    reply = await table.play("Rana: /attack target:Raider 1")
    assert reply.pool == {"mastery": 1, "ability": 2, "trial": 1, "bane": 1}
    assert "HIT · 3 Wounds" in reply and "Damage 5 + 1 extra Success − 3 Resistance" in reply
    assert "1 Mastery, 2 Ability (Agility 3, Ranged 1) · 1 Trial (Easy) · 1 Bane (light cover)" in reply
    assert (await table.of("Raider 1"))["wounds"] == 3


async def test_base_difficulty_by_range(table):
    await table.fight(weapon="Rifle damage 5 range extreme")
    bands = {"engaged": (1, 1), "short": (1, 0), "medium": (2, 0), "long": (3, 0), "extreme": (4, 0)}
    for band, dice in bands.items():
        reply = await table.play(f"Rana: /attack target:Raider 1 range:{band}")
        assert (reply.pool["trial"], reply.pool.get("bane", 0)) == dice
        assert ("the tracker has Short" in reply) == (band != "short")
        await table.play("GM: /undo")


async def test_unarmed_needs_no_set_up(table):
    await table.fight()
    table.dice.load(mastery=["S"])
    reply = await table.play("Kael: /attack target:Raider 1 close:True")
    assert reply.pool == {"mastery": 1, "ability": 2, "trial": 2}
    assert "HIT · 2 Wounds" in reply and "3 Might − 1 Resistance" in reply


async def test_melee_out_of_reach_offers_to_close_in(table):
    await table.fight()
    await table.refused("Kael: /attack target:Raider 1", "Raider 1 is at Short")
    reply = await table.play("Kael: [Close in and attack]")
    assert "Kael engages Raider 1" in reply and "Unarmed · Engaged" in reply


@pytest.mark.parametrize(
    ("raider", "result", "wounds"),
    [
        ("might 1", "1 success", 4),
        ("might 2", "3 success", 6),
        ("might 3", "1 success", 3),
        ("might 5 armor 4", "2 success", 0),
        ("might 2", "1 success 1 failure", 0),
        ("might 2", "1 breakthrough", 4),
    ],
)
async def test_damage_is_base_plus_extra_successes_less_resistance(table, raider, result, wounds):
    await table.fight(raider=raider)
    await table.play(f"{BY_GM} result:{result}")
    assert (await table.of("Raider 1"))["wounds"] == wounds


async def test_meeting_either_limit_incapacitates_until_healed(table):
    await table.fight()
    assert "incapacitated" not in await table.play("GM: /damage target:Rana wounds:11")
    assert "Rana is incapacitated" in await table.play("GM: /damage target:Rana wounds:1")
    assert "back in the fight" in await table.play("Rana: /heal target:Rana wounds:1")
    assert "Rana is incapacitated" in await table.play("Rana: /damage target:Rana strain:10")
    await table.refused("Rana: /init claim", "incapacitated")


async def test_without_a_wound_limit_nobody_is_declared_incapacitated(table):
    await table.fight(raider="might 2")
    await table.play("GM: /damage target:Raider 1 wounds:500")
    assert not (await table.of("Raider 1"))["down"]


@pytest.mark.parametrize(
    ("raider", "ranged", "melee"),
    [("defense 1", 1, 1), ("ranged defense 2", 2, 0), ("melee defence 5 ranged 1", 0, 5)],
)
async def test_each_point_of_defense_is_a_bane_die(table, raider, ranged, melee):
    await table.fight(raider=raider)
    assert "Resistance" not in table.tracker
    assert (await table.play(BY_GM)).pool.get("bane", 0) == ranged
    assert "Raider 1 unhurt · Resistance 1, Defense" in table.tracker
    assert (await table.play("GM: /undo", f"{BY_GM} weapon:unarmed range:engaged")).pool.get("bane", 0) == melee


async def test_a_listed_range_is_exact_and_each_band_outside_is_a_bane_die_or_harder(table):
    await table.fight(weapon="Mortar damage 5 range medium, long")
    await table.refused("Rana: /attack target:Raider 1", "works at Medium and Long")
    await table.play("GM: /init edit who:Rana weapon:Pistol damage 5 range short")
    await table.refused(f"{BY_GM} range:long")
    reply = await table.play("GM: [Do it anyway]")
    assert (reply.pool["trial"], reply.pool["bane"]) == (3, 2) and "2 Bane (out of range)" in reply
    await table.play("GM: /undo")
    await table.refused(f"{BY_GM} range:long harder:True")
    assert (await table.play("GM: [Do it anyway]")).pool == {"mastery": 1, "ability": 2, "trial": 5}


async def test_a_weapon_may_add_might_and_state_its_own_difficulty_and_skill(table):
    await table.fight(
        weapon="Spear damage +2 range short melee difficulty hard skill athletics", rana="might 3 athletics 1"
    )
    table.dice.load(ability=["S"])
    reply = await table.play(BY_GM)
    assert reply.pool == {"mastery": 1, "ability": 2, "trial": 3} and "HIT · 4 Wounds" in reply


async def test_outside_an_encounter_an_attack_shows_damage_before_resistance(table):
    table.dice.load(ability=["SS", "S"])
    reply = await table.play(f"Rana: /attack weapon:{PISTOL} pierce 1 range:medium")
    assert reply.pool == {"ability": 2, "trial": 2} and "7 damage before Resistance" in reply and "Pierce 1" in reply


async def test_a_named_difficulty_or_typed_ratings_replace_the_usual_ones(table):
    assert (await table.play(f"Rana: /attack weapon:{PISTOL} modifiers:3/2 hard")).pool == {
        "mastery": 2,
        "ability": 1,
        "trial": 3,
    }


@pytest.mark.parametrize(
    ("stats", "weapon"),
    [
        ("Wounds: 0/12, Might=3 (minion)", "Pistol (Damage 5, Critical Rating 3, Range Short, Pierce 1)"),
        ("MINION  mig3 wp 12/12", "Pistol: dmg5 crit:3 range:sho pierce 1"),
    ],
)
async def test_stat_lines_as_people_type_them(table, stats, weapon):
    await table.play("GM: /init begin")
    await table.server.member("GM").slash(table.channel, "init add", name="X", stats=stats, weapon=weapon)
    sheet = await table("GM: /init sheet who:X")
    assert "Wounds 0/12" in sheet and "might 3" in sheet and "minion" in sheet
    assert "Pistol damage 5 crit 3 range short pierce 1" in sheet
