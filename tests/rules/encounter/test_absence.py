"""Play by post: turns that open together, reserved slots, lending and standing orders."""

import pytest

from bot.rules.model import requests as r
from bot.rules.model.questions import Blocked
from bot.rules.model.rulings import Decided
from tests.support.d20 import DAN, EVE, acting, kinds
from tests.support.fight import GM, KAEL, RANA
from tests.support.party import awaited, party


@pytest.mark.parametrize(("game", "do", "others"), [("exodus", "hide", [DAN.id]), ("d20", "dash", [])])
def test_consecutive_player_turns_open_together_each_with_its_own_budget(game, do, others):
    fight = party(game, pace="post")
    window = fight.state.window
    assert awaited(fight) == [RANA.id, KAEL.id, *others]
    fight.do(KAEL, r.Attack(close=True))
    fight.do(RANA, r.Act(do=do))
    assert acting(fight) == ["Rana", "Kael"]
    fight.do(KAEL, r.EndTurn())
    assert kinds(fight.refused(KAEL, r.EndTurn(), Blocked).reasons) == ["acted"]
    assert fight.state.window == window
    fight.do(RANA, r.EndTurn())
    assert awaited(fight) == [GM.id]


def test_a_whole_side_can_go_at_a_time_in_any_order():
    fight = party(pace="sides")
    window = fight.state.window
    assert awaited(fight) == [RANA.id, KAEL.id, DAN.id]
    for player in (DAN, KAEL, RANA):
        assert fight.state.window == window
        fight.do(player, r.EndTurn())
    assert awaited(fight) == [GM.id]


def test_reserving_and_releasing_a_coming_slot():
    fight = party(ranks=(4, 2, 3, 1), pace="post")
    assert r.Reserve(turn=fight.state.window) in fight.offered
    _, last = fight.choices(RANA, r.Reserve())
    fight.do(RANA, last)
    fight.do(DAN, r.Reserve(), r.Reserve(release=True))
    assert [slot.taker for slot in fight.state.slots] == [0, 0, 0, fight["Rana"].id]
    fight.do(GM, r.EndTurn("Kael"), r.EndTurn())
    assert awaited(fight) == [DAN.id, RANA.id]
    fight.do(DAN, r.Claim())
    fight.do(RANA, r.Claim())
    assert [slot.taker for slot in fight.state.slots[2:]] == [fight["Dan"].id, fight["Rana"].id]


def test_a_lent_character_waits_for_the_borrower_and_a_standing_order_for_the_gm_too():
    fight = party()
    fight.do(DAN, r.Away(lend_to=EVE.id))
    fight.do(KAEL, r.Away(order="Guard the door"))
    fight.do(RANA, r.EndTurn())
    assert awaited(fight) == [KAEL.id, GM.id, EVE.id]


def test_a_borrower_acts_until_the_player_is_back_and_cannot_lend_on():
    fight = party()
    fight.do(DAN, r.Away(lend_to=EVE.id))
    assert "not your character" in fight.refused(EVE, r.Away("Dan", lend_to=RANA.id)).message
    stand_in = fight.do(EVE, r.Act(do="aim")).one(Decided)
    assert (stand_in.kind, stand_in.by, stand_in.who.name) == ("acts_for", "Eve", "Dan")
    fight.do(DAN, r.Away())
    assert "not your character" in fight.refused(EVE, r.Act("Dan", do="aim")).message
