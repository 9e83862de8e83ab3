"""Who may ask for what. Rana is the player whose turn it is, and Dan is a stranger to the fight."""

import pytest

from bot.rules.encounter import legal_moves
from bot.rules.encounter.resolution import Actor
from bot.rules.errors import Refusal
from bot.rules.model import requests as r
from bot.rules.model.questions import Blocked, Objection, Question, TextWanted, TurnWanted
from tests.support.d20 import DAN, EVE
from tests.support.fight import GM, KAEL, RANA, Fight, exodus
from tests.support.party import ring

ADMIN = Actor(6, "Admin", manages_server=True)
ANYONE, OWNER = [DAN, KAEL, RANA, GM, ADMIN], [RANA, GM]
NOT_THEIRS = ("Only the", "not your character", "no character in", "Manage Server", "nothing to spend")


def permitted(fight, request):
    """Those for whom it is done, or who are only asked for details."""
    found, state = [], fight.state
    for actor in ANYONE:
        fight.state = state
        try:
            fight.do(actor, request)
        except Question, TextWanted, TurnWanted:
            pass
        except (Blocked, Objection) as refusal:
            # A shared button means the tapper's own character, who may not be the one that is up.
            assert {reason.kind for reason in refusal.reasons} <= {"others_turn", "acted", "gm_slot", "entered_dice"}
            continue
        except Refusal as refusal:
            assert any(phrase in refusal.message for phrase in NOT_THEIRS), refusal.message
            continue
        found.append(actor)
    fight.state = state
    return found


def rana_is_acting():
    fight = exodus()
    fight.do(RANA, r.Claim(), r.AddCondition("Rana", "Wet"), r.Away(order="Hold"), r.AddInjury("Rana"))
    return fight


def rana_has_attacked():
    fight = exodus()
    fight.dice.load(mastery=["BB"], ability=["BB"])
    fight.do(RANA, r.Attack(target="Raider 1"))
    return fight


@pytest.mark.parametrize(
    "asked",
    [
        r.EndTurn("Rana"),
        r.Attack("Rana", target="Raider 1"),
        r.Move("Rana", toward="Raider 1"),
        r.Act("Rana", do="aim"),
        r.Check("might", who="Rana"),
        r.Adjust("Rana", wounds=1),
        r.Adjust("Rana", heal=True, wounds=1),
        r.AddInjury("Rana"),
        r.RemoveInjury("Rana"),
        r.AddCondition("Rana", "Prone"),
        r.RemoveCondition("Rana", "Wet"),
        r.Away("Rana", lend_to=EVE.id),
        r.Away("Rana", order="Run"),
        r.Away("Rana"),
    ],
)
def test_a_character_answers_to_their_player_and_the_gm(asked):
    assert permitted(rana_is_acting(), asked) == OWNER


@pytest.mark.parametrize("asked", [r.Claim("Rana"), r.Reserve("Rana")])
def test_so_does_their_choice_of_slot(asked):
    assert permitted(exodus(), asked) == OWNER


def test_so_do_their_boons():
    assert permitted(rana_has_attacked(), r.Spend("position")) == OWNER


@pytest.mark.parametrize(
    "asked",
    [
        r.Add("X"),
        r.Remove("Rana"),
        r.End(),
        r.Reveal(),
        r.Edit("Rana", "might 5"),
        r.Reorder(2, 3),
        r.Configure(light=True),
        r.NameGm(EVE.id, "Eve"),
        r.EndTurn(rest=True),
        r.CallForCheck("stealth"),
        r.Adjust("Raider 1", wounds=1),
        r.Roll("yyp", result="1 success"),
    ],
)
def test_what_is_for_the_gm_alone(asked):
    assert permitted(rana_is_acting(), asked) == [GM]


def test_only_the_gm_starts_the_fight():
    fight = Fight()
    fight.do(GM, r.Begin(), r.Add("Rana", player=RANA.id))
    assert permitted(fight, r.Start()) == [GM]


def test_only_the_gm_plays_an_adversary():
    fight = exodus()
    fight.do(RANA, r.EndTurn())
    assert permitted(fight, r.Attack("Raider 1", target="Rana")) == [GM]


def test_anyone_rolls_and_joins_and_only_a_manager_takes_over():
    assert permitted(exodus(), r.Roll("d6")) == ANYONE
    fight = Fight()
    assert permitted(fight, r.Begin()) == ANYONE
    fight.do(GM, r.Begin())
    assert permitted(fight, r.Join("New")) == ANYONE
    assert permitted(fight, r.TakeOver()) == [ADMIN]
    assert "already a GM" in fight.refused(Actor(GM.id, "GM", manages_server=True), r.TakeOver()).message


@pytest.mark.parametrize(
    ("steps", "labels", "expected"),
    [
        ([], ["move", "Take cover", "Quick Action…", "end_turn"], OWNER),
        ([r.EndTurn()], ["Raider 1", "attack_and_end", "skip"], [GM]),
        ([r.EndTurn(), r.Reorder(4, 3)], ["all_attack", "skip_rest"], [GM]),
        ([r.EndTurn(), r.EndTurn()], ["Kael", "attack", "Aim", "skip"], [KAEL, GM]),
    ],
)
def test_who_may_tap_the_turn_cards_buttons(steps, labels, expected):
    fight = rana_has_attacked()
    if steps:
        fight.do(GM, *steps)
    choices = legal_moves.turn_choices(fight.game, fight.state)
    card = {getattr(choice.label, "kind", choice.label): choice.request for choice in choices}
    assert {label: permitted(fight, card[label]) for label in labels} == dict.fromkeys(labels, expected)


@pytest.mark.parametrize("do", ["skip", "act", "wait"])
def test_only_the_gm_decides_about_a_turn_whose_time_is_up(do):
    fight = exodus(clock="1h")
    ring(fight)
    ring(fight)
    assert permitted(fight, r.Overdue(do)) == [GM]
