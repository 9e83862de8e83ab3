"""What is said of a turn's steps, and of those that the rules refuse."""

import pytest

from bot.render.card import card
from bot.render.games import view_of
from bot.render.phrases import words
from bot.render.refusals import in_words
from bot.render.report import report
from bot.rules.model import requests as r
from tests.support.fight import GM, KAEL, PISTOL, RANA, Fight, exodus
from tests.support.shown import text

SHOOT, AIM, NEXT = r.Attack(target="Raider 1"), r.Act(do="aim"), r.EndTurn()
EVERYONE = ("Kael", "Raider 1", "Raider 2", "Rana")


def told(fight, events):
    return text(report(fight.game.universe, events, {}))


@pytest.mark.parametrize(
    ("requests", "said"),
    [
        ([r.Claim("Rana"), SHOOT], "GM acts for Rana"),
        ([r.Claim("Rana"), AIM, AIM, SHOOT], "2 Boon (aim)"),
        ([r.Act("Kael", do="aid"), NEXT, NEXT, r.Act("Rana", do="check", detail="Stealth")], "1 Boon (from Kael)"),
        ([r.Act("Rana", do="cover", detail="heavy"), NEXT, r.Attack(target="Rana")], "2 Bane (heavy cover)"),
        ([r.Attack("Rana", target="Raider 1", weapon="Rifle")], "Rana readies Rifle"),
        ([r.Move("Rana", away="Raider 1")], "Rana moves away from Raider 1 · Medium"),
        ([r.Move("Rana", toward="Raider 1", terrain=1)], "2 Maneuvers"),
        ([r.Add("Dan", "willpower 2 readiness 4", surprised=True)], "Willpower 2, Readiness 4"),
        (
            [r.Add("Grunt", "minion", result="2 success"), NEXT, r.Claim("Grunt"), AIM, AIM],
            "Strain as Wounds",
        ),
        ([r.Adjust("Rana", strain=1), r.Attack("Rana", target="Raider 1", result="1 boon"), NEXT], "unspent Boons"),
        ([r.Attack("Rana", target="Raider 1", modifiers="simple")], "no roll is needed"),
        ([r.Attack("Rana", target="Raider 1", range="medium", modifiers="-1 trial")], "remove 1 Trial"),
        ([r.Add("Dan")], "assumed to have 2 in Might"),
        ([r.Edit("Raider 1", name="Chief"), r.Adjust("Chief", wounds=8)], "Chief is incapacitated"),
        ([r.Adjust(name, wounds=20) for name in EVERYONE], "waits for the GM"),
        (
            [r.Attack("Rana", target="Raider 1"), r.AddCondition("Rana", "Bleeding", amount=2), r.End(sure=True)],
            "with Bleeding (2 a turn) and 1 shot fired from Pistol",
        ),
        ([r.AddCondition("Rana", "Prone"), r.End(sure=True)], "Rana is no longer Prone"),
    ],
)
def test_a_step_says_what_happened_and_why(requests, said):
    fight = exodus(weapon=f"{PISTOL} limited ammo 3; Rifle damage 7 range long")
    assert said in told(fight, fight.do(GM, *requests))


def test_a_d20_step_says_what_happened():
    fight = Fight("d20")
    fight.do(GM, r.Begin(), r.Add("Rana", "speed 30 hp 20", "Gun blaster damage 1d8+1", player=RANA.id, result="18"))
    fight.do(GM, r.Add("Thug", "hp 30", "Club melee damage 1d6", count=2, result="7"), r.Start())
    fight.do(GM, r.Edit("Thug 2", range="20", to="Rana"))
    run = told(fight, fight.do(RANA, r.Move(toward="Thug 2")))
    assert "18 m moved" in run and "Thug 1 may make an Attack of Opportunity" in run
    assert "Opportunity" in " ".join(button.label for button in card(fight.game, fight.state).buttons)
    assert "Advantage" in told(fight, fight.do(GM, r.Act(do="opportunity")))
    fight.do(RANA, r.Act(do="ready", detail="shoot"), NEXT)
    assert "takes the readied action" in told(fight, fight.do(RANA, r.Attack(target="Thug 2")))


@pytest.mark.parametrize(
    ("before", "actor", "asked", "said"),
    [
        ([r.Claim("Rana"), AIM, AIM], RANA, AIM, "Rana can't take more than two Maneuvers"),
        ([r.Claim("Rana"), SHOOT], RANA, SHOOT, "Rana has already used their Action"),
        ([r.Claim("Rana"), r.Adjust("Rana", strain=8), AIM], RANA, AIM, "2 Strain would incapacitate Rana"),
        ([r.Claim("Rana")], KAEL, r.Claim(), "It is Rana's turn"),
        ([r.EndTurn("Kael"), NEXT], KAEL, r.Claim(), "Kael has already had a turn"),
        ([NEXT, r.Add("Dan", result="5 success")], GM, r.Claim("Dan"), "first acts next round"),
        ([], RANA, r.Join("Other"), "You already play Rana"),
        ([r.Configure(surprised="players")], RANA, r.Join("Other", surprised=False), "players are surprised"),
        ([r.AddCondition("Kael", "Burning")], RANA, r.Act(do="extinguish", target="Kael"), "Rana or an Engaged ally"),
        ([r.Configure(terrain=1)], RANA, r.Move(toward="Raider 1", terrain=0), "terrain to add 1"),
        ([], GM, r.Attack("Raider 1", target="Rana"), "The open slot is the players'"),
        ([r.Edit("Rana", range="long", to="Raider 1")], RANA, SHOOT, "Raider 1 is at Long, and Pistol works at"),
        (
            [r.Edit("Rana", range="medium", to="Raider 1")],
            RANA,
            r.Attack(target="Raider 1", range="short"),
            "an easier range needs the GM",
        ),
        ([], RANA, r.Act(do="hide", modifiers="simple"), "needs the GM"),
        ([], RANA, r.Act(do="hide", difficulty="simple"), "unless the GM says otherwise"),
        (
            [r.Check("might", who="Kael", result="2 boons")],
            KAEL,
            r.Spend("condition", target="Raider 1", detail="Staggered"),
            "cost no Action",
        ),
        (
            [r.Attack("Rana", target="Raider 1", result="9 success 1 boon")],
            RANA,
            r.Spend("setup"),
            "out of the fight",
        ),
    ],
)
def test_a_refusal_says_which_rule_is_in_the_way(before, actor, asked, said):
    fight = exodus()
    for request in before:
        fight.do(GM, request)
    assert said in in_words(fight.game.universe, fight.refused(actor, asked)).message


def test_a_spend_under_a_roll_shows_its_price():
    fight = exodus()
    roll = fight.do(GM, r.Attack("Rana", target="Raider 1", result="1 success 5 boons", end=True)).roll
    choices, footer = view_of(fight.game.universe).under_rolls(fight.game, fight.state, fight.step, {roll.number})
    assert "Critical Injury · 3" in [words(fight.game.universe, choice.label) for choice in choices]
    assert footer == "To spend: 5 Boons"


def test_each_roll_of_a_group_has_a_button_with_its_symbols():
    fight = exodus()
    fight.dice.load(ability=["BB", "", "B", ""])
    fight.do(GM, r.Reorder(4, 3), NEXT, r.Attack("all", target="Kael"))
    choices, _ = view_of(fight.game.universe).under_rolls(fight.game, fight.state, fight.step, {5, 6})
    assert [words(fight.game.universe, choice.label) for choice in choices] == ["#5: 2 Boons", "#6: 1 Boon"]
