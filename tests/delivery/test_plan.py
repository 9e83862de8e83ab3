"""Which sends and edits answer a step. Nothing here needs Discord, real or simulated."""

import pytest

from bot.delivery.plan import (
    Content,
    EditMessage,
    EditSource,
    SendPrivately,
    SendStep,
    SendTracker,
    SendTurnCard,
    Source,
    plan,
    spent_roll,
)
from bot.play.channels import Fight
from bot.play.service import Applied
from bot.play.universes import built_in
from bot.rules.encounter import order
from bot.rules.encounter.transfer import Resume
from bot.rules.engine.resolver import TURN_LOG
from bot.rules.model import requests as r
from bot.rules.model.events import Rolled, RoundBegan, Said, Totals
from bot.rules.model.state import IDS_PER_STEP, Encounter, Options
from bot.store.encounters import MessageIds, Record
from bot.store.steps import Step

GM, PLAYER, BYSTANDER = 1, 2, 3
CARD, ROLL, OTHER = 100, 200, 300
TURN_BEGAN_AT = 40
TURN = TURN_BEGAN_AT * IDS_PER_STEP + 1
SHORT = [RoundBegan(2)]
ROLLED = [Rolled(1, PLAYER, Totals([]))]
SPEND = r.Spend("advantage")
NO_BUTTONS = EditSource(Content.WITHOUT_BUTTONS)


def encounter(window):
    return Encounter(1, "Ambush", [GM], Options(), 0, window=window)


def applied(request, events=SHORT, *, turn=TURN, card_turn=TURN, ended=False, user=PLAYER, about=0, **fields):
    """A step that changed a fight which was in turn TURN, and is now in `turn`."""
    ruleset = built_in()["exodus"]
    record = Record(1, 1, 1, ruleset.digest, message_ids=MessageIds(card=CARD, window=card_turn))
    fields = {
        "before": encounter(TURN),
        "after": encounter(turn),
        "fight": Fight(record, ruleset, ended, turn),
    } | fields
    step = Step(50, 1, 1, 1, user, at=0, events=events, last_roll=0, about=about)
    return Applied(step, request, ruleset.game, **fields)


def tap(message_id, **facts):
    return Source(message_id=message_id, **facts)


@pytest.fixture(autouse=True)
def the_player_is_awaited(monkeypatch):
    monkeypatch.setattr(order, "awaited_users", lambda state: [PLAYER])


def test_a_roll_outside_a_fight_is_one_message():
    assert plan(applied(r.Roll("d6"), ROLLED, before=None, after=None, fight=None), None) == [SendStep()]


@pytest.mark.parametrize(
    "step",
    [
        applied(r.Move(), discreet=True),
        applied(r.Roll("d6"), [Rolled(1, PLAYER, Totals([]), secret="gm")]),
        applied(r.Claim(), []),
        applied(r.Add("Raider")),
        applied(r.Edit("Raider")),
        applied(r.Reorder("Raider", 1)),
        applied(Resume(state=encounter(0), original=None), turn=TURN + 1),
    ],
)
def test_what_could_give_away_a_secret_is_answered_privately(step):
    assert plan(step, None) == plan(step, tap(OTHER)) == [SendPrivately()]


def test_a_private_answer_takes_the_buttons_off_a_public_prompt():
    step = applied(r.Move(), discreet=True)
    assert plan(step, tap(OTHER, answers_prompt=True)) == [NO_BUTTONS, SendPrivately()]
    assert plan(step, tap(OTHER, answers_prompt=True, private=True)) == [SendPrivately()]


def test_a_secret_spend_is_shown_privately_with_its_roll():
    step = applied(SPEND, about=TURN_BEGAN_AT, discreet=True)
    assert spent_roll(step) == 0 and plan(step, tap(OTHER)) == [SendPrivately(with_roll=True)]


def test_beginning_is_answered_with_the_tracker():
    assert plan(applied(r.Begin(), turn=0, before=None), None) == [SendTracker()]


@pytest.mark.parametrize(("request_", "undo_button"), [(r.End(), True), (r.Undo(redo=True), False)])
def test_ending_offers_undo_unless_by_redo(request_, undo_button):
    assert plan(applied(request_, turn=0, ended=True), None) == [SendStep(undo_button)]


def test_a_typed_command_within_a_turn_gets_its_own_message():
    assert plan(applied(r.Move()), None) == [SendStep()]


def test_a_tap_on_the_card_edits_the_card():
    assert plan(applied(r.Move()), tap(CARD)) == [EditSource(Content.TURN_CARD)]


def test_a_tap_elsewhere_edits_the_card_or_else_sends_the_step():
    assert plan(applied(r.Move()), tap(OTHER)) == [NO_BUTTONS, EditMessage(CARD, Content.TURN_CARD, SendStep())]


@pytest.mark.parametrize(
    "step",
    [
        applied(r.Attack(), ROLLED),
        applied(r.Move(), [Said("Charge!")]),
        applied(r.Move(), SHORT * (TURN_LOG + 1)),
        applied(r.Configure()),
        applied(r.Move(), card_turn=0),
        applied(r.Move(), turn=0),
    ],
)
def test_a_tapped_step_that_the_card_cannot_show_gets_its_own_message(step):
    assert plan(step, tap(CARD)) == [SendStep()]


@pytest.mark.parametrize(
    ("request_", "events", "source", "first"),
    [
        (r.EndTurn(), SHORT, None, []),
        (r.Remove(), SHORT, None, []),
        (r.Start(), SHORT, tap(OTHER), []),
        (r.EndTurn(), SHORT, tap(CARD, finished_card=True), [EditSource(Content.CLOSED_CARD)]),
        (r.EndTurn(), SHORT, tap(ROLL), [NO_BUTTONS]),
        (r.Overdue("skip"), SHORT, tap(OTHER), [NO_BUTTONS, SendStep()]),
        (r.Remove(), SHORT, tap(OTHER), [SendStep()]),
        (r.Attack(), ROLLED, None, [SendStep()]),
        (r.Undo(), SHORT, None, [SendStep()]),
        (r.Amend("+1 boon"), SHORT, None, [SendStep()]),
        (SPEND, SHORT, None, [SendStep()]),
    ],
)
def test_a_new_turn_ends_the_reply_with_its_card(request_, events, source, first):
    assert plan(applied(request_, events, turn=TURN + 1), source) == [*first, SendTurnCard()]


def test_only_a_spend_of_this_turns_roll_goes_into_the_rolls_message():
    assert spent_roll(applied(SPEND, about=TURN_BEGAN_AT)) == TURN_BEGAN_AT
    assert spent_roll(applied(SPEND, about=TURN_BEGAN_AT - 1)) == 0
    assert spent_roll(applied(SPEND, about=TURN_BEGAN_AT, fight=None)) == 0
    assert spent_roll(applied(r.Check("stealth"), about=TURN_BEGAN_AT)) == 0


@pytest.mark.parametrize(
    ("source", "actions"),
    [
        (tap(ROLL, roll_message_id=ROLL), [EditSource(Content.SPENT_ROLL)]),
        (tap(CARD, roll_message_id=ROLL), [EditMessage(ROLL, Content.SPENT_ROLL, SendStep())]),
        (tap(OTHER, roll_message_id=ROLL), [NO_BUTTONS, EditMessage(ROLL, Content.SPENT_ROLL, SendStep())]),
        (tap(OTHER, roll_message_id=0), [NO_BUTTONS, SendStep()]),
        (tap(OTHER), [SendStep()]),
    ],
)
def test_a_tapped_spend_edits_its_roll_if_that_has_a_message(source, actions):
    assert plan(applied(SPEND, about=TURN_BEGAN_AT), source) == actions


def test_an_answered_public_prompt_loses_its_buttons():
    assert plan(applied(r.Attack(), ROLLED), tap(OTHER, answers_prompt=True)) == [NO_BUTTONS, SendStep()]


@pytest.mark.parametrize(
    ("step", "answers_prompt", "overdue", "content"),
    [
        (applied(r.Attack(), ROLLED), False, False, Content.PRIVATE_CARD),
        (applied(SPEND), False, False, Content.PRIVATE_CARD),
        (applied(r.Attack(), ROLLED, user=GM), True, True, Content.PRIVATE_CARD),
        (applied(r.Attack(), ROLLED, user=GM), False, False, Content.CONFIRMATION),
        (applied(r.Attack(), ROLLED, user=BYSTANDER), False, True, Content.CONFIRMATION),
        (applied(r.Attack(), ROLLED), True, False, Content.CONFIRMATION),
        (applied(r.Attack(), ROLLED, turn=TURN + 1), False, False, Content.CONFIRMATION),
        (applied(r.Attack(), ROLLED, fight=None), False, False, Content.CONFIRMATION),
        (applied(r.Configure()), False, False, Content.CONFIRMATION),
    ],
)
def test_a_private_message_keeps_the_turn_while_its_reader_plays_it(
    monkeypatch, step, answers_prompt, overdue, content
):
    monkeypatch.setattr(order, "is_overdue", lambda state: overdue)
    assert plan(step, tap(OTHER, private=True, answers_prompt=answers_prompt))[:2] == [EditSource(content), SendStep()]
