"""Rulings that need Discord or saved data: privacy, pings and sheets."""

from tests.support.table import PISTOL, RANA


async def test_a_rolls_buttons_outlast_the_turn_that_ended_with_it(table):
    await table.fight()
    await table.play("GM: /attack who:Rana target:Raider 1 result:1 success 5 boons end:True", "GM: /init next")
    assert "Raider 1 suffers a Critical Injury" in await table.play("Rana: [Critical Injury]")
    await table.refused("Rana: /spend on:setup roll:4", "#4 has nothing left")
    await table.refused("Rana: /spend on:narrate amount:3 detail:grins", "costs 3 Boons")


async def test_an_adversarys_initiative_symbols_are_private(table):
    reply = await table.play("GM: /init begin", "GM: /init add name:Wolf result:7 boons")
    assert "To spend: 7 Boons" in reply.private and "Boons" not in reply.public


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


async def test_a_called_trigger_pings_its_player_and_the_gm_can_waive_it_by_button(table):
    await table.play(
        "GM: /init begin universe:d20", "Rana: /init join", "GM: /init add name:Dock Thug", "GM: /init start"
    )
    await table.play("Rana: /act do:ready detail:shoot", "Rana: /init next", "GM: /act do:trigger")
    assert table.pings()[-1] == ["Rana"]
    await table.refused("Rana: [GM: waive it]", "must happen")
    assert "waives the readied action" in await table.play("GM: [GM: waive it]")
    assert (await table.export())["acting"] == ["Dock Thug"]


async def test_a_saved_character_attacks_outside_an_encounter(table):
    await table("Rana: /character create name:Rana universe:d20 stats:dexterity +1 hp 9 weapon:Blaster Rifle")
    table.dice.load(d20=[1, 8], d4=[3])
    assert "falls Prone and takes 3 damage" in await table.play("Rana: /attack")
