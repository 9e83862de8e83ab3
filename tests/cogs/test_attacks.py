from tests.support.table import PISTOL


async def test_an_attack_is_told_applied_and_undone(table):
    await table.fight(raider="might 3 armor 1 wounds 8")
    await table.play("GM: /init edit who:Raider 1 cover:1")
    table.dice.load(mastery=["SS"], ability=["B"])
    reply = await table.play("Rana: /attack target:Raider 1")
    assert reply.pool == {"mastery": 1, "ability": 2, "trial": 1, "bane": 1} and "HIT · 3 Wounds" in reply.public
    assert (await table.of("Raider 1"))["wounds"] == 3 and "Resistance 3" in table.tracker
    await table.play("GM: /undo", "GM: /attack who:Rana target:Raider 1 weapon:unarmed close:True result:3 success")
    assert (await table.of("Raider 1"))["wounds"] == 1


async def test_melee_out_of_reach_offers_to_close_in(table):
    await table.fight()
    await table.refused("Kael: /attack target:Raider 1", "Raider 1 is at Short")
    assert "Kael engages Raider 1" in await table.play("Kael: [Close in and attack]")


async def test_the_gm_shoots_out_of_range_anyway(table):
    await table.fight(weapon="Pistol damage 5 range short")
    await table.refused("GM: /attack who:Rana target:Raider 1 range:long harder:True", "works at")
    assert (await table.play("GM: [Do it anyway]")).pool == {"mastery": 1, "ability": 2, "trial": 5}


async def test_an_attack_outside_an_encounter_takes_a_stat_line_and_modifiers(table):
    reply = await table.play(f"Rana: /attack weapon:{PISTOL} modifiers:3/2 hard")
    assert reply.pool == {"mastery": 2, "ability": 1, "trial": 3}


async def test_harm_and_injuries_by_hand(table):
    await table.fight()
    await table.play("GM: /damage target:Rana wounds:5 strain:4", "Rana: /heal target:Rana wounds:1 strain:3")
    await table.play("GM: /injury add target:Rana result:1", "GM: /injury add target:Rana result:100 modifier:41")
    await table.refused("Rana: /injury remove target:Rana", "Which")
    await table.play("Rana: [Killing Blow]")
    rana = await table.of("Rana")
    assert (rana["wounds"], rana["strain"], [injury["total"] for injury in rana["critical_injuries"]]) == (4, 1, [1])
    await table.play("Rana: /damage target:Rana strain:9")
    await table.refused("Rana: /init claim", "incapacitated")


async def test_edited_gear_shows_on_a_sheet_which_for_an_adversary_only_the_gm_reads(table):
    await table.fight()
    await table.play(
        "GM: /init edit who:Raider 1 armor:Flak Vest resistance 2 ranged defense 1 bulky restricted",
        f"GM: /init edit who:Rana weapon:{PISTOL} limited ammo 2 military",
        "GM: /init edit who:Rana ammo:1",
    )
    assert "Flak Vest armor 2 ranged defense 1 bulky restricted" in await table("GM: /init sheet who:Raider 1")
    assert "range medium limited ammo 2 military" in await table("Rana: /init sheet") and "ammo 1/2" in table.tracker
    await table.refused("Rana: /init sheet who:Raider 1", "GM")
