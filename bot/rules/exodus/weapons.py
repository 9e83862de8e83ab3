"""Weapon qualities, and the state of a weapon: its ammunition, jams and slowness."""

from bot.rules.content.universe import Cost, Effect, Universe
from bot.rules.dice.symbols import Net
from bot.rules.encounter.game import Deed
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.requests import Act
from bot.rules.model.sheet import Weapon
from bot.rules.model.state import Combatant, Encounter, Gear
from bot.rules.words import counted

OVERHEAT_BANES = 2
_UNUSED = Gear()


def qualities(universe: Universe, weapon: Weapon | None, effect: Effect) -> list[tuple[str, int]]:
    """The name and rating of each of the weapon's qualities that has this effect."""
    known = universe.qualities
    return [(n, x) for n, x in weapon.qualities.items() if n in known and known[n].effect == effect] if weapon else []


def rating(universe: Universe, weapon: Weapon | None, effect: Effect) -> int:
    return sum([x for _, x in qualities(universe, weapon, effect)]) if weapon and weapon.qualities else 0


def obstacle(universe: Universe, encounter: Encounter, who: Combatant, weapon: Weapon) -> str:
    gear = who.gear.get(weapon.name, _UNUSED)
    name = "The weapon" if who.concealed else weapon.name
    if gear.jammed:
        return f"{name} has overheated, and takes an Action to clear."
    if 0 < rating(universe, weapon, "limited ammo") <= gear.shots:
        return f"{name} is out of ammunition, and takes a Maneuver to reload."
    if gear.ready_round > encounter.round:
        return f"{name} is not ready until round {gear.ready_round}, or after {counted(gear.readying, 'Action')}."
    return ""


def after_firing(resolution: Resolution, who: Combatant, weapon: Weapon, net: Net) -> None:
    universe = resolution.universe
    if capacity := rating(universe, weapon, "limited ammo"):
        gear = who.gear.setdefault(weapon.name, Gear())
        gear.shots = min(capacity, gear.shots + 1)
        if gear.shots == capacity:
            resolution.did(who, f"has emptied {weapon.name}")
    if slowness := rating(universe, weapon, "slow-firing"):
        gear = who.gear.setdefault(weapon.name, Gear())
        gear.ready_round, gear.readying = resolution.encounter.round + slowness + 1, slowness
    if rating(universe, weapon, "overheat") and (-net.boons >= OVERHEAT_BANES or net.calamities):
        who.gear.setdefault(weapon.name, Gear()).jammed = True
        resolution.did(who, f"overheats {weapon.name}", detail="an Action clears it")


def tags(universe: Universe, encounter: Encounter, who: Combatant) -> list[str]:
    gear, found = who.gear.get(who.held, _UNUSED), []
    if capacity := rating(universe, who.weapon, "limited ammo"):
        found.append(f"ammo {max(0, capacity - gear.shots)}/{capacity}")
    if gear.jammed:
        found.append("overheated")
    if gear.ready_round > encounter.round:
        found.append(f"ready in round {gear.ready_round}")
    return found


def _upkeep(label: str, cost: Cost, field: str, says: str, needless: str) -> Deed:
    """A deed that counts down one field of the held weapon's state."""

    def obstacle(encounter: Encounter, who: Combatant) -> str:
        gear = who.gear.get(who.held, _UNUSED)
        needed = gear.ready_round > encounter.round if field == "readying" else getattr(gear, field)
        return "" if needed else f"The weapon in hand {needless}."

    def run(resolution: Resolution, who: Combatant, request: Act, paid: str) -> None:
        if reason := obstacle(resolution.encounter, who):
            raise Refusal(reason)
        gear = who.gear[who.held]
        if field == "shots":
            gear.shots = 0
        elif field == "jammed":
            gear.jammed = False
        else:
            gear.readying -= 1
            if gear.readying:
                paid = f"{counted(gear.readying, 'more Action')} needed"
            else:
                gear.ready_round = 0
        resolution.did(who, f"{says} {who.held}", detail=paid)

    return Deed(label, cost, run, obstacle, major=True)


DEEDS = {
    "reload": _upkeep("Reload", "maneuver", "shots", "reloads", "needs no reloading"),
    "clear": _upkeep("Clear jam", "action", "jammed", "clears", "is not jammed"),
    "ready": _upkeep("Ready weapon", "action", "readying", "works to ready", "is already ready"),
}
