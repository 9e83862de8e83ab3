import pytest

from bot.render.card import card
from bot.rules.model import requests as r
from tests.support.fight import GM, RANA, exodus

SHOOT = r.Attack(target="Raider 1")


def labels(fight):
    return {button.label for button in card(fight.game, fight.state).buttons}


def text(fight):
    return card(fight.game, fight.state).embeds[0].description


def test_each_legal_deed_has_a_button():
    fight = exodus(weapon="Pistol damage 5 range medium limited ammo 1; Knife damage +1")
    fight.do(RANA, r.Claim())
    assert {"Attack", "Move", "Aim", "Take cover", "Drop prone", "Change weapon", "Hide", "Aid an ally"} < labels(fight)
    fight.do(RANA, r.AddCondition("Rana", "Prone"), SHOOT)
    assert {"Stand", "Reload", "Move"} < labels(fight)


def test_buttons_name_the_last_target_and_the_boons_that_would_lapse():
    fight = exodus()
    fight.do(GM, r.Attack("Rana", target="Raider 1", result="2 boons", end=True))
    fight.next_round()
    assert "Spend 2 Boons · #5" in labels(fight)
    fight.do(RANA, r.Claim())
    assert "Attack Raider 1 & end" in labels(fight)


@pytest.mark.parametrize("light", [False, True])
def test_maneuvers_are_counted_unless_it_is_an_initiative_list(light):
    fight = exodus(light=light)
    fight.do(RANA, r.Act(do="aim"))
    assert ("Maneuver" in text(fight)) is not light


def test_it_says_when_a_side_is_down():
    fight = exodus()
    fight.do(GM, r.Adjust("Raider 1", wounds=8), r.Adjust("Raider 2", wounds=8))
    assert "Every adversary is down" in text(fight) and "End encounter" in labels(fight)
