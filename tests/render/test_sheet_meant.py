import pytest

from bot.rules.model import requests as r
from tests.support.fight import GM, RANA, exodus
from tests.support.shown import public, text


@pytest.mark.parametrize(
    ("stats", "words"), [("resistance 5 armor 1", "Resistance 5 in all"), ("wounds 9", "no Strain limit")]
)
def test_what_is_assumed_of_a_sheet(stats, words):
    fight = exodus()
    assert words in text(public(fight, fight.do(GM, r.Add("Guard", stats, player=9))))


def test_a_bare_pool_names_the_condition_that_it_leaves_out():
    fight = exodus()
    fight.do(GM, r.AddCondition("Rana", "Disoriented"))
    assert "Disoriented (+1 bane) is left out" in text(public(fight, fight.do(RANA, r.Roll("3/1 hard"))))
