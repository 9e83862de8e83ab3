"""The turn clock: one reminder, then the GM is asked or the turn is skipped."""

from bot.rules.encounter import order, turns
from bot.rules.encounter.resolution import Actor, Resolution
from bot.rules.errors import Refusal
from bot.rules.model.events import Alarm, Triggered
from bot.rules.model.outcomes import Notice
from bot.rules.model.questions import TurnWanted
from bot.rules.model.requests import Overdue, Tick
from bot.rules.model.state import Encounter

THE_CLOCK = Actor(0, "The clock")
REMINDER_SHARE = 0.25
DOWNTIME_SECONDS = 600
"""An alarm this late means that the bot was down, when nobody could have played."""


def due_at(encounter: Encounter) -> float | None:
    if not encounter.deadline or encounter.alarms > 1:
        return None
    return encounter.deadline - (0 if encounter.alarms else encounter.options.clock * REMINDER_SHARE)


def tick(resolution: Resolution, request: Tick) -> None:
    encounter, now = resolution.encounter, resolution.context.now
    if resolution.context.retake:
        # Of all ticks, only a skip is a step that can be played again.
        _skip_for_time(resolution)
        return
    due = due_at(encounter)
    if resolution.actor == THE_CLOCK and encounter.deadline - now > encounter.options.clock + DOWNTIME_SECONDS:
        # The deadline was set while the system's clock was ahead.
        turns.restart_clock(resolution)
        return
    if resolution.actor != THE_CLOCK or due is None or now < due:
        raise Refusal("Nothing is due.")
    awaited = [who.ref for who in order.awaited(encounter)]
    after_downtime = now - due > DOWNTIME_SECONDS
    users = order.awaited_users(encounter)
    asking = any(user in resolution.context.asking for user in users)
    encounter.alarms += 1
    if encounter.alarms == 1:
        if after_downtime:
            encounter.deadline = now + encounter.options.clock * REMINDER_SHARE
        users = list(dict.fromkeys(users + encounter.gms * asking))
        resolution.emit(Alarm("reminder", users, awaited, encounter.window, encounter.deadline))
        # There is nobody to ask about the GM's own turn.
        encounter.alarms += order.open_side(encounter) == "gm"
    elif encounter.options.auto_skip and not after_downtime and not asking:
        _skip_for_time(resolution)
    else:
        resolution.emit(Alarm("expired", encounter.gms, awaited, encounter.window, encounter.deadline))


def _skip_for_time(resolution: Resolution) -> None:
    encounter = resolution.encounter
    resolution.emit(Notice("time_up"))
    encounter.skips += _skip(resolution)
    if encounter.skips >= sum(who.side == "player" and not who.down for who in encounter.combatants):
        encounter.options.paused = True
        resolution.emit(Alarm("paused", encounter.gms, [], 0, 0))


def call_the_newly_awaited(resolution: Resolution, before: Encounter) -> None:
    """A turn card pings only as it is sent, so this pings whoever has come to hold its turn since."""
    encounter = resolution.encounter
    called = {resolution.actor.id, *order.awaited_users(before)}
    if users := [user for user in order.awaited_users(encounter) if user not in called]:
        awaited = [who.ref for who in order.awaited(encounter)]
        resolution.emit(Alarm("handed", users, awaited, encounter.window, encounter.deadline))


def call_those_who_may_react(resolution: Resolution, before: Encounter) -> None:
    """Pings those who have just gained a reaction, unless they are concealed and a ping would give them away."""
    was = [who for who in resolution.game.reactions.waiting(before) if not who.concealed]
    now = [who for who in resolution.game.reactions.waiting(resolution.encounter) if not who.concealed]
    pinged = [user for event in resolution.events if isinstance(event, Triggered) for user in event.users]
    called = {resolution.actor.id, *pinged, *order.players_of(before, was)}
    if users := [user for user in order.players_of(resolution.encounter, now) if user not in called]:
        resolution.emit(Alarm("reaction", users, [who.ref for who in now], 0, 0))


def answered(user: int) -> Alarm:
    return Alarm("answered", [user], [], 0, 0)


def overdue(resolution: Resolution, request: Overdue) -> None:
    resolution.require_gm("decide about a turn whose time is up")
    if resolution.encounter.alarms < 2 and not resolution.context.retake:
        raise Refusal("That has already been decided.")
    if request.do == "act":
        raise TurnWanted
    resolution.decided("skips" if request.do == "skip" else "waits")
    if request.do == "skip":
        _skip(resolution)
    else:
        turns.restart_clock(resolution)


def _skip(resolution: Resolution) -> int:
    """Ends every turn that is open, and says how many there were."""
    skipped = 0
    for _ in turns.bounded(resolution.encounter):
        if not (awaited := order.awaited(resolution.encounter)):
            break
        turns.pass_turn(resolution, awaited[0])
        skipped += 1
    return skipped
