"""Nobody waits for a call that never comes."""

import pytest

from bot.playground.transcript import text_of
from tests.cogs.test_d20 import fight as d20_fight

HOUR = 3600


async def test_a_post_asks_for_whom_and_then_rolls(table):
    await table.fight()
    await table.play("Kael: /away lend to:Rana")
    rana = table.server.member("Rana")
    post = await rana.send(table.channel, "We creep [[stealth hard]] and look [[perception]]")
    assert "For whom" in (await rana.context_menu(table.channel, "Roll my post", post)).response.content
    assert (await table.play("Rana: [Kael]")).public.count("Kael makes a check") == 2


@pytest.mark.parametrize(
    ("line", "called"),
    [
        ("Rana: /away lend to:Dan", "Dan"),
        ("Rana: /away order order:hide", "GM"),
        ("GM: /init edit who:Rana player:Dan", "Dan"),
    ],
)
async def test_whoever_comes_to_hold_an_open_turn_is_pinged(table, line, called):
    await table.fight()
    await table.play("Rana: /init claim", line)
    assert table.pings()[-1] == [called]
    pinged = table.pings()
    await table.play("Kael: /away lend to:Eve")
    assert table.pings() == pinged


async def test_an_unanswered_request_is_listed_reminded_of_once_and_follows_a_loan(table):
    await table.fight()
    await table.play("Kael: /away lend to:Dan", "GM: /request skill:stealth", "Rana: [Roll]")
    assert "Stealth" in await table("Dan: /waiting") and "Stealth" not in await table("Rana: /waiting")
    reply = await table.play("Kael: /away back")
    assert f"Waiting for <@{table.server.member('Kael').id}>" in reply and "Stealth" not in await table("Dan: /waiting")
    pinged = len(table.pings())
    await table.server.restart()
    await table.env.advance_time(72 * HOUR)
    assert table.pings()[pinged:] == [["Kael"]]
    assert "Roll Stealth" in (await table("Kael: /recap")).labels
    await table.play("Kael: [Roll Stealth]")
    assert "Stealth" not in await table("Kael: /waiting")
    await table.play("GM: /undo")
    assert "Stealth" in await table("Kael: /waiting")
    await table.refused("Kael: [GM: close]", "Only the GM")
    await table.play("GM: [GM: close]")
    assert "Stealth" not in await table("Kael: /waiting")


async def test_a_request_outside_a_fight_waits_too(table):
    await table.play(f"GM: /request skill:stealth players:<@{table.server.member('Kael').id}>")
    assert "Roll Stealth" in (await table("Kael: /recap")).labels
    await table.env.advance_time(25 * HOUR)
    assert table.pings() == [["Kael"], ["Kael"]]


async def test_a_check_that_fails_unrolled_answers_the_request(table):
    await table.fight()
    await table.play("GM: /condition add target:Rana condition:Silenced", "GM: /request skill:persuasion")
    assert "Everyone has rolled" in await table.play("Rana: [Roll]", "Kael: [Roll]")


async def test_an_overdue_turn_can_be_called_up_again_and_played_to_its_end(table):
    await table.fight(begin="clock:1h")
    await table.env.advance_time(2 * HOUR)
    assert {"GM: Skip", "GM: Act for them", "GM: Wait"} <= set((await table("GM: /init show")).labels)
    assert "Act for them" in (await table("GM: /recap")).labels
    await table("GM: [Act for them]")
    for label in ("Kael", "Move", "Toward Raider 1", "Attack", "Raider 1"):
        (private,) = [m for m in table.seen("GM") if m.flags.ephemeral and m.components]
        await table.server.press("GM", label, private)
    assert "Kael attacks Raider 1" in text_of(table.seen("GM")[-1])


async def test_the_gm_waits_from_the_card_which_keeps_its_buttons(table):
    await table.fight(begin="clock:1h")
    await table.env.advance_time(2 * HOUR)
    await table.server.press("GM", "GM: Wait", table.card)
    assert "Rana" in table.offered and "GM: Wait" not in table.offered


async def test_unspent_boons_are_reached_from_the_turn_card(table):
    await table.fight()
    table.dice.load(mastery=["BB"])
    await table.play("Rana: /attack target:Raider 1")
    await table("Rana: [Spend 2 Boons]")
    await table.play("Rana: [Set up an ally]")
    assert "Spend 1 Boon · #5" in table.offered


@pytest.mark.parametrize("answer", ["Allow Kael", "Deny Kael"])
async def test_a_player_who_waits_for_the_gms_leave_is_not_skipped_and_hears_the_answer(table, answer):
    await table.fight(begin="clock:1h")
    await table.play("GM: /init options auto_skip:True", "Kael: /init claim")
    await table("Kael: /attack target:Raider 1")
    await table.play("Kael: [Ask the GM]")
    assert "Encounter" in await table("GM: /waiting")
    await table.env.advance_time(2 * HOUR)
    assert table.pings()[-2:] == [["Kael", "GM"], ["GM"]] and (await table.export())["acting"] == ["Kael"]
    await table("GM: /recap")
    await table.play(f"GM: [{answer}]")
    assert table.pings()[-1] == ["Kael"]


async def test_what_can_be_done_out_of_turn_is_listed_and_pings_whoever_holds_it(table):
    await d20_fight(table, begin="pace:post")
    await table.play(
        "Rana: /act do:ready detail:shoot", "Rana: /init next", "Kael: /move toward:Thug 1", "Kael: /init next"
    )
    await table.play("GM: /act do:trigger", "Rana: /away lend to:Dan")
    assert table.pings()[-2:] == [["Rana"], ["Dan"]] and "Encounter" in await table("Dan: /waiting")
    await table.play("GM: /move away:Kael")
    assert table.pings()[-1] == ["Kael"] and "Encounter" in await table("Kael: /waiting")


async def test_a_request_follows_a_character_to_a_new_player_and_lets_go_of_one_who_left(table):
    await table.fight()
    await table.play("GM: /request skill:stealth", "GM: /init edit who:Rana player:Dan", "GM: /init remove who:Kael")
    await table.env.advance_time(25 * HOUR)
    assert table.pings()[-1] == ["Dan"] and "Stealth" not in await table("Kael: /waiting")
    await table.refused("Rana: [Roll Stealth]", "other players")
    assert "Rana makes a check" in await table.play("Dan: [Roll Stealth]")


@pytest.fixture
def jump(table, monkeypatch):
    """Moves the system's clock and not the event loop's."""
    bot, offset = table.server.bot, [0]
    true_time = bot.service.now
    for holder, name in ((bot.service, "now"), (bot.turn_timers, "_now")):
        monkeypatch.setattr(holder, name, lambda: true_time() + offset[0])
    return lambda seconds: offset.__setitem__(0, seconds)


async def test_the_turn_clocks_follow_a_system_clock_that_jumps_ahead_and_back(table, jump):
    await table.fight(begin="clock:10d")
    jump(400 * 24 * HOUR)
    await table.env.advance_time(HOUR)
    assert table.pings()[1:] == [["Rana", "Kael"]]
    jump(0)
    await table.env.advance_time(11 * 24 * HOUR)
    assert table.pings()[2:] == [["Rana", "Kael"], ["GM"]]
    assert b"Round 1" in await table.download("Rana: /init story")
