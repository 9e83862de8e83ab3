"""Which words belong to the d20 game, and which of its lines are ambiguous."""

import pytest

from bot.rules.model import requests as r
from bot.rules.model.sheet import Weapon
from tests.support.d20 import DAN, d20
from tests.support.fight import GM, RANA, exodus


def test_the_card_offers_only_this_games_actions():
    offered = {request.do for request in d20().offered if isinstance(request, r.Act)}
    assert {"dash", "help", "skill", "bonus"} < offered and "aim" not in offered


@pytest.mark.parametrize(
    ("actor", "asked"),
    [
        (RANA, r.Act(do="aim")),
        (RANA, r.Spend("critical")),
        (GM, r.Adjust("Rana", wounds=1)),
        (RANA, r.Attack(target="Thug 1", range="short")),
        (RANA, r.Attack(target="Thug 1", modifiers="+1 boon")),
        (RANA, r.Check("stealth", "hard")),
        (GM, r.Add("X", "might 2")),
        (DAN, r.Join(surprised=True)),
        (GM, r.AddInjury("Rana")),
        (GM, r.Add("X", weapon="Y damage 4 crit 3")),
        (RANA, r.Check("ranged")),
        (GM, r.Attack(target="Thug 1", result="2 success")),
    ],
)
def test_what_belongs_to_exodus_is_refused_by_name(actor, asked):
    assert "belongs to Exodus NDS" in d20().refused(actor, asked).message


@pytest.mark.parametrize(
    ("actor", "asked"),
    [
        (RANA, r.Act(do="dash")),
        (GM, r.Adjust("Rana", hp=1)),
        (RANA, r.Attack(target="Raider 1", range="10")),
        (RANA, r.Attack(target="Raider 1", modifiers="adv")),
        (RANA, r.Check("stealth", "15")),
        (GM, r.Add("X", "hp 7")),
        (GM, r.Attack("Rana", target="Raider 1", result="17")),
    ],
)
def test_exodus_refuses_what_belongs_to_the_d20_game_by_name(actor, asked):
    assert "belongs to the d20 game" in exodus().refused(actor, asked).message


def test_symbol_dice_can_still_be_rolled():
    assert d20().do(RANA, r.Roll("yyp")).pool == {"mastery": 2, "trial": 1}


def test_ranged_means_blaster_and_bare_dice_are_a_melee_weapons_damage():
    fight = d20(weapon="Pistol ranged damage 1d6; Sword 1d8+1")
    assert fight["Rana"].sheet.weapons == [Weapon("Pistol", "1d6"), Weapon("Sword", "1d8+1", melee=True)]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ({"weapon": "Laser Rifle damage 1d10"}, "blaster or a melee weapon"),
        ({"stats": "DEX 16"}, "modifier, not a score"),
        ({"stats": "hp 5/20"}, "two numbers"),
    ],
)
def test_what_is_ambiguous_in_a_line_is_asked_about(typed, words):
    assert words in d20().refused(GM, r.Add("X", **typed)).message
