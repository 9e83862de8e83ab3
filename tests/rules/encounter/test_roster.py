import pytest

from bot.rules.encounter.resolution import Actor
from bot.rules.model import requests as r
from bot.rules.model.reasons import Obstacle
from tests.support.fight import GM, KAEL, RANA, Fight, exodus

DAN, EVE = Actor(4, "Dan"), Actor(5, "Eve")


@pytest.fixture
def gathering():
    fight = Fight()
    fight.do(GM, r.Begin())
    return fight


def test_joining_twice_gives_one_slot_and_no_second_roll(gathering):
    gathering.do(RANA, r.Join())
    gathering.dice.rolled = {}
    assert "already in this encounter" in gathering.refused(RANA, r.Join()).message
    assert gathering.objections(RANA, r.Join("Other")) == [Obstacle("already_playing", gathering["Rana"].mention)]
    assert gathering.dice.rolled == {} and len(gathering.state.slots) == 1


def test_a_latecomer_goes_in_by_rank_and_waits_if_the_place_has_passed():
    fight = exodus()
    fight.do(RANA, r.EndTurn())
    fight.do(GM, r.Add("Early", player=DAN.id, result="5 success"), r.Add("Slow", player=EVE.id, result="blank"))
    fight.do(GM, r.EndTurn())
    assert [slot.side for slot in fight.state.slots] == ["player", "player", "gm", "player", "gm", "player"]
    assert fight.objections(DAN, r.Claim()) == [Obstacle("late", fight["Early"].mention)]
    for actor in (EVE, GM, KAEL):
        fight.do(actor, r.EndTurn())
    fight.do(DAN, r.Claim())
    assert fight.state.round == 2 and fight["Early"].turn


def test_a_whole_name_wins_a_shared_prefix_asks_and_a_typo_suggests(gathering):
    gathering.do(GM, r.Add("Dan"), r.Add("Daniel"), r.Adjust("dan", wounds=1))
    dan, daniel = gathering.choices(GM, r.Adjust("da", wounds=2))
    assert dan.target == gathering["Dan"].id
    gathering.do(GM, daniel)
    assert (gathering["Dan"].harm.wounds, gathering["Daniel"].harm.wounds) == (1, 2)
    assert "Did you mean “Daniel”" in gathering.refused(GM, r.Adjust("Danel", wounds=1)).message


def test_numbers_never_change_and_are_never_used_again(gathering):
    gathering.do(GM, r.Add("Raider", count=2), r.Remove("raider2"), r.Add("raider"))
    assert [who.name for who in gathering.state.combatants] == ["Raider 1", "raider 3"]


def test_an_encounter_holds_a_hundred_combatants(gathering):
    gathering.do(GM, r.Add("Grunt", count=100))
    assert "at most 100" in gathering.refused(GM, r.Add("Extra")).message


def test_a_combatant_holds_twenty_conditions():
    fight = exodus()
    fight.do(RANA, *(r.AddCondition("Rana", f"{number}*" * 13, turns=999) for number in range(20)))
    assert "limit" in fight.refused(RANA, r.AddCondition("Rana", "One more")).message


@pytest.mark.parametrize(
    ("adding", "words"),
    [
        (r.Add("X", "migth 3"), "Did you mean “Might”"),
        (r.Add("X", "might 6"), "from 1 to 5"),
        (r.Add("X", "might"), "needs a number"),
        (r.Add("X", "might 2 might 3"), "clashes"),
        (r.Add("X", "minion strain 4"), "no Strain Points"),
        (r.Add("X", weapon="Gun damage 4"), "needs its range"),
        (r.Add("X", weapon="Gun damage 4 range short peirce 1"), "Pierce"),
        (r.Add("X", weapon="Gun"), "give its stats"),
        (r.Add("x" * 41), "limit is 40"),
        (r.Add("X", count=0), "at least 1"),
    ],
)
def test_a_bad_combatant_is_refused_with_its_cause(gathering, adding, words):
    assert words in gathering.refused(GM, adding).message
