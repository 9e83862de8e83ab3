"""Going back: who may undo a step, and working a roll out again with a forgotten die."""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from bot.rules.dice.source import FirstFaces
from bot.rules.encounter import harm_writeback, projection
from bot.rules.encounter.game import Game
from bot.rules.encounter.resolution import Actor, Context, Tape, Waiver
from bot.rules.engine.resolver import Outcome, resolve
from bot.rules.errors import Refusal
from bot.rules.model.events import Alarm, Amended, Did, Event, Harmed, Injured, Rolled, TurnEnded, Undone
from bot.rules.model.outcomes import StepLost
from bot.rules.model.requests import Spend, decode_request
from bot.rules.model.state import Encounter
from bot.rules.narrative.state import open_rolls_of
from bot.rules.words import tidy

SOMEONE_ELSES = "That step was someone else's, so only the GM can take it back or redo it."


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
    """Whose turns it ended. Played again, it must end nobody else's but a lurker's."""
    then: list[Replay] = []
    """For an amendment: the later steps that it played again."""
    told_by: int = 0
    """The step whose events tell it now, which is an amendment if one has changed it."""


class Correction(Struct):
    number: int
    modifiers: str
    by_gm: bool
    revealed: Collection[int] = ()
    """The secret rolls that have been shown to the table, and stay shown."""


class Amendment(Struct):
    state: Encounter | None
    events: list[Event]
    replay: Replay
    last_roll: int
    replaces: list[int]


class _Retake(Struct):
    replay: Replay
    was: list[Event]
    now: list[Event] | None
    """None if it can no longer be played."""
    spends: int
    """The roll that it spends on, if any."""


def turns_ended(events: list[Event]) -> list[int]:
    return [event.who.id for event in events if isinstance(event, TurnEnded) and event.who]


def require_undo_right(state: Encounter, actor: Actor, author: int, events: list[Event]) -> None:
    if actor.id in state.gms:
        return
    if author != actor.id:
        raise Refusal(SOMEONE_ELSES)
    if any(isinstance(event, Rolled | Injured) for event in events):
        raise Refusal("That step rolled dice, so only the GM can take it back or redo it.")


def restored(current: Encounter, earlier: Encounter, now: float) -> Encounter:
    """The earlier state, with a turn clock that has not run out in the meantime."""
    if earlier.deadline and earlier.window == current.window and current.deadline:
        return replace(earlier, deadline=current.deadline, alarms=current.alarms)
    return replace(earlier, deadline=now + earlier.options.clock, alarms=0) if earlier.deadline else earlier


def amend(
    game: Game, base: Encounter | None, played: list[Replay], correction: Correction, context: Context
) -> Amendment:
    """Plays the steps since the base again, one roll with more dice. Only those that come out differently are told."""
    if not (modifiers := tidy(correction.modifiers)):
        raise Refusal("Say which dice to add.", "/amend modifiers:+1 boon")
    context = replace(context, highest_roll=context.last_roll)
    retakes, as_it_was, state = [], base, base
    for replay in played:
        was = _attempt(game, as_it_was, replay, replace(context, dice=FirstFaces()), correction.revealed)
        replay, as_it_was = _rejoining(replay, as_it_was, state), was.state if was else as_it_was
        if correction.number in replay.tape.numbers:
            replay = _with_dice(replay, correction, modifiers)
            now: Outcome | None = _again(game, state, replay, context, correction.revealed)
        else:
            now = _attempt(game, state, replay, context, correction.revealed)
        if now:
            state, context.highest_roll = now.state, max(context.highest_roll, *now.tape.numbers, 0)
            # Faces that are not used this time are kept, in case another amendment brings their die back.
            now.tape.draws |= {k: v for k, v in replay.tape.draws.items() if len(v) > len(now.tape.draws.get(k, []))}
            replay = replace(replay, tape=now.tape, ended=turns_ended(now.events))
        request = decode_request(replay.request)
        spends = request.roll if isinstance(request, Spend) else 0
        retakes.append(_Retake(replay, was.events if was else [], now.events if now else None, spends))
    replaces = _changed_steps(retakes, correction.number)
    actor = context.actor
    told = _told([retake for retake in retakes if retake.replay.told_by in replaces], actor)
    amended = next(event for event in told if isinstance(event, Rolled) and event.number == correction.number)
    unseen = not projection.project([amended], projection.TABLE)
    replays = [retake.replay for retake in retakes if retake.now is not None]
    kept = [replace(replay, told_by=context.step) if replay.told_by in replaces else replay for replay in replays]
    tellers = {number: replay.told_by for replay in kept for number in replay.tape.numbers}
    for roll in open_rolls_of(state):
        roll.step = tellers.get(roll.number, roll.step)
    heading = Amended(actor.id, actor.name, correction.number, modifiers, replaces, unseen)
    return Amendment(state, [heading, *told], replace(kept[0], then=kept[1:]), context.highest_roll, replaces)


def played_in_order(game: Game, state: Encounter, steps: list[Replay], context: Context) -> dict[int, Encounter]:
    """By step: the state after each that can be played in this order, which is not the one that they came in."""
    states, context = {}, replace(context, unopposed=True)
    for replay in steps:
        if (outcome := _attempt(game, state, replay, context)) and outcome.state:
            state = states[replay.step] = outcome.state
    return states


def _rejoining(replay: Replay, as_it_was: Encounter | None, state: Encounter | None) -> Replay:
    """A character who left the fight and comes back brings the harm that they now left with."""
    if not (replay.tape.characters and as_it_was and state):
        return replay
    was, now = ({who.character: who.harm for who in each.departed} for each in (as_it_was, state))
    characters = [
        replace(c, harm=harm_writeback.applied(c.harm, harm_writeback.difference(was[c.id], now[c.id])))
        if c.id in was.keys() & now
        else c
        for c in replay.tape.characters
    ]
    return replace(replay, tape=replace(replay.tape, characters=characters))


def show(state: Encounter | None, numbers: Collection[int]) -> None:
    """Opens the spends of revealed rolls to the table."""
    for roll in open_rolls_of(state):
        roll.secret &= roll.number not in numbers


def _with_dice(replay: Replay, correction: Correction, modifiers: str) -> Replay:
    field = "extras" if correction.by_gm else "own_extras"
    extras = getattr(replay.tape, field)
    added = f"{extras.get(correction.number, '')}, {modifiers}".strip(", ")
    return replace(replay, tape=replace(replay.tape, **{field: extras | {correction.number: added}}))


def _changed_steps(retakes: list[_Retake], number: int) -> list[int]:
    """A step is told anew as a whole, and a roll together with its spends."""
    steps = {
        retake.replay.told_by
        for retake in retakes
        if number in retake.replay.tape.numbers
        or retake.now is None
        or _without_totals(retake.was) != _without_totals(retake.now)
    }
    rolls = {number for retake in retakes if retake.replay.told_by in steps for number in retake.replay.tape.numbers}
    return sorted(steps | {retake.replay.told_by for retake in retakes if retake.spends in rolls})


def _without_totals(events: list[Event]) -> list[Event]:
    """Any earlier change of harm shifts the running totals, which is no reason to tell a step again."""
    return [replace(event, gauge=None) if isinstance(event, Harmed) else event for event in events]


def _told(retakes: list[_Retake], actor: Actor) -> list[Event]:
    """What stands, then the spends and the other steps that are taken back."""
    told: list[Event] = []
    unpaid, unfit = Undone(actor.id, actor.name, [], why="unpaid"), Undone(actor.id, actor.name, [], why="unfit")
    for retake in retakes:
        if retake.now is not None:
            told += retake.now
            made = retake.replay.tape.numbers
            unfit.events += [event for event in retake.was if isinstance(event, Rolled) and event.number not in made]
        elif purchase := [event for event in retake.was if retake.spends and isinstance(event, Did)]:
            unpaid.events.append(purchase[0])
        else:
            unfit.events += retake.was or [StepLost(retake.replay.actor.id, retake.replay.actor.name, private=True)]
    return [*told, *(taken_back for taken_back in (unpaid, unfit) if taken_back.events)]


def _attempt(
    game: Game, state: Encounter | None, replay: Replay, context: Context, revealed: Collection[int] = ()
) -> Outcome | None:
    try:
        outcome = _again(game, state, replay, context, revealed)
    except Refusal:
        return None
    # A lurker's turn ends with the round, whichever step ends that.
    may_end = {*replay.ended, *(state.lurkers if state else ())}
    return outcome if set(turns_ended(outcome.events)) <= may_end else None


def _again(game: Game, state: Encounter | None, replay: Replay, context: Context, revealed: Collection[int]) -> Outcome:
    request, tape = decode_request(replay.request), replay.tape
    original = replace(
        context,
        actor=replay.actor,
        step=replay.step,
        last_roll=replay.last_roll,
        waiver=replay.waiver,
        retake=tape,
        characters=tape.characters,
        other_characters=[],
        library=replace(tape.library, glossaries=context.library.glossaries) if tape.library else context.library,
    )
    # An opening of slots may have another id this time, if an injury has taken the one before it.
    outcome = resolve(game, state, replace(request, turn=state.window if state and request.turn else 0), original)
    outcome.events = [event for event in outcome.events if not isinstance(event, Alarm)]
    for event in outcome.events:
        if isinstance(event, Rolled) and event.number in revealed:
            event.revealed = True
    if outcome.state is not state:
        show(outcome.state, revealed)
    return outcome
