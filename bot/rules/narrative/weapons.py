"""Weapon qualities, and the state of a weapon: its ammunition, jams and slowness."""

from typing import Literal

from bot.rules.content.universe import Cost, QualityKind, Universe
from bot.rules.dice.symbols import Net
from bot.rules.encounter.game import Action
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.facts import Fact
from bot.rules.model.questions import Blocked
from bot.rules.model.requests import Act
from bot.rules.model.sheet import Weapon
from bot.rules.model.state import Combatant, Encounter
from bot.rules.narrative.facts import Hindrance, WeaponChanged
from bot.rules.narrative.state import Gear, own

OVERHEAT_BANES = 2
_UNUSED = Gear()


def qualities(universe: Universe, weapon: Weapon | None, effect: QualityKind) -> list[tuple[str, int]]:
    """The name and rating of each of the weapon's qualities that has this effect."""
    known = universe.qualities
    return [(n, x) for n, x in weapon.qualities.items() if n in known and known[n].effect == effect] if weapon else []


def rating(universe: Universe, weapon: Weapon | None, effect: QualityKind) -> int:
    return sum([x for _, x in qualities(universe, weapon, effect)]) if weapon and weapon.qualities else 0


def gear(who: Combatant, weapon: str) -> Gear:
    """One that has no state of its own shares a blank one, which must not be changed."""
    return own(who).gear.get(weapon, _UNUSED)


def obstacle(universe: Universe, encounter: Encounter, who: Combatant, weapon: Weapon) -> Hindrance | None:
    state, name = gear(who, weapon.name), "" if who.concealed else weapon.name
    if state.jammed:
        return Hindrance("jammed", who.mention, name)
    if 0 < rating(universe, weapon, "limited ammo") <= who.harm.shots.get(weapon.name, 0):
        return Hindrance("empty", who.mention, name)
    if state.ready_round > encounter.round:
        return Hindrance("not_ready", who.mention, name, amount=state.readying, round=state.ready_round)
    return None


def after_firing(resolution: Resolution, who: Combatant, weapon: Weapon, net: Net) -> None:
    universe, shots = resolution.universe, who.harm.shots
    if capacity := rating(universe, weapon, "limited ammo"):
        shots[weapon.name] = min(capacity, shots.get(weapon.name, 0) + 1)
        if shots[weapon.name] == capacity:
            resolution.did(who, WeaponChanged("emptied", [weapon.name]))
    if slowness := rating(universe, weapon, "slow-firing"):
        state = own(who).gear.setdefault(weapon.name, Gear())
        state.ready_round, state.readying = resolution.encounter.round + slowness + 1, slowness
    if rating(universe, weapon, "overheat") and (-net.boons >= OVERHEAT_BANES or net.calamities):
        own(who).gear.setdefault(weapon.name, Gear()).jammed = True
        resolution.did(who, WeaponChanged("overheated", [weapon.name]))


def set_ammo(universe: Universe, who: Combatant, left: int) -> None:
    if not (capacity := rating(universe, who.weapon, "limited ammo")):
        raise Refusal("No weapon with limited ammunition is in hand.")
    if not 0 <= left <= capacity:
        raise Refusal(f"The weapon in hand holds {capacity} shots.")
    who.harm.shots[who.held] = capacity - left
    if left == capacity:
        del who.harm.shots[who.held]


def _upkeep(label: str, cost: Cost, kind: Literal["reloaded", "cleared", "readied"]) -> Action:
    """An action that brings the weapon in hand back into use."""

    def needless(encounter: Encounter, who: Combatant) -> Hindrance | None:
        if kind == "reloaded":
            return None if who.harm.shots.get(who.held) else Hindrance("loaded")
        if kind == "cleared":
            return None if gear(who, who.held).jammed else Hindrance("not_jammed")
        return None if gear(who, who.held).ready_round > encounter.round else Hindrance("ready")

    def run(resolution: Resolution, who: Combatant, request: Act, paid: Fact | None) -> None:
        if reason := needless(resolution.encounter, who):
            raise Blocked(reason)
        state, changed = gear(who, who.held), WeaponChanged(kind, [who.held], paid=paid)
        if kind == "reloaded":
            del who.harm.shots[who.held]
        elif kind == "cleared":
            state.jammed = False
        else:
            state.readying = changed.actions_needed = state.readying - 1
            state.ready_round = state.ready_round if state.readying else 0
        resolution.did(who, changed)

    return Action(label, cost, run, needless, major=True)


ACTIONS = {
    "reload": _upkeep("Reload", "maneuver", "reloaded"),
    "clear": _upkeep("Clear jam", "action", "cleared"),
    "ready": _upkeep("Ready weapon", "action", "readied"),
}
