"""Range bands: what a distance on the line is called, and what it costs to cross."""

from bisect import bisect_left
from itertools import accumulate

from msgspec.structs import replace

from bot.rules.encounter import actions, conditions, position
from bot.rules.encounter.game import Game
from bot.rules.encounter.parts import Distance, Strike
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.requests import Move
from bot.rules.model.sheet import Weapon
from bot.rules.model.state import Combatant, Encounter, Turn
from bot.rules.narrative.economy import MAX_MANEUVERS
from bot.rules.narrative.facts import MovedBands
from bot.rules.narrative.harm import strain_obstacle
from bot.rules.narrative.state import own
from bot.rules.words import pick

SHORT = 1
"""The band in which leaving an engagement ends."""


class Bands(Distance):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        universe = game.universe
        self.names = self.suggestions = [band.name for band in universe.bands]
        self._from_engaged = [0, *accumulate(band.cost for band in universe.bands[1:])]
        # A move leaves the gap that it would cost to come back to the second band.
        self.gaps = [position.ENGAGED, *(float(cost - self._from_engaged[1]) for cost in self._from_engaged[1:])]

    def at(self, distance: float) -> int:
        return min(bisect_left(self.gaps, distance), len(self.gaps) - 1)

    def name(self, distance: float) -> str:
        return self.names[self.at(distance)]

    def read(self, text: str) -> float:
        self.game.refuse_foreign_notation("range", text)
        self.game.refuse_foreign_word(text)
        return self.gaps[self.names.index(pick(text, self.names, "range band"))]

    def reaches(self, weapon: Weapon, distance: float) -> bool:
        return self.name(distance) in weapon.bands

    def outside(self, weapon: Weapon, band: int) -> int:
        """By how many bands it misses the weapon's range."""
        return min((abs(band - index) for index in self.of(weapon)), default=1)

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

    def may_move(self, who: Combatant, turn: Turn) -> bool:
        return not self.game.turns.obstacle(who, turn, "maneuver")

    def may_close(self, encounter: Encounter, who: Combatant, turn: Turn, distance: float, free: bool = False) -> bool:
        needed = own(turn).maneuvers + self.cost(self.at(distance), 0) + encounter.options.terrain
        affordable = not free and not strain_obstacle(self.game, who, self.universe.maneuver_strain)
        return needed < MAX_MANEUVERS or (needed == MAX_MANEUVERS and affordable)

    def move(self, resolution: Resolution, who: Combatant, turn: Turn, other: Combatant, request: Move) -> None:
        encounter, names = resolution.encounter, self.names
        start = self.at(position.distance(encounter, who, other))
        step = -1 if request.toward else 1
        end = self.at(self.read(request.range)) if request.range else start + step
        if end == start or not 0 <= end < len(names):
            raise Refusal(f"{who.label} is already at {names[start]} from {other.label}.")
        if (end - start) * step < 0:
            way = "nearer" if request.toward else "farther"
            raise Refusal(f"{names[end]} is not {way}: {who.label} is at {names[start]} from {other.label}.")
        resolution.forbid(conditions.movement_obstacle(self.universe, who))
        cost = self.cost(start, end) + actions.terrain(resolution, request)
        payments = [self.game.turns.pay(resolution, who, turn, "maneuver", request.pay) for _ in range(cost)]
        moved = MovedBands(
            "engage" if not end else "toward" if request.toward else "away",
            band=names[end] if end else "",
            maneuvers=cost if cost > 1 and not encounter.options.light else 0,
            left_cover=bool(own(who).cover),
            paid=next(filter(None, payments), None),
        )

        def follow(third: Combatant, was: float, on_the_line: float) -> float:
            before, wanted = self.at(was), self.at(on_the_line)
            if wanted and self.at(position.distance(encounter, other, third)) <= SHORT:
                # Those who stand with the one named are neared or left along with them.
                wanted = max(SHORT, min(before, end) if request.toward else max(before, end))
            return self.gaps[self.toward(before, wanted, self.cost(start, end))]

        position.move(resolution, who, other, self.gaps[end], follow)
        position.tell_move(resolution, who, moved, other)

    def advance(self, resolution: Resolution, strike: Strike) -> None:
        """Two Maneuvers, the second for the Action, toward a band where the weapon works."""
        who, target = strike.who, strike.target
        start = self.at(position.distance(resolution.encounter, who, target))
        budget = MAX_MANEUVERS - own(strike.turn).maneuvers - resolution.encounter.options.terrain
        useful = self.of(strike.weapon) or [start]
        within = [index for index in range(len(self.names)) if index == start or self.cost(start, index) <= budget]
        end = min(within, key=lambda index: (min(abs(index - band) for band in useful), self.cost(start, index)))
        if end != start:
            way = Move(toward=target.id) if end < start else Move(away=target.id)
            self.move(resolution, who, strike.turn, target, replace(way, range=self.names[end], pay="action"))
