import pytest

from bot.rules.model import requests as r
from bot.rules.model.outcomes import Assumed
from bot.rules.model.reasons import Obstacle
from bot.rules.narrative.facts import Hindrance, Rated
from tests.support.fight import GM, KAEL, RANA, Fight


def begun(**options):
    fight = Fight()
    fight.do(GM, r.Begin(**options))
    return fight


def sides(fight):
    return [slot.side for slot in fight.state.slots]


def test_the_initiative_example():
    fight = begun()
    fight.dice.load(ability=["SS", "S", "SS", "", "S", "BB", "S", ""])
    fight.do(RANA, r.Join())
    fight.do(GM, r.Add("Raider", count=2))
    fight.do(KAEL, r.Join())
    fight.do(GM, r.Start())
    assert sides(fight) == ["player", "gm", "player", "gm"]
    fight.do(KAEL, r.Claim())
    assert fight.state.acting == [fight["Kael"]]
    fight.do(KAEL, r.EndTurn())
    fight.do(GM, r.Claim("Raider 2"), r.EndTurn())
    assert fight.objections(KAEL, r.Claim()) == [Obstacle("acted", fight["Kael"].mention)]
    fight.do(RANA, r.Claim(), r.EndTurn())
    fight.do(GM, r.EndTurn())
    assert (fight.state.round, sides(fight)) == (2, ["player", "gm", "player", "gm"])


@pytest.mark.parametrize(
    ("options", "rated", "pool"),
    [
        ({}, Rated("Savvy", 3, skill="Perception", ranks=1), {"mastery": 1, "ability": 2}),
        (
            {"surprised": True, "modifiers": "+1 bane"},
            Rated("Willpower", 2, skill="Readiness", ranks=4),
            {"mastery": 2, "ability": 2, "bane": 1},
        ),
    ],
)
def test_the_prepared_roll_perception_and_the_surprised_readiness(options, rated, pool):
    events = begun().do(RANA, r.Join(stats="savvy 3 perception 1 willpower 2 readiness 4", **options))
    assert events.pool == pool and events.roll.result.pool.parts[0].reason == rated


def test_an_unstated_characteristic_is_assumed_to_be_2():
    assumed = begun().do(RANA, r.Join(stats="savvy 3")).one(Assumed).assumptions[0]
    assert (assumed.kind, assumed.amount) == ("characteristics", 2)
    assert "Might" in assumed.names and "Savvy" not in assumed.names


def test_boons_break_no_tie_and_net_successes_count_from_zero():
    fight = begun()
    fight.do(GM, r.Add("Raider", result="3 boons"), r.Add("Rana", player=RANA.id, result="2 failures"))
    fight.do(GM, r.Add("Kael", player=KAEL.id, result="blank"))
    assert sides(fight) == ["player", "player", "gm"]


def test_the_gm_says_which_side_is_surprised():
    fight = begun(surprised="players")
    assert fight.do(RANA, r.Join()).roll.label == "Readiness"
    assert fight.do(GM, r.Add("Wolf")).roll.label == "Perception"
    assert fight.objections(KAEL, r.Join(surprised=False)) == [Hindrance("surprised")]


def test_initiatives_symbols_are_spent_in_the_first_round_and_its_breakthrough_waits():
    fight = begun(player_results=True)
    fight.do(RANA, r.Join(result="1 breakthrough 2 boons"))
    fight.do(KAEL, r.Join(result="1 bane"))
    fight.do(GM, r.Add("Wolf", result="7 boons"), r.Start())
    assert [(roll.balance, roll.secret) for roll in fight.state.rolls] == [(3, False), (1, False), (7, True)]
    fight.do(RANA, r.Spend("setup"))
    fight.do(GM, r.Spend("strain", roll=2))
    assert [effect.dice for effect in fight["Kael"].effects] == ["+1 boon"] and fight["Kael"].harm.strain == 1
    fight.next_round()
    assert [(roll.number, roll.balance, roll.breakthroughs) for roll in fight.state.rolls] == [(1, 1, 1)]
