"""Expected figures are counted by hand from the faces in the rulings."""

import io

from PIL import Image

from tests.cogs.test_d20 import fight as d20_fight


async def test_a_pools_odds_with_changes_difficulties_and_a_chart(table):
    reply = await table.refused("Rana: /odds dice:g easy")
    # Ability shows 1 Success on 3 faces and 2 on one; Trial shows no Failure on 5 and one on 2: (3·5 + 1·7) / 64.
    assert "34.4% to succeed" in reply and "2 Successes: 7.8%" in reply and "Easy 34.4%" in reply and "Extreme" in reply
    # Mastery shows 1 Success on 6 faces and 2 on 2: (6·5 + 2·7) / 96.
    assert "One upgrade: 45.8% (+11.5)" in reply and "One more Boon Die" in reply and "Banes" in reply
    assert "Breakthrough 0.0% · Calamity 0.0%" in reply and reply.pool == {}
    assert "Breakthrough 16.0% · Calamity 8.3%" in await table("Rana: /odds dice:yyr")
    (chart,) = reply.messages[0].attachments
    assert "+2 is 7.8" in chart.description
    assert Image.open(io.BytesIO(table.env.backend.cdn.get(chart.url))).format == "PNG"


async def test_numeric_odds_state_their_cut_off_and_limit(table):
    reply = await table("Rana: /odds dice:2d6")
    assert "Average 7.00" in reply and "7: 16.7% · 58.3%" in reply
    assert "followed for 7 extra rolls" in await table("Rana: /odds dice:2d6!")
    for dice in ("100d100", "50y 50r", "3", "d2*1000000", "yy simple", "y 200 auto success", "20d2kh1"):
        assert (await table(f"Rana: /odds dice:{dice}")).messages[0].embeds, dice
    await table.refused("Rana: /odds dice:1000d1000", "work limit")
    question = await table.refused("Rana: /odds dice:paadd")
    assert "to succeed" in await table(f"Rana: [{question.labels[0]}]")


async def test_attack_odds_use_the_real_pool_and_show_only_what_the_viewer_may_know(table):
    await table.fight(rana="agility 1", weapon="Gun damage 4 crit 1 range long", raider="might 2 wounds 4")
    state = await table.export()
    gms = await table.refused("GM: /odds who:Rana target:Raider 1")
    # One net Success on 17 of 64 rolls deals 3 Wounds, and two on 5 deal 4. Only SB against a blank has a Boon too.
    assert "34.4% to hit" in gms and "misses: 1.11" in gms and "Injury: 1.6%" in gms and "target: 7.8%" in gms
    unknown = await table("Rana: /odds target:Raider 1")
    assert "unknown until it is attacked" in unknown and "Drops" not in unknown and await table.export() == state
    await table.play("GM: /init edit who:Raider 1 stats:might 5 defense 3 wounds 9")
    assert (await table("Rana: /odds target:Raider 1")).text == unknown.text
    await table.play("Rana: /attack target:Raider 1")
    known = await table("Rana: /odds target:Raider 1")
    assert "3 Bane (Defense)" in known and "Drops" not in known
    await table.play("GM: /init reveal")
    assert "Drops the target: 0.0%" in await table("Rana: /odds target:Raider 1")
    await table.refused("Rana: /odds who:Raider 1 target:Kael", "not your character")


async def test_d20_attack_odds(table):
    await d20_fight(table, weapon="Gun blaster damage 1d4")
    assert "to hit" not in await table("Rana: /odds target:Thug 1")
    await table.play("GM: /damage target:Thug 1 hp:26")
    # 10 to 19 hit for 2.5 and a 20 for 5; 4 damage takes one face of a d4, or 13 of 16 pairs.
    reply = await table("GM: /odds target:Thug 1")
    assert "55.0% to hit" in reply and "misses: 1.50" in reply and "20: 5.0%" in reply and "target: 16.6%" in reply
    assert "79.8% to hit" in await table("GM: /odds target:Thug 1 modifiers:adv")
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
