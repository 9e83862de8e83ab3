"""The rules as one function: state, request and dice in; new state and events out."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from bot.rules.encounter import (
    absence,
    actions,
    attacks,
    clock,
    conditions,
    gm_commands,
    harm,
    harm_writeback,
    legal_moves,
    lurking,
    projection,
    roster,
    transfer,
    turns,
)
from bot.rules.encounter.game import Game
from bot.rules.encounter.resolution import Context, Resolution, Tape
from bot.rules.engine import group_checks, rolling
from bot.rules.errors import Refusal
from bot.rules.model import requests as r
from bot.rules.model.events import Event, Rolled
from bot.rules.model.sheet import Library
from bot.rules.model.state import Encounter

TURN_LOG = 14
_HAND_OVER = (r.Away, r.Edit, r.NameGm, r.Add, r.Adjust, r.Reserve, r.Remove)
"""What can change who holds a turn that is already open."""


def _elsewhere(what: str) -> Callable[[Resolution, r.Request], None]:
    """For a request that only some games have, each with a handler of its own."""

    def refuse(resolution: Resolution, request: r.Request) -> None:
        raise resolution.game.foreign(what, (game for game in resolution.game.others if type(request) in game.handlers))

    return refuse


HANDLERS: dict[type[r.Request], Callable[[Resolution, Any], None]] = {
    r.Roll: rolling.roll,
    r.Check: rolling.check,
    r.CallForCheck: group_checks.call_for_check,
    r.RollPost: rolling.roll_post,
    r.Away: absence.away,
    r.Reserve: absence.reserve,
    r.Tick: clock.tick,
    r.Overdue: clock.overdue,
    transfer.Resume: transfer.resume,
    r.Begin: gm_commands.begin,
    r.Configure: gm_commands.configure,
    r.Relocate: gm_commands.relocate,
    r.End: gm_commands.end,
    r.Reveal: gm_commands.reveal,
    r.Edit: gm_commands.edit,
    r.Reorder: gm_commands.reorder,
    r.NameGm: gm_commands.name_gm,
    r.TakeOver: gm_commands.take_over,
    r.Join: roster.join,
    r.Add: roster.add,
    r.Remove: roster.remove,
    r.Start: turns.start,
    r.Claim: turns.claim,
    r.EndTurn: turns.end_turn,
    r.Attack: attacks.attack,
    r.Move: actions.move,
    r.Act: legal_moves.act,
    r.Spend: _elsewhere("Spending symbols"),
    r.Adjust: harm.adjust,
    r.AddInjury: _elsewhere("A Critical Injury"),
    r.RemoveInjury: harm.remove_injury,
    r.AddCondition: conditions.add,
    r.RemoveCondition: conditions.remove,
}


class Outcome(Struct):
    state: Encounter | None
    events: list[Event]
    last_roll: int
    tape: Tape
    request: r.Request
    """As it was understood, such as with the roll that a spend turned out to mean."""
    changed: bool
    """Whether it is a step to undo: it altered the encounter, or at least told of a combatant in it."""
    about: int = 0
    """The step whose roll was spent."""
    discreet: bool = False
    """Whether its options name or tell of someone concealed."""


def require_current(state: Encounter | None, request: r.Request) -> None:
    """Refuses a button whose subject has closed."""
    if request.fight and (not state or state.id != request.fight):
        raise Refusal("That button belongs to an earlier encounter. Nothing has changed.")
    if request.turn and (not state or state.window != request.turn):
        raise Refusal("That turn is over, so nothing has changed. For the current one:", "/init show")


def resolve(game: Game, state: Encounter | None, request: r.Request, context: Context) -> Outcome:
    """Raises a Refusal, or returns what follows. The state passed in is never changed."""
    require_current(state, request)
    game.refuse_foreign_options(request)
    resolution = Resolution(game, state, request, context)
    # Most rolls only read the encounter. One that uses a combatant's sheet asks for its own copy.
    if not isinstance(request, r.Roll):
        resolution.own_the_state()
    try:
        (game.handlers.get(type(request)) or HANDLERS[type(request)])(resolution, request)
    except Refusal as refusal:
        raise game.explained(refusal) from None
    changed = False
    if resolution.state is not state:
        if resolution.fight:
            lurking.notice(resolution)
        turns.settle(resolution)
        _log_turn(resolution, state.window if state else 0)
        if state and (fight := resolution.fight):
            hands_over = isinstance(request, _HAND_OVER)
            if hands_over and state.window == fight.window != 0:
                clock.call_the_newly_awaited(resolution, state)
            if hands_over or fight.options.pace != "live":
                clock.call_those_who_may_react(resolution, state)
            harm_writeback.note_rises(state, fight, context.step)
        changed = any(event.who for event in resolution.events) or resolution.state != state
    resolution.raise_objections()
    if isinstance(request, r.Entering) or (isinstance(request, r.Edit | r.Attack) and request.weapon):
        resolution.tape.library = _library_used(resolution)
    return Outcome(
        state=resolution.state, events=resolution.events, last_roll=resolution.last_roll, tape=resolution.tape,
        request=resolution.request, changed=changed, about=resolution.about, discreet=bool(resolution.unseen),
    )  # fmt: skip


def _library_used(resolution: Resolution) -> Library:
    """The saved things that this step can have read: those that its combatants are named after or carry."""
    library, told = resolution.context.library, {event.who.id for event in resolution.events if event.who}
    involved = [who for who in resolution.fight.combatants if who.id in told] if resolution.fight else []
    groups = {who.group for who in involved}
    names = {weapon.name for who in involved for weapon in who.sheet.weapons}
    names |= {event.label for event in resolution.events if isinstance(event, Rolled)}
    return Library(
        {name: library.adversaries[name] for name in groups & library.adversaries.keys()},
        {name: library.weapons[name] for name in names & library.weapons.keys()},
    )


def _log_turn(resolution: Resolution, window_before: int) -> None:
    """Keeps what the turn card tells. A step that rolls has a message of its own."""
    if not (encounter := resolution.fight):
        return
    opened = encounter.window != window_before
    if opened:
        encounter.turn_log = []
    belongs = opened or isinstance(resolution.request, r.TurnRequest)
    seen = projection.project(resolution.events, projection.TABLE) if belongs else []
    if seen and not any(isinstance(event, Rolled) for event in seen):
        encounter.turn_log = [*encounter.turn_log, *seen][-TURN_LOG:]
