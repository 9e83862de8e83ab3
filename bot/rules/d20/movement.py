"""Moving in metres, and the Attacks of Opportunity that it offers."""

import re

from bot.rules.content.universe import Universe
from bot.rules.d20.facts import D20Acted, D20Obstacle, Dashed, MovedMetres
from bot.rules.d20.state import Offer, own
from bot.rules.encounter import actions, conditions, position
from bot.rules.encounter.parts import Distance, Strike
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.requests import Move
from bot.rules.model.sheet import Sheet, Weapon
from bot.rules.model.state import Combatant, Encounter, Turn
from bot.rules.words import tidy

REACH = 2.0
NEAREST_UNENGAGED = 3.0
DEFAULT_SPEED = 10.0
MAX_METRES = 9999
_METRES = re.compile(r"(?:within )?([0-9]{1,4}(?:[.,][0-9]{1,2})?) ?(?:m|metres?|meters?)?")


def speed(universe: Universe, sheet: Sheet) -> float:
    return universe.speeds.get(sheet.kind, DEFAULT_SPEED) if sheet.speed is None else sheet.speed


def left(universe: Universe, who: Combatant, turn: Turn) -> float:
    return max(0, round(speed(universe, who.sheet) * (2 if own(turn).dashed else 1) - own(turn).metres, 2))


def metres(distance: float) -> float:
    return REACH if distance == position.ENGAGED else max(distance, NEAREST_UNENGAGED)


def dash(resolution: Resolution, who: Combatant) -> None:
    if who.turn:
        own(who.turn).dashed = True
    resolution.did(who, Dashed(speed(resolution.universe, who.sheet)))


class Metres(Distance):
    engaged_gap = REACH
    at_start = 10
    suggestions = ["2 m", "5 m", "10 m", "20 m", "30 m"]

    def name(self, distance: float) -> str:
        return "within 2 m" if distance == position.ENGAGED else f"{metres(distance):g} m"

    def read(self, text: str) -> float:
        text = tidy(text).casefold()
        if text == "melee":
            return position.ENGAGED
        if not (found := _METRES.fullmatch(text)):
            self.game.refuse_foreign_word(text)
            raise Refusal(f"Give the range in metres, up to {MAX_METRES}.", "range:7.5")
        stated = float(found[1].replace(",", "."))
        return position.ENGAGED if stated <= REACH else max(stated, NEAREST_UNENGAGED)

    def reaches(self, weapon: Weapon, distance: float) -> bool:
        return not weapon.melee or distance == position.ENGAGED

    def may_move(self, who: Combatant, turn: Turn) -> bool:
        return left(self.universe, who, turn) >= 1

    def may_close(self, encounter: Encounter, who: Combatant, turn: Turn, distance: float, free: bool = False) -> bool:
        return metres(distance) - REACH + encounter.options.terrain <= left(self.universe, who, turn)

    def advance(self, resolution: Resolution, strike: Strike) -> None:
        who, turn = strike.who, strike.turn
        self.game.turns.pay(resolution, who, turn, "action")
        dash(resolution, who)
        if left(self.universe, who, turn) - resolution.encounter.options.terrain >= 1:
            self.move(resolution, who, turn, strike.target, Move(toward=strike.target.id))

    def move(self, resolution: Resolution, who: Combatant, turn: Turn, other: Combatant, request: Move) -> None:
        encounter, universe = resolution.encounter, self.universe
        start = position.distance(encounter, who, other)
        ground = actions.terrain(resolution, request)
        counted = not encounter.options.light
        available = left(universe, who, turn) if counted else speed(universe, who.sheet) + ground
        end = self.read(request.range) if request.range else _as_far_as_possible(start, available - ground, request)
        travelled = metres(start) - metres(end) if request.toward else metres(end) - metres(start)
        if travelled <= 0:
            where = f"{who.label} is {self.name(start)} from {other.label}"
            stuck = not request.range and not (request.toward and start == position.ENGAGED)
            raise Refusal(f"{where}, with {available:g} m of movement left." if stuck else f"{where} already.")
        cost = round(travelled + ground, 2)
        resolution.forbid(conditions.movement_obstacle(universe, who))
        if counted and cost > available:
            resolution.forbid(D20Obstacle("too_far", who.mention, needed=cost, left=available))
        own(turn).metres += cost
        if who.turn and (prone := who.condition(universe.current("Prone"))):
            conditions.lift(resolution, who, prone)

        def follow(third: Combatant, was: float, on_the_line: float) -> float:
            if on_the_line == position.ENGAGED and metres(was) - travelled <= REACH:
                return on_the_line
            return max(NEAREST_UNENGAGED, metres(was) - travelled, min(metres(was) + travelled, on_the_line))

        near, origin = position.engaged_with(encounter, who), who.place
        position.move(resolution, who, other, end, follow)
        engages = end == position.ENGAGED
        moved = MovedMetres("engage" if engages else "toward" if request.toward else "away", cost, self.name(end))
        position.tell_move(resolution, who, moved, other)
        low, high = sorted((origin, who.place))
        passed = [c for c in encounter.combatants if c is not other and low < c.place < high and c not in near]
        # Nobody can strike at someone whom they have not noticed.
        for enemy in [] if who.lurking else near + passed:
            left_behind = enemy.side != who.side and position.distance(encounter, who, enemy) != position.ENGAGED
            if left_behind and not enemy.down and encounter.round not in own(enemy).reactions:
                _offer(resolution, enemy, who)


def _as_far_as_possible(start: float, available: float, request: Move) -> float:
    if not request.toward:
        end = round(metres(start) + available, 2)
        return end if end >= NEAREST_UNENGAGED else start
    end = round(metres(start) - available, 2)
    return position.ENGAGED if end <= REACH else max(end, NEAREST_UNENGAGED)


def _offer(resolution: Resolution, reactor: Combatant, target: Combatant) -> None:
    encounter = own(resolution.encounter)
    if not any((o.reactor, o.target, o.round) == (reactor.id, target.id, encounter.round) for o in encounter.offers):
        fresh = reactor.turn is not None
        encounter.offers.append(Offer(resolution.new_id(), reactor.id, target.id, encounter.round, fresh))
        resolution.did(reactor, D20Acted("may_strike"), target)
