"""Range bands: what a distance on the line is called, and what it costs to cross."""

from bisect import bisect_left
from itertools import accumulate

from msgspec.structs import replace

from bot.rules.content.universe import Universe
from bot.rules.encounter import actions, conditions, position
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.exodus.economy import MAX_MANEUVERS
from bot.rules.model.requests import Move
from bot.rules.model.sheet import Weapon
from bot.rules.model.state import Combatant, Turn
from bot.rules.words import counted, pick

SHORT = 1
"""The band in which leaving an engagement ends."""


class Bands:
    def __init__(self, universe: Universe) -> None:
        self.names = [band.name for band in universe.bands]
        self._from_engaged = [0, *accumulate(band.cost for band in universe.bands[1:])]
        # A move leaves the gap that it would cost to come back to the second band.
        self.gaps = [position.ENGAGED, *(float(cost - self._from_engaged[1]) for cost in self._from_engaged[1:])]

    def at(self, distance: float) -> int:
        return min(bisect_left(self.gaps, distance), len(self.gaps) - 1)

    def named(self, text: str) -> int:
        return self.names.index(pick(text, self.names, "range band"))

    def of(self, weapon: Weapon) -> list[int]:
        """The bands at which it works."""
        return [index for index, name in enumerate(self.names) if name in weapon.bands]

    def cost(self, start: int, end: int) -> int:
        return abs(self._from_engaged[end] - self._from_engaged[start])

    def toward(self, start: int, wanted: int, maneuvers: int) -> int:
        """The band nearest to the wanted one that so many Maneuvers reach."""
        within = [band for band in range(len(self.names)) if self.cost(start, band) <= maneuvers]
        reached = min(within, key=lambda band: abs(band - wanted))
        return max(reached, SHORT) if wanted else reached


def move(resolution: Resolution, bands: Bands, who: Combatant, turn: Turn, other: Combatant, request: Move) -> None:
    encounter = resolution.encounter
    start = bands.at(position.distance(encounter, who, other))
    step = -1 if request.toward else 1
    end = bands.at(resolution.game.read_range(request.range)) if request.range else start + step
    if end == start or not 0 <= end < len(bands.names):
        raise Refusal(f"{who.label} is already at {bands.names[start]} from {other.label}.")
    if (end - start) * step < 0:
        way = "nearer" if request.toward else "farther"
        raise Refusal(f"{bands.names[end]} is not {way}: {who.label} is at {bands.names[start]} from {other.label}.")
    resolution.forbid(conditions.movement_obstacle(resolution.universe, who))
    cost = bands.cost(start, end) + actions.terrain(resolution, request)
    notes = [bands.names[end]] if end else []
    if cost > 1 and not encounter.options.light:
        notes.append(counted(cost, "Maneuver"))
    notes += filter(None, [resolution.game.pay(resolution, who, turn, "maneuver", request.pay) for _ in range(cost)])
    if who.cover:
        notes.append("leaving cover")

    def follow(third: Combatant, was: float, on_the_line: float) -> float:
        before, wanted = bands.at(was), bands.at(on_the_line)
        if wanted and bands.at(position.distance(encounter, other, third)) <= SHORT:
            # Those who stand with the one named are neared or left along with them.
            wanted = max(SHORT, min(before, end) if request.toward else max(before, end))
        return bands.gaps[bands.toward(before, wanted, bands.cost(start, end))]

    position.move(resolution, who, other, bands.gaps[end], follow)
    deed = "engages" if not end else "moves toward" if request.toward else "moves away from"
    position.tell_move(resolution, who, deed, other, ", ".join(notes))


def advance(
    resolution: Resolution, bands: Bands, who: Combatant, turn: Turn, target: Combatant, weapon: Weapon
) -> None:
    """Two Maneuvers, the second for the Action, toward a band where the weapon works."""
    start = bands.at(position.distance(resolution.encounter, who, target))
    budget = MAX_MANEUVERS - turn.maneuvers - resolution.encounter.options.terrain
    useful = bands.of(weapon) or [start]
    within = [index for index in range(len(bands.names)) if index == start or bands.cost(start, index) <= budget]
    end = min(within, key=lambda index: (min(abs(index - band) for band in useful), bands.cost(start, index)))
    if end != start:
        way = Move(toward=target.id) if end < start else Move(away=target.id)
        move(resolution, bands, who, turn, target, replace(way, range=bands.names[end], pay="action"))
