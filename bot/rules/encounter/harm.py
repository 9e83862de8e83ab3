"""Wounds, and dropping or getting up because of them."""

from bot.rules.encounter import people
from bot.rules.encounter.state import MAX_AMOUNT, Combatant
from bot.rules.errors import Refusal
from bot.rules.events import Harmed, Term
from bot.rules.requests import AddInjury, Adjust, RemoveInjury
from bot.rules.scene import Scene
from bot.rules.words import matches


def wound(scene: Scene, who: Combatant, amount: int, cause: str = "", working: list[Term] | None = None) -> None:
    """Applies Wounds or lost hit points as given; a negative amount heals."""
    game = scene.game
    healing = amount < 0
    # How much less than asked a veiled adversary recovered would give its total away.
    amount = amount if who.ref.veiled else max(amount, -who.harm.wounds)
    who.harm.wounds = game.limit_wounds(who, max(0, who.harm.wounds + amount))
    gauge = game.gauges(who.sheet, who.harm)[0]
    scene.emit(Harmed(amount, game.wound_unit, cause, working or [], gauge, healing, who=who.ref))
    review(scene, who)


def review(scene: Scene, who: Combatant) -> None:
    down = scene.game.is_down(who)
    if down != who.down:
        who.down = down
        scene.did(who, f"is {scene.game.down_word}" if down else "is back in the fight")


def adjust(scene: Scene, request: Adjust) -> None:
    who = people.controlled(scene, request.target, "target")
    amounts = (request.wounds, request.strain, request.hp)
    if not all(0 <= amount <= MAX_AMOUNT for amount in amounts):
        raise Refusal(f"Amounts run from 1 to {MAX_AMOUNT}.")
    if not any(amounts):
        option = "wounds" if "hp" in scene.game.foreign_options else "hp"
        raise Refusal("Say how much.", f"/{'heal' if request.heal else 'damage'} target:{who.name} {option}:3")
    scene.ruled("heals" if request.heal else "damages", who)
    scene.game.adjust(scene, who, request)


def add_injury(scene: Scene, request: AddInjury) -> None:
    who = people.controlled(scene, request.target, "target")
    scene.allow_entered(request.result)
    scene.ruled("rolls a Critical Injury for", who)
    scene.game.injure(scene, who, request.modifier, request.result)


def remove_injury(scene: Scene, request: RemoveInjury) -> None:
    who = people.controlled(scene, request.target, "target")
    injuries = who.harm.injuries
    named = matches(request.injury, [injury.name for injury in injuries])
    found = [
        i for i in injuries if not request.injury or i.name in named or request.injury in (str(i.total), f"#{i.id}")
    ]
    if not found:
        raise Refusal(f"{who.label} has no {'such ' if injuries else ''}Critical Injury.")
    if len({(injury.name, injury.total) for injury in found}) > 1:
        raise scene.question("Which injury?", "injury", [(f"{i.name} ({i.total})", f"#{i.id}") for i in found])
    injuries.remove(found[0])
    scene.ruled("removes a Critical Injury from", who, found[0].name)
