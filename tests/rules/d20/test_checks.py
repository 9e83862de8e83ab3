"""Checks, advantage and Help."""

import pytest

from bot.rules.model import requests as r
from bot.rules.model.events import Term
from bot.rules.model.reasons import Granted
from tests.support.d20 import d20
from tests.support.fight import KAEL, RANA, Fight

BRAWN = r.Act(do="skill", detail="brawn")


@pytest.mark.parametrize(
    ("face", "target", "total", "succeeded"),
    [(10, 15, 15, True), (9, 15, 14, False), (20, 30, 25, False), (1, 5, 6, True)],
)
def test_a_check_succeeds_on_meeting_its_target_and_naturals_do_not_matter(face, target, total, succeeded):
    fight = d20()
    fight.dice.load(d20=[face])
    result = fight.do(RANA, r.Check("stealth", str(target))).roll.result
    assert (result.total, result.succeeded) == (total, succeeded)


@pytest.mark.parametrize(
    ("asked", "terms", "total", "target"),
    [
        (r.Act(do="ability", detail="strength", difficulty="12"), [Term(1, "Strength")], 12, 12),
        (r.Act(do="skill", detail="stealth"), [Term(5, "Stealth")], 16, None),
        (r.Roll("brawn adv +2"), [Term(1, "Strength"), Term(2)], 14, None),
    ],
)
def test_a_check_adds_the_stated_skill_or_else_its_ability(asked, terms, total, target):
    fight = d20()
    fight.dice.load(d20=[11])
    result = fight.do(RANA, asked).roll.result
    assert (result.terms, result.total, result.target) == (terms, total, target)


@pytest.mark.parametrize(
    ("modifiers", "faces", "natural"),
    [("adv", [4, 17], 17), ("dis", [4, 17], 4), ("adv adv dis", [4], 4), ("advantage, adv", [4, 17], 17)],
)
def test_advantage_and_disadvantage_count_once_and_cancel(modifiers, faces, natural):
    fight = d20()
    fight.dice.load(d20=[4, 17])
    result = fight.do(RANA, r.Attack(target="Thug 1", modifiers=modifiers)).roll.result
    assert (result.faces, result.natural) == (faces, natural)


def test_help_grants_advantage_on_one_action_and_not_on_a_free_check():
    fight = d20()
    fight.do(RANA, r.Act(do="help"), r.EndTurn())
    assert fight.do(KAEL, r.Check("brawn")).roll.result.edges == []
    assert fight.do(KAEL, BRAWN).roll.result.edges == [Term(1, Granted(fight["Rana"].mention))]
    assert fight["Kael"].effects == []


def test_help_lapses_with_the_receivers_next_turn():
    fight = d20()
    fight.do(RANA, r.Act(do="help"))
    fight.next_round()
    fight.do(RANA, r.EndTurn())
    assert fight.do(KAEL, BRAWN).roll.result.edges == []


def test_a_modifier_needs_its_sign():
    assert "not a modifier" in d20().refused(RANA, r.Check("strength", modifiers="2")).message


def test_real_numeric_dice_can_be_entered():
    fight = Fight()
    result = fight.do(RANA, r.Roll("d20+5", result="17")).roll.result
    assert (result.rolls[0].total, result.entered, fight.dice.rolled) == (22, True, {})
    assert "from 1 to 6" in fight.refused(RANA, r.Roll("2d6", result="7")).message
