import pytest

from bot.render import card, refusals, sheets, tracker
from bot.render.message import Message
from bot.rules.model import requests as r
from tests.support.d20 import SHOOT, d20, engaged
from tests.support.fight import GM, KAEL, RANA, Fight
from tests.support.shown import public, text

READY, BONUS, REACT = (r.Act(do=do, detail="at the door") for do in ("ready", "bonus", "reaction"))


@pytest.mark.parametrize(
    ("asked", "faces", "phrases"),
    [
        (r.Act(do="ability", detail="strength", difficulty="12"), [11], ["d20 (11) + 1 Strength = 12 against 12"]),
        (r.Act(do="skill", detail="stealth"), [11], ["d20 (11) + 5 Stealth = 16"]),
        (r.Check("stealth", "15"), [10], ["SUCCESS · 15"]),
        (r.Check("stealth", "15"), [9], ["FAILURE · 14"]),
        (r.Roll("brawn adv +2"), [3, 1], ["(3, ~~1~~) + 1 Strength + 2 = 6"]),
        (r.Attack(target="Thug 1", modifiers="dis"), [4, 17], ["d20 (4, ~~17~~)"]),
        (r.Attack(target="Thug 1", modifiers="adv dis"), [4], ["d20 (4)"]),
        (SHOOT, [9], ["MISS"]),
        (SHOOT, [10], ["HIT · 6 hit points", "d20 (10) + 3 Dexterity = 13 against AC 13"]),
        (SHOOT, [20], ["HIT · NATURAL 20"]),
        (SHOOT, [1, 6], ["MISS · NATURAL 1", "d20 (6) + 3 Dexterity"]),
        (r.Act(do="device", detail="the distress beacon"), [], ["uses a device: the distress beacon"]),
        (r.Act(do="dash"), [], ["dashes"]),
        (r.Act(do="help"), [], ["helps Kael"]),
        (READY, [], ["readies an action"]),
        (r.Move(away="Thug 1"), [], ["now 22.5 m"]),
        (r.Adjust("Rana", hp=99), [], ["Rana is down"]),
    ],
)
def test_what_a_step_says(asked, faces, phrases):
    fight = d20()
    fight.dice.load(d20=faces, d10=[6])
    said = text(public(fight, fight.do(RANA, asked)))
    assert [phrase for phrase in phrases if phrase not in said] == [], said


def test_each_source_of_advantage_is_named():
    fight = engaged(thug="Pistol blaster damage 1d6")
    fight.do(RANA, r.Act(do="help"), r.EndTurn())
    fight.dice.load(d20=[3, 11])
    said = text(public(fight, fight.do(KAEL, SHOOT)))
    assert "d20 (~~3~~, 11) + 2 Strength = 13" in said
    assert "Advantage (from Rana)" in said and "Advantage (melee against a blaster)" in said


def test_entered_dice_say_so():
    fight = Fight()
    said = text(public(fight, fight.do(RANA, r.Roll("d20+5", result="17"))))
    assert "= 22" in said and "Entered" in said


@pytest.mark.parametrize(
    ("before", "actor", "asked", "words"),
    [
        (BONUS, KAEL, BONUS, "It is Rana's turn"),
        (BONUS, RANA, BONUS, "already used their Bonus Action"),
        (SHOOT, RANA, SHOOT, "already used their Action"),
        (REACT, RANA, REACT, "already used their reaction"),
        (r.Move(away="Thug 1"), RANA, r.Move(away="Thug 1", range="23.5"), "0 m left"),
        (r.EndTurn(), KAEL, SHOOT, "melee reaches 2 m.\n[Close in and attack]\n[Ask the GM]"),
    ],
)
def test_what_an_objection_says(before, actor, asked, words):
    fight = d20()
    fight.do(RANA, before)
    assert words in text(refusals.with_choices(fight.game.universe, fight.refused(actor, asked), 1, is_gm=False))


def test_the_tracker_shows_the_order_a_known_armour_class_and_a_readied_action():
    fight = d20()
    fight.dice.load(d20=[10])
    fight.do(RANA, SHOOT, r.EndTurn())
    fight.do(KAEL, READY)
    shown = text(tracker.tracker(fight.game, fight.state))
    assert "▸ Kael (15) › Thug 1 (7) › Thug 2 (7)" in shown
    assert "Thug 1 hurt · AC 13" in shown and "readied: at the door" in shown


def test_the_labels_on_the_card():
    fight = d20()
    fight.do(GM, r.AddCondition("Rana", "Prone"))
    labels = {button.label for button in card.card(fight.game, fight.state).buttons}
    assert {"Dash", "Help", "Use a skill", "Bonus Action…", "Stand"} < labels


def test_a_sheet_says_which_kind_each_weapon_is():
    fight = d20(weapon="Pistol ranged damage 1d6; Sword 1d8+1")
    shown = text(Message(embeds=[sheets.sheet_embed(fight.game, fight["Rana"].sheet, fight["Rana"].harm)]))
    assert "Pistol damage 1d6 blaster" in shown and "Sword damage 1d8+1 melee" in shown
