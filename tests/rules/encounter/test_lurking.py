"""Concealed adversaries that the table has not noticed."""

from bot.rules.encounter import legal_moves
from bot.rules.model import requests as r
from bot.rules.model.rulings import Decided
from tests.support.d20 import acting, kinds
from tests.support.fight import GM, RANA
from tests.support.party import with_wyrm

SPIT, AMBUSH = "Spit damage 1 range long", r.Attack("Wyrm", target="Rana")


def test_a_lurker_acts_when_the_gm_likes_once_its_slot_has_passed():
    fight = with_wyrm(weapon=SPIT)
    assert kinds(fight.objections(GM, AMBUSH)) == ["too_early"]
    fight.next_round()
    assert [choice.request.who for choice in legal_moves.unseen_choices(fight.game, fight.state)] == [fight["Wyrm"].id]
    fight.do(GM, AMBUSH)
    assert acting(fight) == ["Wyrm"] and fight["Wyrm"].concealed


def test_the_card_of_someone_unseen_offers_nothing_that_tells_of_them():
    fight = with_wyrm(weapon=SPIT)
    fight.next_round()
    fight.do(GM, r.AddCondition("Wyrm", "Burning"), AMBUSH)
    assert [request.do for request in fight.offered if isinstance(request, r.Act)] == [""]


def test_once_noticed_it_takes_its_place_in_the_order():
    fight = with_wyrm(weapon=SPIT)
    fight.next_round()
    fight.do(GM, AMBUSH, r.EndTurn())
    fight.next_round()
    fight.do(GM, *[r.EndTurn()] * 4)
    assert fight.state.round == 3 and r.Claim(turn=fight.state.window) in fight.offered


def test_a_revealed_adversary_takes_the_next_number_and_still_gets_its_turn():
    fight = with_wyrm("9 success", count=3)
    fight.next_round()
    assert fight.do(GM, r.Reveal("Wyrm 3")).one(Decided).who.name == "Wyrm"
    fight.do(GM, r.Reveal(what="presence"))
    fight.do(RANA, r.EndTurn())
    wyrms = fight.state.combatants[4:]
    assert [who.name for who in wyrms] == ["Wyrm 2", "Wyrm 3", "Wyrm"]
    assert [who for who in fight.state.combatants if who.delayed] == wyrms
    for name in ("Wyrm", "Wyrm 2", "Wyrm 3", "Raider 1"):
        fight.do(GM, r.EndTurn(name))
        assert fight[name].acted
