"""Where combatants stand: a place on one line, and at most one engagement."""

from bot.rules.encounter.state import Combatant, Encounter
from bot.rules.scene import Scene

ENGAGED = -1.0
"""The distance between members of an engagement, which is nearer than any gap on the line."""


def distance(encounter: Encounter, one: Combatant, other: Combatant) -> float:
    if encounter.ranges and (corrected := encounter.ranges.get(_pair(one, other))) is not None:
        return corrected
    if one.engagement and one.engagement == other.engagement:
        return ENGAGED
    return round(abs(one.place - other.place), 6)


def engaged_with(encounter: Encounter, who: Combatant) -> list[Combatant]:
    if not who.engagement and not encounter.ranges:
        return []
    return [c for c in encounter.combatants if c is not who and distance(encounter, who, c) == ENGAGED]


def correct(encounter: Encounter, one: Combatant, other: Combatant, stated: float) -> None:
    """The GM's word on one pair, which holds until either of them moves."""
    encounter.ranges[_pair(one, other)] = stated


def for_attack(scene: Scene, who: Combatant, target: Combatant, stated: str) -> tuple[float, list[str]]:
    """The distance to roll at, with a note if a player's word differs from the record."""
    game, encounter = scene.game, scene.encounter
    recorded = distance(encounter, who, target)
    if not stated:
        return recorded, []
    given = game.read_range(stated)
    if game.range_name(given) == game.range_name(recorded):
        return recorded, []
    if scene.is_gm:
        correct(encounter, who, target, given)
        return given, []
    return given, [] if encounter.options.light else [f"Range as stated; the tracker has {game.range_name(recorded)}"]


def place(scene: Scene, who: Combatant, other: Combatant, gap: float) -> None:
    """Moves them to that distance from the other, staying on the side they are on."""
    leave(scene.encounter, who)
    homeward = -1 if who.side == "player" else 1
    direction = homeward if who.place == other.place else (1 if who.place > other.place else -1)
    who.place = round(other.place + direction * (scene.game.engaged_gap if gap == ENGAGED else gap), 6)
    who.cover = 0
    if gap == ENGAGED:
        who.engagement = other.engagement = other.engagement or scene.new_id()


def leave(encounter: Encounter, who: Combatant) -> None:
    left_behind = [c for c in encounter.combatants if c is not who and c.engagement == who.engagement]
    if who.engagement and len(left_behind) == 1:
        left_behind[0].engagement = 0
    who.engagement = 0
    encounter.ranges = {pair: gap for pair, gap in encounter.ranges.items() if str(who.id) not in pair.split(":")}


def _pair(one: Combatant, other: Combatant) -> str:
    return f"{min(one.id, other.id)}:{max(one.id, other.id)}"
