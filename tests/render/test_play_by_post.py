import pytest

from bot.render import card, catch_up, record, refusals, tracker
from bot.rules.encounter.projection import Viewer
from bot.rules.model import requests as r
from tests.support.d20 import DAN, EVE
from tests.support.fight import GM, KAEL, RANA, exodus
from tests.support.party import HOUR, party, ring
from tests.support.shown import public, stored, text


def test_the_deadline_shows_in_each_readers_time():
    fight = party(clock="2 hours")
    assert f"<t:{2 * HOUR}:f>" in text(card.card(fight.game, fight.state))


@pytest.mark.parametrize(
    ("options", "words"), [({"pace": "sides"}, "house rule"), ({"clock": "1d", "paused": True}, "clock paused")]
)
def test_the_tracker_tells_of_the_options(options, words):
    fight = party(**options)
    assert words in text(tracker.tracker(fight.game, fight.state))


def test_a_clock_that_pauses_itself_pings_the_gm():
    fight = party(pace="sides", clock="1d", auto_skip=True)
    ring(fight)
    assert public(fight, ring(fight)).pings == [GM.id]


def test_the_labels_of_the_gms_buttons():
    fight = exodus()
    fight.do(RANA, r.EndTurn())
    assert "[Attack & end" in text(card.card(fight.game, fight.state))
    fight.do(GM, r.Reorder(4, 3))
    assert "[All attack]\n[Skip the rest]" in text(card.card(fight.game, fight.state))


def test_a_second_turn_is_refused_in_words():
    fight = party(pace="post")
    fight.do(KAEL, r.EndTurn())
    assert "already had a turn" in refusals.in_words(fight.game.universe, fight.refused(KAEL, r.EndTurn())).message


def test_a_standing_order_and_a_stand_in_are_shown():
    fight = party()
    fight.do(KAEL, r.Away(order="Guard the door"))
    fight.do(DAN, r.Away(lend_to=EVE.id))
    assert "standing order: Guard the door" in text(card.card(fight.game, fight.state))
    assert "Eve acts for Dan" in text(public(fight, fight.do(EVE, r.Act(do="aim"))))


def test_the_recap_says_what_is_left_of_my_turn():
    fight = exodus()
    todo = catch_up.current_turn(fight.game, fight.state, KAEL.id, {fight["Kael"].id})
    assert "It is your turn. Left: Action, free Maneuver" in text(catch_up.recap(1, [], [todo], 0))


def test_the_story_reads_as_markdown():
    fight = exodus(name="Ambush")
    steps = [fight.do(RANA, r.Attack(target="Raider 1", say="Not today.")), fight.do(GM, r.End(sure=True))]
    telling = record.Story(fight.game.universe, fight.state, Viewer(KAEL.id))
    story = telling.title + telling.tell(map(stored, steps))
    for words in ("# Ambush\n", "### Rana\n", "> **Rana**: Not today.", "**MISS**", "ends the encounter"):
        assert words in story
