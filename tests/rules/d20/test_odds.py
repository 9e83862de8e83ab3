import pytest

from bot.rules.dice.numeric_odds import NumericOdds
from bot.rules.engine.odds import attack_odds, rehearsed_roll
from bot.rules.model import requests as r
from tests.support.fight import GM, RANA, Fight


@pytest.fixture
def fight():
    fight = Fight("d20")
    rana = r.Add("Rana", "dexterity +3 stealth +5", "Gun blaster damage 1d4", player=RANA.id, result="18")
    fight.do(GM, r.Begin(), rana, r.Add("Thug", "ac 13 hp 30", result="7"), r.Start(), r.Adjust("Thug", hp=26))
    return fight


def odds(fight, actor, modifiers=""):
    request = r.Attack(target="Thug", modifiers=modifiers)
    return attack_odds(fight.rehearsal(actor, request), request)[1]


def test_a_player_gets_no_chance_to_hit_an_unknown_armour_class(fight):
    assert odds(fight, RANA).hit is None


def test_attack_odds_count_a_natural_20_twice(fight):
    # 10 to 19 hit for 2.5 and a 20 for 5; 4 damage takes one face of a d4, or 13 of 16 pairs.
    found = odds(fight, GM)
    expected = (11 / 20, 10 / 20 * 2.5 + 1 / 20 * 5, 1 / 20, 10 / 20 * 1 / 4 + 1 / 20 * 13 / 16)
    assert (found.hit, found.damage, found.critical, found.drop) == pytest.approx(expected)


def test_with_advantage_both_dice_must_miss(fight):
    assert odds(fight, GM, "adv").hit == pytest.approx(1 - (9 / 20) ** 2)


def test_a_skills_odds_use_the_sheet(fight):
    rolled = rehearsed_roll(fight.rehearsal(RANA, r.Roll("stealth")), "stealth")
    assert NumericOdds().spread(rolled.result.tree).mean == 15.5
