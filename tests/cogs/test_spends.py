def shot(result):
    return f"GM: /attack who:Rana target:Raider 1 result:{result}"


async def test_a_spend_button_redraws_the_balance_and_the_offers(table):
    await table.fight()
    reply = await table.play(shot("2 boons"))
    assert "To spend: 2 Boons" in reply and "Notice a detail · 2" in reply.labels
    reply = await table.play("Rana: [Small advantage]")
    assert "To spend: 1 Boon" in reply and "Notice a detail · 2" not in reply.labels


async def test_a_double_tap_buys_once_and_only_the_roller_may_tap(table):
    await table.fight()
    roll = (await table.play("GM: /damage target:Rana strain:5", shot("2 boons"))).messages[-1]
    await table.play("Rana: [Recover Strain]")
    assert "nothing has changed" in await table.tap_old("Rana", roll, "Recover Strain")
    await table.refused("Kael: [Recover Strain]", "not your character")
    assert (await table.of("Rana"))["strain"] == 4


async def test_a_narrated_spend_by_buttons(table):
    await table.fight()
    await table.play(shot("3 boons"))
    await table("Rana: [In your own words]")
    await table("Rana: [2]")
    reply = await table.play("Rana: form detail:the crates topple")
    assert "spends 2 Boons: the crates topple" in reply.public and "To spend: 1 Boon" in reply


async def test_a_breakthrough_pays_by_button_or_by_option(table):
    await table.fight()
    await table.play(shot("1 breakthrough 3 boons"))
    assert "To spend: 3 Boons" in await table.play("Rana: [Critical Injury · Breakthrough]")
    assert "spends 1 Breakthrough" in await table.play("GM: /undo", "Rana: /spend on:crit breakthrough:True")


async def test_the_gm_spends_banes_by_button_and_by_command(table):
    await table.fight()
    await table.play(shot("5 banes"))
    await table.refused("Rana: [GM: Strain]", "Only the GM")
    await table.play("GM: [GM: Strain]", "GM: /spend on:condition detail:prone")
    assert "Raider 2" in (await table.play("GM: /spend on:expose target:Raider 2")).public
    assert (await table.of("Rana"))["strain"] == 1 and await table.conditions("Rana") == ["Prone"]
