import pytest

SPELLINGS = [
    "yygpp", "2y 1g 2p", "2y1g2p", "YY G PP", "2y gpp", "mmatt", "2m, 1a, 2t",
    "2 mastery 1 ability average", "3/2 average",
]  # fmt: skip


async def test_every_spelling_rolls_the_same_pool(table):
    for spelling in SPELLINGS:
        reply = await table.play(f"Rana: /roll dice:{spelling}")
        assert reply.pool == {"mastery": 2, "ability": 1, "trial": 2}, spelling


async def test_the_climbing_example_shows_verdict_faces_net_and_pool(table):
    table.dice.load(mastery=["S", "SB"], trial=["F"], bane=["N"])
    reply = await table.play("Rana: /roll dice:yyg average +1 bane # climb the wall")
    (embed,) = reply.messages[0].embeds
    assert embed.title == "SUCCESS"
    assert embed.author.name == "climb the wall · #1" and "Rana rolls climb the wall: SUCCESS" in reply
    assert "(mastery_s)(mastery_sb)(ability_blank)(trial_f)(trial_blank)(bane_n)" in reply
    assert "1 Success\n" in reply
    assert "2 Mastery, 1 Ability" in reply and "2 Trial (Average)" in reply and "1 Bane" in reply


async def test_a_breakthrough_shows_on_a_failure_and_boons_get_a_hint(table):
    table.dice.load(mastery=["T", "BB"], trial=["F"])
    reply = await table.play("Rana: /roll dice:yyp")
    assert "FAILURE · BREAKTHROUGH" in reply and "2 Boons: help an ally" in reply


async def test_simple_succeeds_with_no_roll(table):
    reply = await table.play("Rana: /roll dice:yyg simple")
    assert "SUCCESS" in reply and reply.pool == {}


async def test_thirteen_dice_all_roll_with_a_note_until_the_gm_converts_them(table):
    reply = await table.play("Rana: /roll dice:5g 3b 5p")
    assert sum(reply.pool.values()) == 13 and "over the guideline" in reply
    reply = await table.play("GM: /init begin", "GM: /init options convert:True", "Rana: /roll dice:5g 3b 5p")
    assert reply.pool == {"ability": 5, "boon": 2, "trial": 5} and "became 1 Boon" in reply


async def test_an_ambiguous_p_gets_a_button_for_each_reading_and_one_works_once(table):
    question = await table.refused("Rana: /roll dice:paadd")
    assert len(question.labels) == 2
    await table.server.restart()
    proficiency = next(label for label in question.labels if "Mastery" in label)
    reply = await table.play(f"Rana: [{proficiency}]")
    assert reply.pool == {"mastery": 1, "ability": 2, "trial": 2} and "FAILURE" in reply.public


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("yyg hrad", "hard"),
        ("1d20+5 avd", "adv"),
        ("yyg attack", "Label: attack"),
        ("9999999d999999999", "limit"),
        ("9999999y", "limit"),
        ("(" * 2000, "limit"),
    ],
)
async def test_bad_dice_are_refused_in_private(table, typed, words):
    await table.refused(f"Rana: /roll dice:{typed}", words)


async def test_numeric_dice(table):
    table.dice.load(d20=[4, 17, 10], d6=[4])
    reply = await table.play("Rana: /roll dice:d20+1 adv")
    assert reply.messages[0].embeds[0].title == "18" and "~~4~~" in reply
    assert (await table.play("Rana: /roll dice:1D20−2 to hit")).messages[0].embeds[0].title == "8"
    assert (await table.play("Rana: /roll dice:1d6 + -1")).messages[0].embeds[0].title == "3"
    assert (await table.play("Rana: /roll dice:500d100")).messages[0].embeds[0].title == "500"
    assert (await table.play("Rana: /roll dice:3x 2d6")).messages[0].embeds[0].title == "2, 2, 2"


async def test_the_largest_pool_shows_every_face(table):
    reply = await table.play("Rana: /roll dice:50y 50r")
    assert reply.text.count("blank") == 100


async def test_rolls_are_numbered_by_channel_across_restarts(table):
    await table.play("Rana: /roll dice:d6", "Kael: /roll dice:yy")
    await table.server.restart()
    assert "#3" in await table.play("Rana: /roll dice:d6")
    table.channel = table.server.guild.create_text_channel("other")
    assert "#1" in await table.play("Rana: /roll dice:d6")


async def test_entered_dice_are_marked_and_in_a_fight_need_the_gms_leave(table):
    line = "Rana: /roll dice:yygpp result:2 success 1 boon 1 failure"
    reply = await table.play(line)
    assert "Entered from real dice" in reply and "1 Success ·  1 Boon" in reply and reply.pool == {}
    await table.play("GM: /init begin")
    await table.refused(line, "Only the GM may enter real dice")
    await table.play("GM: /init options player_results:True", line)
