"""Initiative, the three parts of a turn, and movement."""

import pytest

from bot.rules.d20.facts import D20Acted, D20Obstacle, Dashed, MovedMetres
from bot.rules.model import requests as r
from bot.rules.model.events import Rolled
from bot.rules.model.outcomes import ActionUsed
from bot.rules.model.reasons import Obstacle
from tests.support.d20 import DAN, EVE, SHOOT, acting, d20, hp, kinds
from tests.support.fight import GM, KAEL, RANA, Fight

RETREAT = r.Move(away="Thug 1")


def test_initiative_is_a_bare_d20_once_for_each_group():
    fight = Fight("d20")
    fight.dice.load(d20=[12])
    fight.do(GM, r.Begin(), r.Add("Thug", "dexterity +9", count=2))
    assert fight.dice.rolled == {"d20": 1}
    assert [slot.rank for slot in fight.state.slots] == [12, 12]
    assert "bare d20" in fight.refused(EVE, r.Join(modifiers="+2")).message


def test_turns_go_from_highest_to_lowest_and_players_win_ties():
    fight = Fight("d20")
    fight.dice.load(d20=[12, 12, 19, 12])
    fight.do(GM, r.Begin(), r.Add("Thug", "dexterity +9", count=2))
    fight.do(RANA, r.Join(stats="dexterity -3"))
    fight.do(KAEL, r.Join())
    fight.do(DAN, r.Join())
    fight.do(GM, r.Start())
    assert [slot.rank for slot in fight.state.slots] == [19, 12, 12, 12, 12]
    kaels_turn = Obstacle("others_turn", fight["Rana"].mention, others=(fight["Kael"].mention,))
    assert kaels_turn in fight.objections(RANA, r.Attack(target="Thug 1", range="2"))
    for name in ("Kael", "Rana", "Dan", "Thug 1", "Thug 2", "Kael"):
        assert acting(fight) == [name]
        fight.do(GM, r.EndTurn())


def test_movement_action_and_bonus_action_in_any_order_each_once():
    fight = d20()
    fight.do(RANA, r.Act(do="bonus", detail="taunts"), r.Move(away="Thug 1", range="15"), SHOOT, RETREAT)
    assert fight.range("Rana", "Thug 1") == "22.5 m"
    assert kinds(fight.objections(RANA, r.Act(do="bonus", detail="again"))) == ["bonus_used"]
    assert kinds(fight.objections(RANA, r.Act(do="device", detail="beacon"))) == ["action_used"]
    assert fight.objections(RANA, r.Move(away="Thug 1", range="23.5")) == [
        D20Obstacle("too_far", fight["Rana"].mention, needed=1, left=0)
    ]


@pytest.mark.parametrize(
    ("stats", "speed"), [("pithik", 10), ("arkoa", 7.5), ("Erpons", 12.5), ("arkoa speed 6,5 m", 6.5)]
)
def test_a_dash_doubles_the_species_speed_and_is_the_action(stats, speed):
    fight = d20(rana=stats)
    assert fight.do(RANA, RETREAT).one(MovedMetres).range == f"{10 + speed:g} m"
    assert fight.do(RANA, r.Act(do="dash"), RETREAT).one(MovedMetres).range == f"{10 + 2 * speed:g} m"
    assert kinds(fight.objections(RANA, SHOOT)) == ["action_used"]


def test_someone_too_slow_to_reach_melee_stops_at_three_metres():
    fight = d20(rana="arkoa")
    fight.do(RANA, r.Move(toward="Thug 1"))
    assert fight.range("Rana", "Thug 1") == "3 m"


@pytest.mark.parametrize(
    ("do", "detail", "event"),
    [
        ("ability", "strength", Rolled),
        ("skill", "stealth", Rolled),
        ("device", "the distress beacon", D20Acted),
        ("dash", "", Dashed),
        ("help", "", ActionUsed),
        ("ready", "blast whoever comes in", D20Acted),
    ],
)
def test_each_action_uses_the_turns_action(do, detail, event):
    fight = d20()
    assert fight.do(RANA, r.Act(do=do, detail=detail)).one(event).who.name == "Rana"
    assert kinds(fight.objections(RANA, r.Act(do="dash"))) == ["action_used"]


def test_at_no_hit_points_a_combatant_is_skipped_and_healing_counts_from_zero():
    fight = d20()
    fight.do(GM, r.Adjust("Kael", hp=99), r.EndTurn())
    assert (hp(fight, "Kael"), acting(fight)) == (0, ["Thug 1"])
    fight.do(GM, r.Adjust("Kael", heal=True, hp=4))
    assert hp(fight, "Kael") == 4


def test_a_timed_condition_harms_and_ends_with_the_sufferers_next_turn():
    fight = d20()
    fight.do(GM, r.AddCondition("Rana", "Poisoned", turns=1, amount=2))
    fight.next_round()
    assert (hp(fight, "Rana"), fight.conditions("Rana")) == (18, ["Poisoned"])
    fight.do(RANA, r.EndTurn())
    assert fight.conditions("Rana") == []
