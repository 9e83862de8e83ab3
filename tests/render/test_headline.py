"""The line of content, which is all that a notification shows."""

import pytest

from bot.render import card, replies
from bot.render.text import HEADLINE_LIMIT, length
from bot.render.tracker import tracker
from bot.rules.model import requests as r
from bot.rules.model.events import Undone
from tests.support.fight import GM, RANA, exodus, shot
from tests.support.payloads import check_headline
from tests.support.shown import public, text


@pytest.mark.parametrize(
    ("step", "told"),
    [
        (shot("1 success"), "Rana attacks Raider 1: HIT · 4 Wounds"),
        (shot("5 success"), "Rana attacks Raider 1: HIT · 8 Wounds · incapacitated"),
        (shot(say="**Die**, ||father||"), "Rana attacks Raider 1: MISS"),
        (r.Check("Athletics", who="Kael", result="2 success"), "Kael rolls Athletics: SUCCESS · 2 Successes"),
        (r.Check("Athletics", who="Kael", secret="gm"), "#5 Kael makes a check in secret"),
        (r.Adjust("Rana", wounds=3), "Rana takes 3 Wounds"),
    ],
)
def test_it_gives_the_verdict_with_or_without_the_art(step, told):
    fight = exodus()
    events = fight.do(GM, step)
    art = dict.fromkeys(["success", "boon", "bane", "failure"], "<:art:1>")
    assert public(fight, events).content == told
    assert replies.public(fight.game, fight.state, fight.step, events, art).content == told


def test_the_embed_does_not_say_again_who_did_what():
    fight = exodus()
    (drawn,) = public(fight, fight.do(GM, shot("1 success"))).embeds
    assert (drawn.author.name, drawn.title) == ("Pistol · Short · #5", "HIT · 4 Wounds")
    events = fight.do(RANA, r.Act(do="quick", detail="waves"))
    assert (public(fight, events).content, public(fight, events).embeds) == ("Rana takes a Quick Action: waves", [])
    assert text(public(fight, [Undone(1, "GM", events)])) == "GM undoes: Rana takes a Quick Action: waves"


def test_a_card_and_a_tracker_have_their_title_once():
    fight = exodus(name="Ambush")
    fight.do(RANA, r.Claim())
    assert card.card(fight.game, fight.state).content == f"<@{RANA.id}> Round 1 · Rana's turn"
    for message in (card.card(fight.game, fight.state), card.private(fight.game, fight.state, "What now?")):
        assert text(message).count("Round 1 · Rana's turn") == 1
    assert text(tracker(fight.game, fight.state)).count("Ambush · Round 1") == 1


@pytest.mark.parametrize("name", ["||a|| <@1> <t:1:R> [a](b)", "# @everyone discord.gg/a", "W" * 32])
def test_no_name_is_live_in_it_or_pushes_out_the_verdict(name):
    fight = exodus()
    fight.do(GM, r.Add(name, "wounds 9", result="blank"))
    message = public(fight, fight.do(GM, r.Check("Athletics", who=name, result="11 success 12 boons 1 breakthrough")))
    check_headline(message.content)
    assert length(message.content) <= HEADLINE_LIMIT and "SUCCESS" in message.content
    assert not any(live in message.content for live in ("<@1>", "@everyone", "discord.gg/"))
    assert name in text(message).replace("\u200b", "")


def test_it_tells_the_deed_rather_than_its_price():
    fight = exodus()
    events = fight.do(RANA, r.Act(do="aim"), r.Act(do="cover"))
    assert public(fight, events).content == "Rana takes light cover"
