"""The turn clock: one reminder, then the GM is asked or the turn is skipped."""

from bot.rules.encounter import order, turns
from bot.rules.encounter.state import Encounter
from bot.rules.errors import Refusal
from bot.rules.events import Alarm, Did, Triggered
from bot.rules.questions import TurnWanted
from bot.rules.requests import Overdue, Tick
from bot.rules.scene import Actor, Scene

THE_CLOCK = Actor(0, "The clock")
REMINDER_SHARE = 0.25
DOWNTIME_SECONDS = 600
"""An alarm this late means that the bot was down, when nobody could have played."""


def due_at(encounter: Encounter) -> float | None:
    if not encounter.deadline or encounter.alarms > 1:
        return None
    return encounter.deadline - (0 if encounter.alarms else encounter.options.clock * REMINDER_SHARE)


def tick(scene: Scene, request: Tick) -> None:
    encounter, now, owned = scene.encounter, scene.context.now, scene.game.owned_slots
    if scene.context.retake:
        # Of all ticks, only a skip is a step that can be played again.
        _skip_for_time(scene)
        return
    due = due_at(encounter)
    if scene.actor == THE_CLOCK and encounter.deadline - now > encounter.options.clock + DOWNTIME_SECONDS:
        # The deadline was set while the system's clock was ahead.
        turns.restart_clock(scene)
        return
    if scene.actor != THE_CLOCK or due is None or now < due:
        raise Refusal("Nothing is due.")
    awaited = [who.ref for who in order.awaited(encounter, owned)]
    after_downtime = now - due > DOWNTIME_SECONDS
    users = order.awaited_users(encounter, owned)
    asking = any(user in scene.context.asking for user in users)
    encounter.alarms += 1
    if encounter.alarms == 1:
        if after_downtime:
            encounter.deadline = now + encounter.options.clock * REMINDER_SHARE
        users = list(dict.fromkeys(users + encounter.gms * asking))
        scene.emit(Alarm("reminder", users, awaited, encounter.window, encounter.deadline))
        # There is nobody to ask about the GM's own turn.
        encounter.alarms += order.open_side(encounter) == "gm"
    elif encounter.options.auto_skip and not after_downtime and not asking:
        _skip_for_time(scene)
    else:
        scene.emit(Alarm("expired", encounter.gms, awaited, encounter.window, encounter.deadline))


def _skip_for_time(scene: Scene) -> None:
    encounter = scene.encounter
    scene.emit(Did("Time is up, so the turn is skipped."))
    encounter.skips += _skip(scene)
    if encounter.skips >= sum(who.side == "player" and not who.down for who in encounter.combatants):
        encounter.options.paused = True
        scene.emit(Alarm("paused", encounter.gms, [], 0, 0))


def call_the_newly_awaited(scene: Scene, before: Encounter) -> None:
    """The turn card pinged those whom it found. Whoever comes to hold that turn later is pinged now."""
    encounter, owned = scene.encounter, scene.game.owned_slots
    called = {scene.actor.id, *order.awaited_users(before, owned)}
    if users := [user for user in order.awaited_users(encounter, owned) if user not in called]:
        awaited = [who.ref for who in order.awaited(encounter, owned)]
        scene.emit(Alarm("handed", users, awaited, encounter.window, encounter.deadline))


def call_those_who_may_react(scene: Scene, before: Encounter) -> None:
    """Not for anyone concealed, whom a ping would give away."""
    was, now = ([who for who in scene.game.may_react(each) if not who.concealed] for each in (before, scene.encounter))
    pinged = [user for event in scene.events if isinstance(event, Triggered) for user in event.users]
    called = {scene.actor.id, *pinged, *order.players_of(before, was)}
    if users := [user for user in order.players_of(scene.encounter, now) if user not in called]:
        scene.emit(Alarm("reaction", users, [who.ref for who in now], 0, 0))


def answered(user: int) -> Alarm:
    return Alarm("answered", [user], [], 0, 0)


def overdue(scene: Scene, request: Overdue) -> None:
    scene.require_gm("decide about a turn whose time is up")
    if scene.encounter.alarms < 2 and not scene.context.retake:
        raise Refusal("That has already been decided.")
    if request.do == "act":
        raise TurnWanted
    scene.ruled("skips the turn" if request.do == "skip" else "gives them more time")
    if request.do == "skip":
        _skip(scene)
    else:
        turns.restart_clock(scene)


def _skip(scene: Scene) -> int:
    """Ends every turn that is open, and says how many there were."""
    skipped = 0
    for _ in turns.bounded(scene.encounter):
        if not (awaited := order.awaited(scene.encounter, scene.game.owned_slots)):
            break
        turns.pass_turn(scene, awaited[0])
        skipped += 1
    return skipped
