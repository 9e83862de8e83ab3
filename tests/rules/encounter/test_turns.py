import pytest

from bot.rules.encounter import legal_moves, order
from bot.rules.model import requests as r
from bot.rules.model.events import Harmed, Rolled
from bot.rules.model.outcomes import Notice
from bot.rules.model.questions import Blocked
from bot.rules.model.reasons import Label, Obstacle
from bot.rules.model.rulings import Decided
from tests.support.fight import GM, KAEL, RANA, Fight, exodus

NEXT = r.EndTurn()


def acting(fight):
    return [who.name for who in fight.state.acting]


def waiting(fight):
    return [who.name for who in order.claimants(fight.state)]


def button(fight, kind):
    (found,) = [c.request for c in legal_moves.turn_choices(fight.game, fight.state) if c.label == Label(kind)]
    return found


def attacks(events):
    return [(roll.who.name, roll.target.name) for roll in events.all(Rolled)]


def test_nobody_claims_a_slot_during_anothers_turn():
    fight = exodus()
    fight.do(RANA, r.Claim())
    reasons = fight.refused(KAEL, r.Claim(), Blocked).reasons
    assert reasons == [Obstacle("others_turn", fight["Kael"].mention, others=(fight["Rana"].mention,))]


def test_a_button_from_an_earlier_turn_changes_nothing():
    fight = exodus()
    fight.do(RANA, r.Claim())
    end, attack = button(fight, "end_turn"), button(fight, "attack")
    fight.do(RANA, end)
    assert "That turn is over" in fight.refused(RANA, end).message
    assert "That turn is over" in fight.refused(GM, attack).message
    assert acting(fight) == [] and waiting(fight) == ["Raider 1", "Raider 2"]


def test_the_gm_acts_for_an_absent_player_in_the_open_and_another_player_cannot():
    fight = exodus()
    shot = r.Attack("Rana", target="Raider 1")
    assert "not your character" in fight.refused(KAEL, shot).message
    assert fight.do(GM, shot).one(Decided) == Decided("acts_for", user=GM.id, by="GM", who=fight["Rana"].ref)


def test_with_everyone_down_the_encounter_waits_and_nothing_ticks():
    fight = exodus()
    fight.do(GM, r.AddCondition("Rana", "Bleeding"))
    events = fight.do(GM, *(r.Adjust(name, wounds=20) for name in ("Kael", "Raider 1", "Raider 2", "Rana")))
    assert events.one(Notice).kind == "nobody_able"
    assert "Nobody is able to act" in fight.refused(GM, NEXT).message
    assert (fight.state.round, fight["Rana"].harm.wounds) == (1, 20)
    fight.do(GM, r.Adjust("Kael", heal=True, wounds=20))
    fight.do(KAEL, r.Claim())
    assert acting(fight) == ["Kael"]


@pytest.mark.parametrize("loss", [r.Adjust("Raider 1", wounds=8), r.Remove("Raider 1")])
def test_the_other_raider_takes_the_first_gm_slot_and_the_last_is_skipped(loss):
    fight = exodus()
    fight.do(GM, loss)
    fight.do(RANA, NEXT)
    fight.do(GM, r.Claim())
    assert acting(fight) == ["Raider 2"]
    fight.do(GM, NEXT)
    fight.do(KAEL, NEXT)
    assert fight.state.round == 2


def test_removing_whoever_rolled_a_slot_leaves_its_claimant_acting():
    fight = exodus()
    fight.do(KAEL, r.Claim())
    fight.do(GM, r.Remove("Rana"))
    assert acting(fight) == ["Kael"] and len(fight.state.slots) == 4


def test_removing_the_last_to_act_starts_one_round_and_burning_ticks_once():
    fight = exodus()
    fight.do(GM, r.AddCondition("Rana", "Burning", amount=2), NEXT, NEXT, NEXT, r.Claim(), r.Remove())
    assert (fight.state.round, fight["Rana"].harm.wounds) == (2, 2)
    fight.do(RANA, r.Claim())
    assert fight["Rana"].harm.wounds == 4


def test_attacking_and_ending_is_one_choice_once_there_is_a_target():
    fight = exodus()
    fight.do(RANA, r.Attack(target="Raider 1"))
    fight.next_round()
    fight.do(RANA, r.Claim())
    (shot,) = [request for request in fight.offered if isinstance(request, r.Attack) and request.end]
    assert attacks(fight.do(RANA, shot)) == [("Rana", "Raider 1")]
    assert waiting(fight) == ["Raider 1", "Raider 2"]


@pytest.fixture
def grunts():
    """Six minions, who go before Rana and Kael."""
    fight = Fight()
    fight.do(GM, r.Begin(), r.Add("Grunt", "minion wounds 3", "Club damage +1", count=6, result="1 success"))
    fight.do(RANA, r.Join())
    fight.do(KAEL, r.Join())
    fight.do(GM, r.Start())
    return fight


def test_six_minions_attack_in_one_step_and_remember_their_target(grunts):
    all_on_kael = [(f"Grunt {number}", "Kael") for number in range(1, 7)]
    on_rana, on_kael = grunts.choices(GM, button(grunts, "all_attack"))
    assert (on_rana.target, on_kael.target) == (grunts["Rana"].id, grunts["Kael"].id)
    assert attacks(grunts.do(GM, on_kael)) == all_on_kael
    assert waiting(grunts) == ["Rana", "Kael"]
    grunts.next_round()
    assert attacks(grunts.do(GM, button(grunts, "all_attack"))) == all_on_kael


def test_some_of_a_group_attack_and_the_rest_are_skipped(grunts):
    events = grunts.do(GM, r.Attack("Grunt 2, Grunt 5", target="Rana"))
    assert attacks(events) == [("Grunt 2", "Rana"), ("Grunt 5", "Rana")]
    grunts.do(GM, button(grunts, "skip_rest"))
    assert waiting(grunts) == ["Rana", "Kael"] and grunts.state.round == 1


def test_a_group_stops_at_a_player_slot():
    fight = exodus()
    assert attacks(fight.do(GM, NEXT, r.Attack("all", target="Kael"))) == [("Raider 1", "Kael")]


def test_a_group_stops_when_its_target_drops():
    fight = exodus()
    fight.do(GM, NEXT, r.Reorder(4, 3), r.Adjust("Kael", wounds=13))
    fight.dice.load(ability=["S"])
    assert attacks(fight.do(GM, r.Attack("all", target="Kael"))) == [("Raider 1", "Kael")]
    assert waiting(fight) == ["Raider 2"]


def test_a_group_advances_without_strain_and_leaves_a_hindered_member_to_the_gm():
    fight = Fight()
    fight.do(GM, r.Begin(range="long"), r.Add("Wolf", "minion wounds 3", count=3, result="1 success"))
    fight.do(RANA, r.Join())
    fight.do(GM, r.Start())
    for band in ("Medium", "Engaged"):
        events = fight.do(GM, button(fight, "all_attack"))
        assert not events.all(Rolled) and not events.all(Harmed)
        assert [fight.range("Rana", f"Wolf {number}") for number in (1, 2, 3)] == [band] * 3
        fight.do(RANA, NEXT)
    fight.do(GM, r.AddCondition("Wolf 1", "Staggered"))
    assert attacks(fight.do(GM, button(fight, "all_attack"))) == [("Wolf 2", "Rana"), ("Wolf 3", "Rana")]
    assert waiting(fight) == ["Wolf 1"]
    assert [who.harm.wounds for who in fight.state.combatants] == [0] * 4


def test_someone_with_nothing_left_to_do_is_offered_the_end_of_the_turn():
    fight = exodus(light=True)
    fight.do(GM, r.Remove("Raider 1"), r.Remove("Raider 2"))
    assert fight.choices(RANA, r.Act()) == [r.EndTurn(fight["Rana"].id, turn=fight.state.window)]
