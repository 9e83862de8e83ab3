"""The turn clock: one reminder, then the GM is asked or the turn is skipped."""

from bot.rules.encounter import options, order, turns
from bot.rules.encounter.state import Encounter
from bot.rules.errors import Refusal
from bot.rules.events import Alarm, Did
from bot.rules.questions import Question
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
    due = due_at(encounter)
    if scene.actor != THE_CLOCK or due is None or now < due:
        raise Refusal("Nothing is due.")
    awaited = [who.ref for who in order.awaited(encounter, owned)]
    after_downtime = now - due > DOWNTIME_SECONDS
    encounter.alarms += 1
    if encounter.alarms == 1:
        if after_downtime:
            encounter.deadline = now + encounter.options.clock * REMINDER_SHARE
        scene.emit(
            Alarm("reminder", order.awaited_users(encounter, owned), awaited, encounter.window, encounter.deadline)
        )
        # There is nobody to ask about the GM's own turn.
        encounter.alarms += order.open_side(encounter) == "gm"
    elif encounter.options.auto_skip and not after_downtime:
        scene.emit(Did("Time is up, so the turn is skipped."))
        encounter.skips += _skip(scene)
        if encounter.skips >= sum(who.side == "player" and not who.down for who in encounter.combatants):
            encounter.options.paused = True
            scene.emit(Alarm("paused", encounter.gms, [], 0, 0))
    else:
        scene.emit(Alarm("expired", encounter.gms, awaited, encounter.window, encounter.deadline))


def overdue(scene: Scene, request: Overdue) -> None:
    scene.require_gm("decide about a turn whose time is up")
    if scene.encounter.alarms < 2:
        raise Refusal("That has already been decided.")
    if request.do == "act":
        raise Question("What do they do?", options.turn_choices(scene.game, scene.encounter))
    scene.ruled("skips the turn" if request.do == "skip" else "gives them more time")
    if request.do == "skip":
        _skip(scene)
    else:
        turns.restart_clock(scene)


def _skip(scene: Scene) -> int:
    """Ends every turn that is open, and says how many there were."""
    skipped = 0
    while awaited := order.awaited(scene.encounter, scene.game.owned_slots):
        turns.pass_turn(scene, awaited[0])
        skipped += 1
    return skipped
