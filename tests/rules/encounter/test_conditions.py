import pytest

from bot.rules.model import requests as r
from bot.rules.model.events import Rolled
from bot.rules.model.outcomes import ConditionChanged, FailedUnrolled, Happened
from bot.rules.model.reasons import Cause
from tests.support.fight import GM, KAEL, RANA, exodus

SHOOT = r.Attack(target="Raider 1")
BOON, BANE = {"boon": 1}, {"bane": 1}


def suffering(*conditions, who="Rana"):
    fight = exodus()
    fight.do(GM, *(r.AddCondition(who, condition) for condition in conditions))
    return fight


def stopped_by(fight, request):
    (obstacle,) = fight.objections(RANA, request)
    return obstacle.kind, *(obstacle.conditions or [obstacle.name])


def test_disoriented_ends_with_her_own_next_turn_whichever_slot_she_takes():
    fight = exodus()
    fight.do(KAEL, r.EndTurn())
    fight.do(GM, r.EndTurn(), r.Claim("Rana"), r.AddCondition("Rana", "Disoriented"), r.EndTurn(), r.EndTurn())
    assert fight.state.round == 2 and fight.conditions("Rana") == ["Disoriented"]
    assert fight.do(RANA, SHOOT).added == [("Disoriented", BANE)]
    ended = fight.do(RANA, r.EndTurn()).one(ConditionChanged)
    assert (ended.kind, ended.name) == ("ended", "Disoriented") and fight.conditions("Rana") == []


def test_disoriented_twice_is_one_bane_die_for_longer():
    fight = suffering("Disoriented", "dis")
    for banes in (1, 1, 0):
        assert fight.do(RANA, SHOOT).pool.get("bane", 0) == banes
        fight.next_round()


def test_staggered_allows_a_maneuver_but_leaves_no_action_to_trade():
    fight = suffering("Staggered")
    fight.do(RANA, r.Act(do="aim"))
    assert stopped_by(fight, r.Act(do="aim", pay="action")) == ("no_action", "Staggered")


@pytest.mark.parametrize(
    ("so_far", "loses_next"),
    [([], False), ([r.Claim()], False), ([SHOOT], True)],
    ids=["before her turn", "Action unspent", "Action spent"],
)
def test_staggered_costs_exactly_one_action(so_far, loses_next):
    fight = exodus()
    for request in so_far:
        fight.do(RANA, request)
    fight.do(GM, r.AddCondition("Rana", "Staggered"))
    if loses_next:
        fight.next_round()
    assert stopped_by(fight, SHOOT) == ("no_action", "Staggered")
    fight.next_round()
    assert fight.do(RANA, SHOOT).all(Rolled) and fight.conditions("Rana") == []


@pytest.mark.parametrize(("condition", "next_round"), [("Immobilized", []), ("Restrained", ["Restrained"])])
def test_some_conditions_stop_movement_but_not_acting_in_place(condition, next_round):
    fight = suffering(condition)
    assert stopped_by(fight, r.Move(toward="Raider 1")) == ("immobile", condition)
    fight.do(RANA, r.Act(do="aim"), SHOOT)
    fight.next_round()
    assert fight.conditions("Rana") == next_round


@pytest.mark.parametrize(("weapon", "die"), [("Pistol", BANE), ("unarmed", BOON)])
def test_prone_is_harder_to_shoot_and_easier_to_hit(weapon, die):
    events = suffering("Prone", who="Raider 1").do(RANA, r.Attack(target="Raider 1", weapon=weapon, close=True))
    assert events.added == [(Cause("target_condition", "Prone"), die)]


def test_standing_is_a_maneuver_that_the_immobilized_cannot_take():
    fight = suffering("Prone", "Immobilized")
    assert stopped_by(fight, r.Act(do="stand")) == ("immobile", "Immobilized")
    fight.do(GM, r.RemoveCondition("Rana", "imm"))
    fight.do(RANA, r.Act(do="stand"), r.Move(toward="Kael"))
    assert fight.conditions("Rana") == [] and fight["Rana"].harm.strain == 2


@pytest.mark.parametrize(("skill", "banes"), [("Athletics", 1), ("Stealth", 1), ("Knowledge", 0)])
def test_restrained_hinders_might_and_agility_only(skill, banes):
    assert suffering("Restrained").do(RANA, r.Check(skill)).pool.get("bane", 0) == banes


def test_silenced_fails_spoken_skills_without_a_roll():
    fight = suffering("Silenced")
    events = fight.do(RANA, r.Check("Persuasion", "easy"))
    failed = events.one(FailedUnrolled)
    assert (failed.skill, failed.condition) == ("Persuasion", "Silenced") and not events.all(Rolled)
    assert fight.do(RANA, r.Check("Stealth")).pool == {"ability": 3}


def test_ongoing_wounds_ignore_resistance_and_keep_their_first_amount():
    fight = suffering("Bleeding")
    fight.do(GM, r.AddCondition("Rana", "Burning", amount=3, at_end=True), r.AddCondition("Rana", "Burning", amount=5))
    fight.do(RANA, r.Claim())
    assert fight["Rana"].harm.wounds == 1
    fight.do(RANA, r.EndTurn())
    assert fight["Rana"].harm.wounds == 4 and fight.conditions("Rana") == ["Bleeding", "Burning"]


def test_the_incapacitated_bleed_at_the_end_of_the_round_and_nobody_ticks_twice():
    fight = suffering("Bleeding")
    fight.do(GM, r.Adjust("Rana", wounds=11))
    events = fight.do(RANA, SHOOT)
    assert events.one(Happened).kind == "down" and not events.all(Rolled)
    for wounds in (12, 13):
        fight.next_round()
        assert fight["Rana"].harm.wounds == wounds
    assert fight["Rana"].harm.injuries == []


def test_hidden_protects_helps_one_attack_and_ends_with_it():
    fight = suffering("Hidden")
    fight.do(GM, r.AddCondition("Raider 1", "Hidden"))
    assert fight.do(RANA, SHOOT).added == [("Hidden", BOON), (Cause("target_condition", "Hidden"), BANE)]
    assert fight.conditions("Rana") == [] and fight.conditions("Raider 1") == ["Hidden"]


def test_free_text_counts_down_and_a_stated_duration_limits_an_open_one():
    fight = exodus()
    durations = {"On the ledge": 2, "Prone": 1, "Marked": 0}
    fight.do(GM, *(r.AddCondition("Rana", name, turns) for name, turns in durations.items()))
    for left in (durations, {"On the ledge": 1, "Marked": 0}, {"Marked": 0}):
        assert {condition.name: condition.turns for condition in fight["Rana"].conditions} == left
        fight.next_round()


@pytest.mark.parametrize(("choice", "name"), [(0, "Disoriented"), (1, "disorientated")])
def test_a_misspelt_condition_is_asked_about(choice, name):
    fight = exodus()
    fight.do(GM, fight.choices(GM, r.AddCondition("Rana", "disorientated"))[choice])
    assert fight.conditions("Rana") == [name]
