"""Readied actions, reactions and Attacks of Opportunity."""

from bot.rules.d20.facts import D20Acted, D20Obstacle
from bot.rules.model import requests as r
from bot.rules.model.questions import Objection
from tests.support.d20 import SHOOT, acting, d20, engaged, hp, kinds
from tests.support.fight import GM, KAEL, RANA

REACT, STRIKE = r.Act(do="reaction", detail="parries"), r.Act(do="opportunity")


def opportunities(fight):
    """The buttons for them, by reactor and target."""
    choices = fight.game.reactions.choices(fight.state)
    return {(choice.label.name, choice.label.target.name): choice.request for choice in choices}


def test_a_readied_action_fires_once_out_of_turn_and_keeps_the_reaction():
    fight = d20()
    fight.do(RANA, r.Act(do="ready", detail="blast whoever comes in"), r.EndTurn())
    assert fight["Rana"].readied == "blast whoever comes in"
    trigger = r.Act(fight["Rana"].id, do="trigger")
    assert trigger in fight.offered and "not your character" in fight.refused(KAEL, trigger).message
    fight.dice.load(d20=[15], d10=[5])
    assert fight.do(GM, r.Act(do="trigger", target="Thug 1")).one(D20Acted).kind == "took_readied"
    assert (hp(fight), acting(fight)) == (25, ["Kael"])
    assert "no readied action" in fight.refused(RANA, r.Act(do="trigger")).message
    assert fight.do(RANA, REACT).one(D20Acted).kind == "reaction"


def test_a_readied_action_lapses_at_the_next_turn():
    fight = d20()
    fight.do(RANA, r.Act(do="ready", detail="wait for it"))
    fight.next_round()
    assert not fight["Rana"].readied


def test_a_readied_attack_has_no_movement_of_its_own():
    fight = d20()
    fight.do(RANA, r.EndTurn())
    fight.do(KAEL, r.Act(do="ready", detail="chop"), r.EndTurn())
    objection = fight.refused(KAEL, SHOOT, Objection)
    assert (kinds(objection.reasons), objection.choices) == (["out_of_reach"], [])
    assert fight.objections(KAEL, r.Attack(target="Thug 1", close=True)) == [
        D20Obstacle("too_far", fight["Kael"].mention, needed=8, left=0)
    ]


def test_one_reaction_a_round_which_returns_with_the_round():
    fight = d20()
    fight.do(KAEL, REACT)
    fight.do(RANA, r.EndTurn())
    assert kinds(fight.objections(KAEL, REACT)) == ["reaction_used"]
    fight.next_round()
    assert fight.do(KAEL, REACT).one(D20Acted).kind == "reaction"


def test_a_party_running_past_suffers_one_attack_of_opportunity():
    fight = engaged()
    fight.do(RANA, r.Move(away="Thug 1"), r.EndTurn())
    fight.do(KAEL, r.Move(away="Thug 1"))
    offered = opportunities(fight)
    assert "not your character" in fight.refused(RANA, offered["Thug 1", "Kael"]).message
    fight.dice.load(d20=[12], d6=[4])
    fight.do(GM, offered["Thug 1", "Kael"])
    assert hp(fight, "Kael") == 16
    assert "within 2 m" not in (fight.range("Rana", "Thug 1"), fight.range("Kael", "Thug 1"))
    assert "no such Attack" in fight.refused(GM, offered["Thug 1", "Rana"]).message


def after_the_thug_fled():
    """In the round after."""
    fight = engaged()
    fight.do(GM, r.EndTurn(), r.EndTurn(), r.Move(away="Rana"))
    fight.next_round()
    return fight


def test_an_offer_counts_against_its_own_round_and_is_unarmed_with_a_blaster():
    fight = after_the_thug_fled()
    fight.dice.load(d20=[15])
    fight.do(RANA, REACT, STRIKE)
    assert fight.dice.rolled == {"d20": 1, "d4": 1}


def test_an_offer_closes_after_the_reactors_next_turn():
    fight = after_the_thug_fled()
    fight.do(RANA, r.EndTurn())
    assert opportunities(fight)["Kael", "Thug 1"] in fight.offered
    fight.do(KAEL, r.EndTurn())
    assert "no such Attack" in fight.refused(KAEL, STRIKE).message
