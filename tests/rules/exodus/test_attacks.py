import pytest

from bot.rules.model import requests as r
from bot.rules.model.events import Harmed
from tests.support.fight import GM, RANA, exodus


def test_the_attack_example():
    fight = exodus(raider="might 3 armor 1 wounds 8")
    fight.do(GM, r.Edit("Raider 1", cover=1))
    fight.dice.load(mastery=["SS"], ability=["B"])
    events = fight.do(RANA, r.Attack(target="Raider 1"))
    assert events.pool == {"mastery": 1, "ability": 2, "trial": 1, "bane": 1}
    assert [term.amount for term in events.one(Harmed).working] == [5, 1, -3]
    assert fight["Raider 1"].harm.wounds == 3


@pytest.mark.parametrize(
    ("raider", "result", "wounds"),
    [
        ("might 1", "1 success", 4),
        ("might 2", "3 success", 6),
        ("might 3", "1 success", 3),
        ("might 5 armor 4", "2 success", 0),
        ("might 2", "1 success 1 failure", 0),
        ("might 2", "1 breakthrough", 4),
    ],
)
def test_damage_is_base_plus_extra_successes_less_resistance(raider, result, wounds):
    fight = exodus(raider=raider)
    fight.do(GM, r.Attack("Rana", target="Raider 1", result=result))
    assert fight["Raider 1"].harm.wounds == wounds
