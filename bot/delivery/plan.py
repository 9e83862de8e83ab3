"""Which messages answer a step, decided without Discord. `sender.py` carries the plan out."""

from enum import Enum, auto

from msgspec import Struct

from bot.play.service import Applied
from bot.rules.encounter import order
from bot.rules.encounter.projection import TABLE, is_discreet, project
from bot.rules.encounter.transfer import Resume
from bot.rules.engine.resolver import TURN_LOG
from bot.rules.model import requests as r
from bot.rules.model.events import Alarm, Event, Nudged, Rolled, Said, Triggered

# A public reply would show the options and files that these commands were given.
_PRIVATE_REQUESTS = (r.Add, r.Edit, r.Reorder, Resume)
NEEDS_OWN_MESSAGE = (Rolled, Said, Alarm, Nudged, Triggered)


class Source(Struct, frozen=True, kw_only=True):
    """The message whose button, menu or form made the request. A slash command has none."""

    message_id: int
    private: bool = False
    answers_prompt: bool = False
    finished_card: bool = False
    """Whether it is the card of a turn that has ended, and is waiting to be closed."""
    roll_message_id: int | None = None
    """The message of the roll that `spent_roll` names: 0 if not yet sent, None if there is nothing to show."""


class Content(Enum):
    TURN_CARD = auto()
    CLOSED_CARD = auto()
    PRIVATE_CARD = auto()
    SPENT_ROLL = auto()
    """The roll with its spends so far."""
    CONFIRMATION = auto()
    WITHOUT_BUTTONS = auto()


class SendPrivately(Struct, frozen=True):
    """The step as its author may see it. The outbox then posts whatever of it is public."""

    with_roll: bool = False
    """Show the roll that it spends too: a secret roll has no public message to offer what is left."""


class SendStep(Struct, frozen=True):
    undo_button: bool = False


class SendTracker(Struct, frozen=True):
    pass


class SendTurnCard(Struct, frozen=True):
    pass


class EditSource(Struct, frozen=True):
    content: Content


class EditMessage(Struct, frozen=True):
    message_id: int
    content: Content
    otherwise: SendStep
    """What to do if the message can no longer be edited."""


Action = SendPrivately | SendStep | SendTracker | SendTurnCard | EditSource | EditMessage


def plan(applied: Applied, source: Source | None) -> list[Action]:
    """The sends and edits that answer the interaction, in order."""
    request, public = applied.request, project(applied.step.events, TABLE)
    if _is_private(applied, public):
        reply = SendPrivately(with_roll=isinstance(request, r.Spend))
        public_prompt = source and source.answers_prompt and not source.private
        return [EditSource(Content.WITHOUT_BUTTONS), reply] if public_prompt else [reply]
    opened = _opened_a_turn(applied)
    on_card = _fits_on_card(applied, public, source, opened)
    actions: list[Action]
    if source and (existing := _existing_message(applied, source, on_card and not opened)):
        message_id, content = existing
        if message_id == source.message_id:
            actions = [EditSource(content)]
        else:
            step = _send_step(applied)
            actions = _tidy_source(applied, source, outdated=True)
            actions.append(EditMessage(message_id, content, step) if message_id else step)
    else:
        actions = _tidy_source(applied, source, outdated=False) if source else []
        if isinstance(request, r.Begin) and applied.fight:
            actions.append(SendTracker())
        elif not (on_card and opened):
            actions.append(_send_step(applied))
    return [*actions, SendTurnCard()] if opened else actions


def spent_roll(applied: Applied) -> int:
    """For a public spend of a roll made this turn, the roll's step: a tap shows the spend in that step's message."""
    step, after = applied.step, applied.after
    if not (isinstance(applied.request, r.Spend) and applied.fight and after and step.about >= after.window_step):
        return 0
    return 0 if _is_private(applied, project(step.events, TABLE)) else step.about


def _is_private(applied: Applied, public: list[Event]) -> bool:
    secret = applied.discreet or any(map(is_discreet, applied.step.events))
    return secret or not public or isinstance(applied.request, _PRIVATE_REQUESTS)


def _opened_a_turn(applied: Applied) -> bool:
    before, after = applied.before, applied.after
    return bool(applied.fight and after and after.window not in (0, before.window if before else 0))


def _fits_on_card(applied: Applied, public: list[Event], source: Source | None, opened: bool) -> bool:
    """Whether the turn card can tell the whole step, so that it needs no message of its own."""
    request = applied.request
    if not (applied.fight and applied.after and applied.after.window):
        return False
    if len(public) > TURN_LOG or any(isinstance(event, NEEDS_OWN_MESSAGE) for event in public):
        return False
    if not opened:
        return bool(source) and isinstance(request, r.TurnRequest)
    if isinstance(request, r.Undo | r.Amend | r.Spend):
        return False
    return not source or isinstance(request, r.TurnRequest | r.Start)


def _existing_message(applied: Applied, source: Source, on_current_card: bool) -> tuple[int, Content] | None:
    """The message that can show a tapped step by being edited, and what it then holds."""
    fight, after = applied.fight, applied.after
    if on_current_card and fight and after and fight.record.message_ids.window == after.window:
        return fight.record.message_ids.card, Content.TURN_CARD
    return None if source.roll_message_id is None else (source.roll_message_id, Content.SPENT_ROLL)


def _send_step(applied: Applied) -> SendStep:
    ended_the_fight = bool(applied.fight and applied.fight.ended)
    return SendStep(undo_button=ended_the_fight and not isinstance(applied.request, r.Undo))


def _tidy_source(applied: Applied, source: Source, outdated: bool) -> list[Action]:
    """What becomes of a tapped message that doesn't show the step. It is outdated if another one is edited instead."""
    if source.finished_card:
        return [EditSource(Content.CLOSED_CARD)]
    if source.private:
        return [EditSource(Content.PRIVATE_CARD if _turn_goes_on_privately(applied, source) else Content.CONFIRMATION)]
    if applied.fight and source.message_id == applied.fight.record.message_ids.card:
        return []
    # An answered request to the GM, or a roll whose turn is over, has no more use for its buttons.
    if outdated or source.answers_prompt or isinstance(applied.request, r.EndTurn | r.Overdue):
        return [EditSource(Content.WITHOUT_BUTTONS)]
    return []


def _turn_goes_on_privately(applied: Applied, source: Source) -> bool:
    """Whether a turn is being played from a private message, as from /recap or by a GM who acts for a player."""
    before, after, user = applied.before, applied.after, applied.step.user_id
    if not (applied.fight and before and after and before.window == after.window != 0):
        return False
    if not isinstance(applied.request, r.TurnRequest | r.Spend):
        return False
    if user in after.gms and order.is_overdue(after):
        return True
    return not source.answers_prompt and user in order.awaited_users(after)
