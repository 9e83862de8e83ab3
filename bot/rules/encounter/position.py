"""Where combatants stand: a place on one line, at most one engagement, and the pairs that differ from the line."""

from collections.abc import Callable

from bot.rules.encounter.resolution import Resolution
from bot.rules.model.events import Did, Reason
from bot.rules.model.outcomes import Happened
from bot.rules.model.reasons import Cause, Obstacle
from bot.rules.model.state import Combatant, Encounter

ENGAGED = -1.0
"""The distance between members of an engagement, which is nearer than any gap on the line."""

Follow = Callable[[Combatant, float, float], float]
"""The range to a third combatant after a move, given what it was and what the line would make it."""


def distance(encounter: Encounter, one: Combatant, other: Combatant) -> float:
    if encounter.ranges and (corrected := encounter.ranges.get(_pair(one, other))) is not None:
        return corrected
    if one.engagement and one.engagement == other.engagement:
        return ENGAGED
    return round(abs(one.place - other.place), 6)


def label(resolution: Resolution, who: Combatant, other: Combatant) -> str:
    """For a button: the other's name, and how far away they are."""
    return f"{other.name} · {resolution.game.distance.name(distance(resolution.encounter, who, other))}"


def engaged_with(encounter: Encounter, who: Combatant) -> list[Combatant]:
    if not who.engagement and not encounter.ranges:
        return []
    return [c for c in encounter.combatants if c is not who and distance(encounter, who, c) == ENGAGED]


def engagements(encounter: Encounter, among: list[Combatant]) -> list[list[Combatant]]:
    """The groups of these in which each is Engaged with every other."""
    groups: dict[int, list[Combatant]] = {}
    for who in among:
        if who.engagement:
            members = groups.setdefault(who.engagement, [])
            if not encounter.ranges or all(distance(encounter, who, other) == ENGAGED for other in members):
                members.append(who)
    return [members for members in groups.values() if len(members) > 1]


def correct(encounter: Encounter, one: Combatant, other: Combatant, stated: float) -> None:
    """One pair's range, which holds until either of them moves."""
    encounter.ranges[_pair(one, other)] = stated


def for_attack(
    resolution: Resolution, who: Combatant, target: Combatant, stated: str, hardness: Callable[[float], tuple[int, ...]]
) -> tuple[float, list[Reason]]:
    """The distance to roll at, with a note if a player's word differs from the record."""
    game, encounter = resolution.game, resolution.encounter
    recorded = distance(encounter, who, target)
    if not stated:
        return recorded, []
    given = game.distance.read(stated)
    if game.distance.name(given) == game.distance.name(recorded):
        return recorded, []
    if resolution.is_gm:
        correct(encounter, who, target, given)
        return given, []
    if encounter.options.light:
        return given, []
    if hardness(given) < hardness(recorded):
        resolution.forbid(Obstacle("easier_range", target.mention, game.distance.name(recorded)))
    return given, [Cause("range_stated", game.distance.name(recorded))]


def move(resolution: Resolution, who: Combatant, other: Combatant, gap: float, follow: Follow) -> None:
    """Places them, and then holds each other pair to what the game says that the move can buy."""
    encounter, name = resolution.encounter, resolution.game.distance.name
    before = [(c, distance(encounter, who, c)) for c in encounter.combatants if c is not who and c is not other]
    place(resolution, who, other, gap)
    for third, was in before:
        on_the_line = distance(encounter, who, third)
        if name(allowed := follow(third, was, on_the_line)) != name(on_the_line):
            correct(encounter, who, third, allowed)


def tell_move(resolution: Resolution, who: Combatant, event: Did, other: Combatant) -> None:
    resolution.did(who, event, other)
    if other.concealed and not who.concealed:
        # The table can't see the first event, which names the other.
        resolution.did(who, Happened("moved"))


def corrections(encounter: Encounter, who: Combatant, others: list[Combatant]) -> dict[int, float]:
    """Their ranges to these others that are not those of the line."""
    ranges = encounter.ranges
    return {c.id: ranges[pair] for c in others if (pair := _pair(who, c)) in ranges} if ranges else {}


def place(resolution: Resolution, who: Combatant, other: Combatant, gap: float) -> None:
    """Moves them to that distance from the other, staying on the side they are on."""
    leave(resolution.encounter, who)
    homeward = -1 if who.side == "player" else 1
    direction = homeward if who.place == other.place else (1 if who.place > other.place else -1)
    who.place = round(other.place + direction * (resolution.game.distance.engaged_gap if gap == ENGAGED else gap), 6)
    who.moved()
    if gap == ENGAGED:
        who.engagement = other.engagement = other.engagement or resolution.new_id()


def leave(encounter: Encounter, who: Combatant) -> None:
    left_behind = [c for c in encounter.combatants if c is not who and c.engagement == who.engagement]
    if who.engagement and len(left_behind) == 1:
        left_behind[0].engagement = 0
    who.engagement = 0
    encounter.ranges = {pair: gap for pair, gap in encounter.ranges.items() if str(who.id) not in pair.split(":")}


def _pair(one: Combatant, other: Combatant) -> str:
    return f"{min(one.id, other.id)}:{max(one.id, other.id)}"
