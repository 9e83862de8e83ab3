"""Going back: who may undo a step, and working a roll out again with a forgotten die."""

from msgspec import Struct
from msgspec.structs import replace

from bot.rules.encounter.state import Encounter
from bot.rules.engine import Outcome, resolve
from bot.rules.errors import Refusal
from bot.rules.events import Did, Event, Injured, Rolled, Ruled, TurnEnded
from bot.rules.game import Game
from bot.rules.requests import Spend, decode_request
from bot.rules.scene import Actor, Context, Tape, Waiver
from bot.rules.words import tidy


class Replay(Struct, omit_defaults=True):
    """All that a step needs to be resolved again with the same dice and the same ids."""

    request: str
    actor: Actor
    step: int
    last_roll: int
    tape: Tape
    waiver: Waiver | None = None
    base: int | None = None
    """The depth of the state that it changed, if it changed one."""
    ended: list[int] = []
    """Whose turns it ended. Played again, it must end nobody else's."""
    then: "list[Replay]" = []


def turns_ended(events: list[Event]) -> list[int]:
    return [event.who.id for event in events if isinstance(event, TurnEnded) and event.who]


def require_undo_right(state: Encounter, actor: Actor, author: int, events: list[Event], undone_by: int | None) -> None:
    if actor.id in state.gms:
        return
    if undone_by not in (None, actor.id):
        raise Refusal("Only the GM can redo a step that you did not just undo yourself.")
    if author != actor.id:
        raise Refusal("That step was someone else's, so only the GM can take it back or redo it.")
    if any(isinstance(event, Rolled | Injured) for event in events):
        raise Refusal("That step rolled dice, so only the GM can take it back or redo it.")


def restored(current: Encounter, earlier: Encounter, now: float) -> Encounter:
    """The earlier state, with a turn clock that has not run out in the meantime."""
    if earlier.deadline and earlier.window == current.window and current.deadline:
        return replace(earlier, deadline=current.deadline, alarms=current.alarms)
    return replace(earlier, deadline=now + earlier.options.clock, alarms=0) if earlier.deadline else earlier


def amend(
    game: Game, base: Encounter | None, rolled: Replay, number: int, modifiers: str, context: Context
) -> tuple[Outcome, Replay]:
    """Resolves the roll again with more dice, then what followed it, leaving out its spends."""
    modifiers = tidy(modifiers)
    if not modifiers:
        raise Refusal("Say which dice to add.", "/amend modifiers:+1 boon")
    extras = rolled.tape.extras | {number: f"{rolled.tape.extras.get(number, '')}, {modifiers}".strip(", ")}
    outcome = _again(game, base, replace(rolled, tape=Tape(rolled.tape.draws, extras)), context)
    state = outcome.state
    kept: list[Replay] = []
    events = [Ruled(context.actor.id, context.actor.name, f"amends roll #{number}", modifiers), *outcome.events]
    for later in rolled.then:
        request = decode_request(later.request)
        if isinstance(request, Spend) and request.roll > rolled.last_roll:
            events.append(Did(f"A spend on roll #{request.roll} is taken back."))
            continue
        try:
            after: Outcome | None = _again(game, state, later, context)
        except Refusal:
            after = None
        if after and set(turns_ended(after.events)) <= set(later.ended):
            state, kept = after.state, [*kept, later]
            events += after.events
        else:
            events.append(Did(f"A later step by {later.actor.name} no longer fits, and is taken back."))
    for roll in state.rolls if state else ():
        if roll.step == rolled.step:
            roll.step = context.step
    return replace(outcome, state=state, events=events), replace(rolled, tape=outcome.tape, then=kept)


def _again(game: Game, state: Encounter | None, replay: Replay, context: Context) -> Outcome:
    original = replace(
        context,
        actor=replay.actor,
        step=replay.step,
        last_roll=replay.last_roll,
        waiver=replay.waiver,
        retake=replay.tape,
    )
    return resolve(game, state, decode_request(replay.request), original)
