"""Rulings where two rules meet."""

import pytest

from bot.rules.encounter.projection import TABLE, Viewer, project
from bot.rules.exodus.facts import Unbuyable
from bot.rules.model import requests as r
from bot.rules.model.events import Injured
from bot.rules.model.outcomes import Carried, EndedWithFight
from bot.rules.model.sheet import Affliction
from bot.rules.narrative.facts import Hindrance, Spent
from tests.support.fight import GM, KAEL, PISTOL, RANA, Events, exodus, shot


def symbols(fight):
    return [(roll.boons, roll.banes) for roll in fight.state.rolls]


def spends_offered(fight):
    return [request.roll for request in fight.offered if isinstance(request, r.Spend)]


def kinds(reasons):
    return [reason.kind for reason in reasons]


def test_a_turn_that_ends_with_its_roll_leaves_it_open_until_the_next_begins():
    fight = exodus()
    number = fight.do(GM, r.Adjust("Rana", strain=3), shot("1 success 5 boons", end=True)).roll.number
    fight.do(GM, r.EndTurn())
    assert fight.do(RANA, r.Spend("critical")).one(Injured).who.name == "Raider 1"
    fight.next_round()
    assert symbols(fight) == [(2, 0)] and spends_offered(fight) == [number]
    fight.do(RANA, r.Claim())
    assert symbols(fight) == [] and fight["Rana"].harm.strain == 1


def test_all_attack_keeps_its_boons_and_the_gms_open_banes():
    fight = exodus()
    fight.do(GM, r.Reorder(4, 3), shot("2 banes"), r.EndTurn())
    fight.dice.load(ability=["BB", "", "B", ""])
    fight.do(GM, r.Attack("all", target="Kael"))
    assert symbols(fight) == [(0, 2), (2, 0), (1, 0)]
    fight.do(GM, r.Spend("condition", roll=5, detail="Prone"), r.Spend("condition", roll=6, detail="Prone"))
    assert fight.conditions("Rana") == fight.conditions("Kael") == ["Prone"]


def test_a_secret_rolls_spends_are_seen_by_its_roller_and_not_by_the_table():
    fight = exodus()
    fight.dice.load(ability=["BB"])
    fight.do(RANA, r.Check("stealth", secret="gm"))
    assert symbols(fight) == [(2, 0)] and spends_offered(fight) == []
    events = fight.do(RANA, r.Spend("setup"))
    assert symbols(fight) == [(1, 0)]
    assert Events(project(events, Viewer(RANA.id))).one(Spent).amount == 1 and project(events, TABLE) == []


def test_a_blind_roll_is_spent_by_the_gm_and_not_by_its_roller():
    fight = exodus()
    fight.dice.load(ability=["BB"])
    fight.do(KAEL, r.Check("stealth", secret="blind"))
    assert "nothing to spend" in fight.refused(KAEL, r.Spend("setup")).message
    fight.do(GM, r.Spend("position"))
    assert symbols(fight) == [(1, 0)]


@pytest.fixture
def nine_boons():
    """Rana, with 1 Strain, has hit someone Burning and Prone, beside whom Kael could resist the Blast."""
    fight = exodus(weapon=f"{PISTOL} burn 1 blast 2")
    fight.do(GM, r.Edit("Kael", range="engaged", to="Raider 1"), r.Adjust("Rana", strain=1))
    fight.do(GM, r.AddCondition("Raider 1", "Burning"), r.AddCondition("Raider 1", "Prone"), shot("1 success 9 boons"))
    return fight


@pytest.mark.parametrize(
    ("spend", "why"),
    [
        (r.Spend("burn"), "has_lasting_condition"),
        (r.Spend("blast"), "resisted"),
        (r.Spend("condition", detail="Prone"), "has_lasting_condition"),
        (r.Spend("strain", amount=2), "less_strain"),
    ],
)
def test_a_spend_that_would_change_nothing_is_refused(nine_boons, spend, why):
    assert kinds(nine_boons.objections(RANA, spend)) == [why]


def test_a_spend_that_would_change_nothing_is_not_offered(nine_boons):
    spends = {spend.on.lower() for spend in nine_boons.choices(RANA, r.Spend())}
    assert "critical" in spends and not {"burn", "blast"} & spends
    conditions = [spend.detail for spend in nine_boons.choices(RANA, r.Spend("condition"))]
    assert "Staggered" in conditions and "Prone" not in conditions


def test_nobody_is_set_up_against_a_target_who_is_down(nine_boons):
    nine_boons.do(GM, r.Adjust("Raider 1", wounds=9))
    assert nine_boons.objections(RANA, r.Spend("setup")) == [Unbuyable("target_gone")]


def test_a_set_up_die_counts_only_against_that_target_and_a_free_check_leaves_it():
    fight = exodus(light=True)
    fight.do(GM, shot("1 boon"), r.Spend("setup"), r.EndTurn(), r.EndTurn())
    for request in (r.Check("stealth"), r.Attack(target="Raider 2")):
        assert "boon" not in fight.do(KAEL, request).pool
    assert fight.do(KAEL, r.Attack(target="Raider 1")).pool["boon"] == 1


def test_a_check_that_cost_no_action_inflicts_no_condition():
    fight = exodus()
    fight.dice.load(ability=["BB"])
    fight.do(KAEL, r.Check("might"))
    stagger = r.Spend("condition", target="Raider 1", detail="Staggered")
    assert fight.objections(KAEL, stagger) == [Unbuyable("free_check")]


def test_durations_run_down_while_incapacitated():
    fight = exodus()
    fight.do(GM, r.AddCondition("Kael", "Disoriented", turns=2), r.Adjust("Kael", wounds=14))
    for left in (["Disoriented"], []):
        fight.next_round()
        assert fight.conditions("Kael") == left


def test_only_what_lasts_until_ended_and_spent_ammunition_leave_the_fight():
    fight = exodus(weapon=f"{PISTOL} limited ammo 3")
    fight.do(GM, shot("blank"), r.AddCondition("Rana", "Bleeding", amount=2))
    events = fight.do(GM, r.AddCondition("Rana", "Prone"), r.AddCondition("Rana", "Disoriented"), r.End(sure=True))
    carried = events.one(Carried)
    assert (carried.afflictions, carried.shots) == ([Affliction("Bleeding", 2)], {"Pistol": 1})
    assert events.one(EndedWithFight).states == ["Prone"]


@pytest.mark.parametrize(
    ("easier", "why", "trial"),
    [
        ({"range": "short"}, "easier_range", 1),
        ({"modifiers": "simple"}, "eased", 0),
        ({"modifiers": "easy"}, "eased", 1),
        ({"modifiers": "-1 trial"}, "eased", 1),
        ({"modifiers": "5/5"}, "eased", 2),
    ],
)
def test_a_players_easier_attack_goes_to_the_gm_unless_the_encounter_is_light(easier, why, trial):
    attack = r.Attack(target="Raider 1", **easier)
    fight, light = exodus(range="medium"), exodus(range="medium", light=True)
    assert kinds(fight.objections(RANA, attack)) == [why]
    assert fight.overruled(RANA, attack).pool.get("trial", 0) == trial
    assert light.do(RANA, attack).pool.get("trial", 0) == trial


def test_a_player_may_add_dice_or_make_an_attack_harder():
    pool = exodus().do(RANA, r.Attack(target="Raider 1", range="medium", modifiers="+2 boons")).pool
    assert (pool["trial"], pool["boon"]) == (2, 2)


def test_a_player_cannot_ease_a_deed():
    fight = exodus()
    assert fight.objections(RANA, r.Act(do="hide", modifiers="simple")) == [Hindrance("eased")]
    assert kinds(fight.objections(RANA, r.Act(do="hide", difficulty="simple"))) == ["fixed_dice"]
