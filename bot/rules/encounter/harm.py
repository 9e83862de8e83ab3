"""Wounds, and dropping or getting up because of them."""

from bot.rules.encounter import control
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.events import Harmed, Reason, Term
from bot.rules.model.outcomes import Happened
from bot.rules.model.requests import Adjust, RemoveInjury
from bot.rules.model.state import MAX_AMOUNT, Combatant
from bot.rules.words import matches


def wound(
    resolution: Resolution, who: Combatant, amount: int, cause: Reason = "", working: list[Term] | None = None
) -> None:
    """Applies Wounds or lost hit points as given; a negative amount heals."""
    game = resolution.game
    healing = amount < 0
    # A veiled adversary is shown to recover all that was asked, since a smaller amount would give its total away.
    amount = amount if who.ref.veiled else max(amount, -who.harm.wounds)
    who.harm.wounds = game.harm.limit(who, max(0, who.harm.wounds + amount))
    gauge = game.harm.gauges(who.sheet, who.harm)[0]
    resolution.emit(Harmed(amount, game.harm.track, cause, working or [], gauge, healing, who=who.ref))
    review(resolution, who)


def review(resolution: Resolution, who: Combatant) -> None:
    down = resolution.game.harm.is_down(who)
    if down != who.down:
        who.down = down
        resolution.did(who, Happened("down" if down else "up"))


def adjust(resolution: Resolution, request: Adjust) -> None:
    who = control.controlled(resolution, request.target, "target")
    amounts = (request.wounds, request.strain, request.hp)
    if not all(0 <= amount <= MAX_AMOUNT for amount in amounts):
        raise Refusal(f"Amounts run from 1 to {MAX_AMOUNT}.")
    if not any(amounts):
        option = resolution.game.harm.option
        raise Refusal("Say how much.", f"/{'heal' if request.heal else 'damage'} target:{who.name} {option}:3")
    resolution.decided("heals" if request.heal else "damages", who)
    resolution.game.harm.adjust(resolution, who, request)


def remove_injury(resolution: Resolution, request: RemoveInjury) -> None:
    who = control.controlled(resolution, request.target, "target")
    injuries, typed = who.harm.injuries, request.injury
    named = matches(typed, [injury.name for injury in injuries])
    found = [i for i in injuries if not typed or i.name in named or typed in (str(i.total), f"#{i.id}")]
    if not found:
        raise Refusal(f"{who.label} has no {'such ' if injuries else ''}Critical Injury.")
    if len({(injury.name, injury.total) for injury in found}) > 1:
        raise resolution.question("Which injury?", "injury", [(f"{i.name} ({i.total})", f"#{i.id}") for i in found])
    injuries.remove(found[0])
    resolution.decided("removes_injury", who, found[0].name)
