import pytest

from bot.rules.d20.facts import D20Source
from bot.rules.model import requests as r
from bot.rules.model.events import Rolled, Term
from bot.rules.model.questions import Objection
from tests.support.d20 import SHOOT, d20, engaged, hp, kinds
from tests.support.fight import GM, KAEL, RANA

PISTOL = "Pistol blaster damage 1d6"


@pytest.mark.parametrize(("face", "hits", "left"), [(9, False, 30), (10, True, 24)])
def test_an_attack_hits_on_meeting_armour_class_and_damage_has_no_ability_modifier(face, hits, left):
    fight = d20()
    fight.dice.load(d20=[face], d10=[6])
    result = fight.do(RANA, SHOOT).roll.result
    assert (result.terms, result.target, result.succeeded) == ([Term(3, "Dexterity")], 13, hits)
    assert hp(fight) == left


def test_melee_uses_strength_and_needs_two_metres():
    fight = d20(thug=PISTOL)
    fight.do(RANA, r.EndTurn())
    objection = fight.refused(KAEL, SHOOT, Objection)
    assert kinds(objection.reasons) == ["out_of_reach"]
    (close_in,) = objection.choices
    fight.dice.load(d20=[3, 11], d8=[4])
    result = fight.do(KAEL, close_in.request).roll.result
    assert (result.terms, result.total, hp(fight)) == ([Term(2, "Strength")], 13, 25)


@pytest.mark.parametrize(
    ("held", "weapon", "edges"),
    [(PISTOL, "", [Term(1, D20Source("against_blaster"))]), (PISTOL, "unarmed", []), ("Club damage 1d6", "", [])],
)
def test_a_melee_weapon_has_advantage_against_whoever_holds_a_blaster(held, weapon, edges):
    fight = engaged(thug=PISTOL)
    fight.do(GM, r.Edit("Thug 1", weapon=held), r.EndTurn())
    assert fight.do(KAEL, r.Attack(target="Thug 1", weapon=weapon)).roll.result.edges == edges


def test_a_player_cannot_state_their_way_into_melee():
    fight = d20()
    fight.do(RANA, r.EndTurn())
    assert kinds(fight.objections(KAEL, r.Attack(target="Thug 1", range="2"))) == ["easier_range"]


def test_a_natural_20_always_hits_and_rolls_damage_twice():
    fight = d20(weapon="Gun blaster damage 1d10+2")
    fight.do(GM, r.Edit("Thug 1", "ac 40"))
    fight.dice.load(d20=[20], d10=[3, 8])
    assert [damage.total for damage in fight.do(RANA, SHOOT).roll.result.damage] == [5, 10]
    assert hp(fight) == 15


@pytest.mark.parametrize(("face", "falls"), [(6, True), (7, False)])
def test_a_natural_1_misses_and_a_dexterity_check_under_10_is_a_fall(face, falls):
    fight = d20()
    fight.do(GM, r.Edit("Thug 1", "ac 2"))
    fight.dice.load(d20=[1, face], d4=[3])
    attack, check = (roll.result for roll in fight.do(RANA, SHOOT).all(Rolled))
    assert (attack.succeeded, check.natural, check.terms) == (False, face, [Term(3, "Dexterity")])
    assert (hp(fight, "Rana"), fight.conditions("Rana")) == ((17, ["Prone"]) if falls else (20, []))
    assert (r.Act(do="stand", turn=fight.state.window) in fight.offered) == falls


def test_damage_never_heals():
    fight = d20(weapon="Toy blaster damage 1d4-3")
    fight.do(GM, r.Adjust("Thug 1", hp=5))
    fight.dice.load(d20=[15])
    assert fight.do(RANA, SHOOT).roll.result.succeeded
    assert hp(fight) == 25


def test_a_group_attacks_in_one_step():
    fight = d20(thug=PISTOL)
    events = fight.do(GM, r.EndTurn(), r.EndTurn(), r.Attack("Thug", target="Kael"))
    attacks = [(roll.who.name, roll.target.name) for roll in events.all(Rolled) if roll.target]
    assert attacks == [("Thug 1", "Kael"), ("Thug 2", "Kael")]


def test_the_gm_can_allow_a_second_attack():
    fight = d20()
    fight.do(RANA, SHOOT)
    assert fight.overruled(RANA, SHOOT).roll.purpose == "attack"
