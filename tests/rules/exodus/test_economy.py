"""What a turn holds: the Action, Maneuvers, and the deeds that they pay for."""

import pytest

from bot.rules.model import requests as r
from bot.rules.model.events import Rolled
from bot.rules.model.outcomes import WeaponTaken
from bot.rules.model.questions import TextWanted
from bot.rules.model.reasons import Granted, Obstacle
from bot.rules.narrative.facts import Aim, Hindrance, Improvised
from tests.support.fight import GM, KAEL, RANA, RANA_STATS, exodus

SHOOT, AIM, SNEAK = r.Attack(target="Raider 1"), r.Act(do="aim"), r.Act(do="check", detail="Stealth")


def offered(fight):
    return {request.do if isinstance(request, r.Act) else type(request) for request in fight.offered}


def action_is_spent(fight, request=SHOOT):
    spent = [Obstacle("action_used", fight["Rana"].mention)]
    return fight.objections(RANA, request) == spent and r.Attack not in offered(fight)


def test_one_maneuver_is_free_a_second_costs_strain_and_there_is_never_a_third():
    fight = exodus()
    for strain in (0, 2):
        fight.do(RANA, AIM)
        assert fight["Rana"].harm.strain == strain
    assert fight.objections(RANA, AIM) == [Hindrance("third_maneuver", fight["Rana"].mention)]
    assert (Aim(2), {"boon": 2}) in fight.do(RANA, SHOOT).added


def test_a_turn_has_one_action_and_any_number_of_quick_actions():
    fight = exodus()
    fight.do(RANA, AIM, AIM, SHOOT)
    assert action_is_spent(fight)
    for words in ("shouts", "drops the mug"):
        assert fight.do(RANA, r.Act(do="quick", detail=words)) == [Improvised("quick", words, who=fight["Rana"].ref)]


def test_a_second_maneuver_can_cost_the_action_instead():
    fight = exodus()
    fight.do(RANA, r.Act(do="aim", pay="ask"))
    ways = fight.choices(RANA, r.Act(do="aim", pay="ask"))
    assert [way.pay for way in ways] == ["strain", "action"]
    fight.do(RANA, ways[1])
    assert fight["Rana"].harm.strain == 0 and action_is_spent(fight)


def test_strain_that_would_incapacitate_is_refused():
    fight = exodus()
    fight.do(RANA, r.Adjust("Rana", strain=8), AIM)
    assert fight.objections(RANA, AIM) == [Hindrance("strain_would_drop", fight["Rana"].mention, amount=2)]


def test_minions_pay_strain_in_wounds():
    fight = exodus(raider="minion wounds 5")
    fight.do(GM, r.EndTurn(), AIM, AIM, r.Adjust("Raider 1", strain=1))
    assert (fight["Raider 1"].harm.wounds, fight["Raider 1"].harm.strain) == (3, 0)
    assert "no Strain to recover" in fight.refused(GM, r.Adjust("Raider 1", heal=True, strain=1)).message


def test_aim_lasts_only_this_turn():
    fight = exodus()
    fight.do(RANA, AIM)
    fight.next_round()
    assert "boon" not in fight.do(RANA, SHOOT).pool


def test_changing_weapons_is_a_maneuver():
    fight = exodus(weapon="Pistol damage 5 range medium; Rifle damage 7 range long")
    drawn = fight.do(RANA, AIM, r.Attack(target="Raider 1", weapon="rif")).one(WeaponTaken)
    assert (drawn.kind, drawn.weapon, fight["Rana"].harm.strain) == ("drawn", "Rifle", 2)


def test_only_what_is_legal_is_offered():
    fight = exodus(weapon="Pistol damage 5 range medium limited ammo 1; Knife damage +1")
    fight.do(RANA, r.Claim())
    assert {r.Attack, r.Move, "aim", "cover", "prone", "weapon", "hide", "aid"} < offered(fight)
    useless = {"stand", "reload", "escape", "treat", "extinguish", "clear"}
    assert useless < set(fight.game.actions) and not useless & offered(fight)
    fight.do(RANA, r.AddCondition("Rana", "Prone"), SHOOT)
    assert {"stand", "reload", r.Move} < offered(fight)
    assert not {r.Attack, "aim", "hide", "prone"} & offered(fight)


def test_another_action_wants_the_players_own_words_and_costs_the_action():
    fight = exodus()
    assert fight.refused(RANA, r.Act(do="action"), TextWanted).field == "detail"
    done = fight.do(RANA, r.Act(do="action", detail="hacks the door")).one(Improvised)
    assert (done.kind, done.text) == ("action", "hacks the door") and action_is_spent(fight)


def test_a_skill_check_costs_the_action():
    fight = exodus()
    assert fight.do(RANA, r.Act(do="check", detail="Stealth", difficulty="Hard")).pool == {"ability": 3, "trial": 3}
    assert action_is_spent(fight)


def test_aid_arrives_once_in_the_check_of_the_next_action():
    fight = exodus()
    fight.do(KAEL, r.Act(do="aid"))
    assert "boon" not in fight.do(RANA, r.Check("Stealth")).pool
    fight.do(GM, r.EndTurn(), r.EndTurn())
    assert (Granted(fight["Kael"].mention), {"boon": 1}) in fight.do(RANA, SNEAK).added
    assert fight["Rana"].effects == []


def test_aid_lapses_after_the_next_turn():
    fight = exodus()
    fight.do(KAEL, r.Act(do="aid"))
    fight.next_round()
    assert "boon" not in fight.do(RANA, SNEAK).pool


def test_an_engaged_ally_puts_out_burning_without_a_roll():
    fight = exodus()
    fight.do(GM, r.AddCondition("Kael", "Burning"))
    (too_far,) = fight.objections(RANA, r.Act(do="extinguish", target="Kael"))
    assert too_far.kind == "nobody_engaged"
    events = fight.do(RANA, r.Move(toward="Kael"), r.Act(do="extinguish"))
    assert not events.all(Rolled) and fight.conditions("Kael") == []


def test_putting_out_burning_takes_a_check_if_the_gm_asks():
    fight = exodus()
    fight.do(GM, r.AddCondition("Rana", "Burning", difficulty="easy"))
    assert fight.do(RANA, r.Act(do="extinguish")).pool["trial"] == 1
    assert fight.conditions("Rana") == ["Burning"]


@pytest.mark.parametrize(
    ("condition", "deed", "pool"),
    [
        ("Bleeding", "treat", {"mastery": 1, "ability": 3, "trial": 2}),
        ("Restrained", "escape", {"ability": 2, "trial": 2, "bane": 1}),
    ],
)
def test_treating_and_escaping_are_average_checks_that_cost_the_action(condition, deed, pool):
    fight = exodus(rana=f"{RANA_STATS} intellect 4 medicine 1")
    fight.do(GM, r.AddCondition("Rana", condition))
    assert fight.do(RANA, r.Act(do=deed)).pool == pool
    assert fight.conditions("Rana") == [condition] and action_is_spent(fight, r.Act(do=deed))
    fight.next_round()
    fight.dice.load(ability=["S"])
    fight.do(RANA, r.Act(do=deed))
    assert fight.conditions("Rana") == []


def test_hiding_gives_a_boon_die_to_the_first_escape_only():
    fight = exodus()
    fight.dice.load(ability=["S"])
    assert fight.do(RANA, r.Act(do="hide")).pool == {"ability": 3, "trial": 2}
    fight.do(GM, r.AddCondition("Rana", "Restrained"))
    for boons in (1, 0):
        fight.next_round()
        assert fight.do(RANA, r.Act(do="escape")).pool.get("boon", 0) == boons


def test_an_initiative_list_never_nags_about_maneuvers_or_range():
    fight = exodus(light=True, range="extreme")
    fight.do(RANA, SHOOT, SHOOT, AIM, AIM, AIM, r.Attack(target="Raider 1", weapon="unarmed"))
    assert fight["Rana"].harm.strain == 0 and r.Move not in offered(fight)
