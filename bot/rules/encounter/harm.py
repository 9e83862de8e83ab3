"""Wounds, and dropping or getting up because of them."""

from bot.rules.encounter import control
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.events import Harmed, Term
from bot.rules.model.requests import AddInjury, Adjust, RemoveInjury
from bot.rules.model.state import MAX_AMOUNT, Combatant
from bot.rules.words import matches


def wound(
    resolution: Resolution, who: Combatant, amount: int, cause: str = "", working: list[Term] | None = None
) -> None:
    """Applies Wounds or lost hit points as given; a negative amount heals."""
    game = resolution.game
    healing = amount < 0
    # How much less than asked a veiled adversary recovered would give its total away.
    amount = amount if who.ref.veiled else max(amount, -who.harm.wounds)
    who.harm.wounds = game.limit_wounds(who, max(0, who.harm.wounds + amount))
    gauge = game.gauges(who.sheet, who.harm)[0]
    resolution.emit(Harmed(amount, game.wound_unit, cause, working or [], gauge, healing, who=who.ref))
    review(resolution, who)


def review(resolution: Resolution, who: Combatant) -> None:
    down = resolution.game.is_down(who)
    if down != who.down:
        who.down = down
        resolution.did(who, f"is {resolution.game.down_word}" if down else "is back in the fight")


def adjust(resolution: Resolution, request: Adjust) -> None:
    who = control.controlled(resolution, request.target, "target")
    amounts = (request.wounds, request.strain, request.hp)
    if not all(0 <= amount <= MAX_AMOUNT for amount in amounts):
        raise Refusal(f"Amounts run from 1 to {MAX_AMOUNT}.")
    if not any(amounts):
        option = "wounds" if "hp" in resolution.game.foreign_options else "hp"
        raise Refusal("Say how much.", f"/{'heal' if request.heal else 'damage'} target:{who.name} {option}:3")
    resolution.ruled("heals" if request.heal else "damages", who)
    resolution.game.adjust(resolution, who, request)


def add_injury(resolution: Resolution, request: AddInjury) -> None:
    who = control.controlled(resolution, request.target, "target")
    resolution.allow_entered(request.result)
    resolution.ruled("rolls a Critical Injury for", who)
    resolution.game.injure(resolution, who, request.modifier, request.result)


def remove_injury(resolution: Resolution, request: RemoveInjury) -> None:
    who = control.controlled(resolution, request.target, "target")
    injuries = who.harm.injuries
    named = matches(request.injury, [injury.name for injury in injuries])
    found = [
        i for i in injuries if not request.injury or i.name in named or request.injury in (str(i.total), f"#{i.id}")
    ]
    if not found:
        raise Refusal(f"{who.label} has no {'such ' if injuries else ''}Critical Injury.")
    if len({(injury.name, injury.total) for injury in found}) > 1:
        raise resolution.question("Which injury?", "injury", [(f"{i.name} ({i.total})", f"#{i.id}") for i in found])
    injuries.remove(found[0])
    resolution.ruled("removes a Critical Injury from", who, found[0].name)
