import io

from PIL import Image


async def test_the_odds_of_dice_are_private_roll_nothing_and_come_with_a_chart(table):
    reply = await table.refused("Rana: /odds dice:g easy", "34.4% to succeed")
    (chart,) = reply.messages[0].attachments
    assert reply.pool == {} and "+2 is 7.8" in chart.description
    assert Image.open(io.BytesIO(table.env.backend.cdn.get(chart.url))).format == "PNG"


async def test_odds_refuse_too_much_work_and_ask_about_unclear_dice(table):
    await table.refused("Rana: /odds dice:1000d1000", "work limit")
    question = await table.refused("Rana: /odds dice:paadd")
    assert "to succeed" in await table(f"Rana: [{question.labels[0]}]")


async def test_attack_odds_are_private_fit_the_viewer_and_change_nothing(table):
    await table.fight()
    state = await table.export()
    gms = await table.refused("GM: /odds who:Rana target:Raider 1 modifiers:+2 boon", "Drops the target")
    assert "2 Boon" in gms and "Drops" not in await table.refused("Rana: /odds target:Raider 1", "to hit")
    assert await table.export() == state


async def test_d20_odds_of_a_skill_and_of_an_attack_once_revealed(table):
    await table.play(
        "GM: /init begin universe:d20",
        "GM: /init add name:Rana player:Rana stats:dexterity +3 stealth +5 weapon:Gun blaster damage 1d4 result:18",
        "GM: /init add name:Thug count:2 stats:ac 13 hp 30 result:7",
        "GM: /init start",
        "GM: /init reveal",
    )
    assert "79.8% to hit" in await table("Rana: /odds target:Thug 1 modifiers:adv")
    assert "Average 15.50" in await table("Rana: /odds dice:stealth")


async def test_typing_a_roll_shows_the_pool_and_its_chance(table):
    await table("Rana: /character create name:Rana stats:agility 1")
    await table("Rana: /character edit roll:Potshot: ranged easy")
    for typed, shown in {
        "g easy": "g easy → 1 Ability, 1 Trial · 34.4% success",
        "2d6+1": "2d6+1 → 2d6 + 1 · average 8.0",
        "100d100": "100d100 → 100d100 · too many for odds here",
        "": "Potshot → 1 Ability, 1 Trial · 34.4% success",
    }.items():
        assert await table.suggestions("Rana", "roll", "dice", typed) == [shown]
        assert (await table.play(f"Rana: /roll dice:{shown}")).pool
    assert "hard" in (await table.suggestions("Rana", "roll", "dice", "yyg hrad"))[0]
    assert await table.suggestions("Rana", "roll", "dice", "y" * 3000) == []
