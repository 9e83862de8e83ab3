import pytest

from bot.rules.exodus.facts import Unbuyable, Working
from bot.rules.model import requests as r
from bot.rules.model.events import Injured, Term
from bot.rules.model.outcomes import Happened
from bot.rules.model.questions import Blocked
from tests.support.fight import GM, PISTOL, RANA, exodus, shot


def injuries(who):
    return [injury.total for injury in who.harm.injuries]


@pytest.mark.parametrize(("track", "limit"), [("wounds", 12), ("strain", 10)])
def test_meeting_either_limit_incapacitates_until_healed(track, limit):
    fight = exodus()
    assert not fight.do(GM, r.Adjust("Rana", **{track: limit - 1})).all(Happened) and not fight["Rana"].down
    assert fight.do(RANA, r.Adjust("Rana", **{track: 1})).one(Happened).kind == "down"
    assert [reason.kind for reason in fight.refused(RANA, r.Claim(), Blocked).reasons] == ["down"]
    assert fight.do(RANA, r.Adjust("Rana", heal=True, **{track: 1})).one(Happened).kind == "up"
    assert not fight["Rana"].down


def test_without_a_wound_limit_nobody_is_declared_incapacitated():
    fight = exodus(raider="might 2")
    fight.do(GM, r.Adjust("Raider 1", wounds=500))
    assert fight["Raider 1"].harm.wounds == 500 and not fight["Raider 1"].down


def test_the_three_triggers_of_a_critical_injury_with_earlier_ones_and_vicious():
    fight = exodus(weapon=f"{PISTOL} vicious 2")
    fight.dice.load(d100=[40, 40, 40])
    fight.do(GM, shot("1 success 3 boons"))
    fight.do(RANA, r.Spend("critical"))
    fight.next_round()
    fight.do(GM, shot("1 breakthrough"))
    working = fight.do(RANA, r.Spend("critical", breakthrough=True)).one(Injured).working
    assert working == [Term(40, Working("d100")), Term(10, Working("earlier_injuries")), Term(2, "Vicious")]
    fight.next_round()
    assert fight["Raider 1"].down
    fight.do(GM, shot("1 success 3 boons"))
    assert injuries(fight["Raider 1"]) == [42, 52, 62]
    assert fight.objections(RANA, r.Spend("critical")) == [Unbuyable("triggered")]


def test_a_miss_buys_no_critical_injury_but_its_other_spends_work():
    fight = exodus()
    fight.do(GM, shot("1 breakthrough 1 failure 3 boons"))
    assert "needs a hit" in fight.refused(RANA, r.Spend("critical")).message
    fight.do(RANA, r.Spend("breakthrough", detail="the lights die"), r.Spend("condition", detail="prone"))
    assert fight.conditions("Raider 1") == ["Prone"]


@pytest.mark.parametrize("breakthrough", [False, True])
def test_a_hit_of_no_wounds_buys_no_critical_injury(breakthrough):
    fight = exodus(raider="might 5 armor 9")
    assert not fight.do(GM, shot("1 breakthrough 3 boons")).all(Injured)
    assert "critical" not in [spend.on for spend in fight.choices(RANA, r.Spend())]
    assert fight.objections(RANA, r.Spend("crit", breakthrough=breakthrough)) == [Unbuyable("no_wounds")]


def test_a_hit_of_one_wound_is_enough_for_a_critical_injury():
    fight = exodus(raider="might 5 armor 9")
    fight.do(GM, shot("9 success 3 boons"))
    fight.do(RANA, r.Spend("crit"))
    assert fight["Raider 1"].harm.wounds == 1 and len(injuries(fight["Raider 1"])) == 1


def test_injuries_by_hand_and_the_table_reaches_past_150():
    fight = exodus()
    assert fight.do(GM, r.AddInjury("Rana", result=1)).one(Injured).severity == "Minor"
    worst = fight.do(GM, r.AddInjury("Rana", modifier=41, result=100)).one(Injured)
    assert (worst.name, worst.severity) == ("Killing Blow", "Fatal") and injuries(fight["Rana"]) == [1, 151]
    _, killing_blow = fight.choices(RANA, r.RemoveInjury("Rana"))
    fight.do(RANA, killing_blow)
    fight.do(GM, r.AddInjury("Rana", result=5))
    assert injuries(fight["Rana"]) == [1, 15]
