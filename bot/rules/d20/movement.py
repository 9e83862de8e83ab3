"""Moving in metres, and the Attacks of Opportunity that it offers."""

import re

from bot.rules.content.universe import Universe
from bot.rules.encounter import actions, conditions, position
from bot.rules.encounter.game import Game
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.requests import Move
from bot.rules.model.sheet import Sheet
from bot.rules.model.state import Combatant, Offer, Turn
from bot.rules.words import tidy

REACH = 2.0
NEAREST_UNENGAGED = 3.0
DEFAULT_SPEED = 10.0
MAX_METRES = 9999
_METRES = re.compile(r"(?:within )?([0-9]{1,4}(?:[.,][0-9]{1,2})?) ?(?:m|metres?|meters?)?")


def speed(universe: Universe, sheet: Sheet) -> float:
    return universe.speeds.get(sheet.kind, DEFAULT_SPEED) if sheet.speed is None else sheet.speed


def left(universe: Universe, who: Combatant, turn: Turn) -> float:
    return max(0, round(speed(universe, who.sheet) * (2 if turn.dashed else 1) - turn.metres, 2))


def metres(distance: float) -> float:
    return REACH if distance == position.ENGAGED else max(distance, NEAREST_UNENGAGED)


def read_range(game: Game, text: str) -> float:
    text = tidy(text).casefold()
    if text == "melee":
        return position.ENGAGED
    if not (found := _METRES.fullmatch(text)):
        game.refuse_foreign(text)
        raise Refusal(f"Give the range in metres, up to {MAX_METRES}.", "range:7.5")
    stated = float(found[1].replace(",", "."))
    return position.ENGAGED if stated <= REACH else max(stated, NEAREST_UNENGAGED)


def move(resolution: Resolution, who: Combatant, turn: Turn, other: Combatant, request: Move) -> None:
    game, encounter = resolution.game, resolution.encounter
    start = position.distance(encounter, who, other)
    ground = actions.terrain(resolution, request)
    counted = not encounter.options.light
    available = left(resolution.universe, who, turn) if counted else speed(resolution.universe, who.sheet) + ground
    end = game.read_range(request.range) if request.range else _as_far_as_possible(start, available - ground, request)
    travelled = metres(start) - metres(end) if request.toward else metres(end) - metres(start)
    if travelled <= 0:
        where = f"{who.label} is {game.range_name(start)} from {other.label}"
        stuck = not request.range and not (request.toward and start == position.ENGAGED)
        raise Refusal(f"{where}, with {available:g} m of movement left." if stuck else f"{where} already.")
    cost = round(travelled + ground, 2)
    resolution.forbid(conditions.movement_obstacle(resolution.universe, who))
    if counted and cost > available:
        resolution.forbid(f"That move takes {cost:g} m, and {who.label} has {available:g} m left.")
    turn.metres += cost
    if who.turn and (prone := who.condition(resolution.universe.current("Prone"))):
        conditions.lift(resolution, who, prone)

    def follow(third: Combatant, was: float, on_the_line: float) -> float:
        if on_the_line == position.ENGAGED and metres(was) - travelled <= REACH:
            return on_the_line
        return max(NEAREST_UNENGAGED, metres(was) - travelled, min(metres(was) + travelled, on_the_line))

    near, origin = position.engaged_with(encounter, who), who.place
    position.move(resolution, who, other, end, follow)
    deed = "closes with" if end == position.ENGAGED else "moves toward" if request.toward else "moves away from"
    position.tell_move(resolution, who, deed, other, f"{cost:g} m moved, now {game.range_name(end)}")
    low, high = sorted((origin, who.place))
    passed = [c for c in encounter.combatants if c is not other and low < c.place < high and c not in near]
    # Nobody can strike at someone whom they have not noticed.
    for enemy in [] if who.lurking else near + passed:
        left_behind = enemy.side != who.side and position.distance(encounter, who, enemy) != position.ENGAGED
        if left_behind and not enemy.down and encounter.round not in enemy.reactions:
            _offer(resolution, enemy, who)


def _as_far_as_possible(start: float, available: float, request: Move) -> float:
    if not request.toward:
        end = round(metres(start) + available, 2)
        return end if end >= NEAREST_UNENGAGED else start
    end = round(metres(start) - available, 2)
    return position.ENGAGED if end <= REACH else max(end, NEAREST_UNENGAGED)


def _offer(resolution: Resolution, reactor: Combatant, target: Combatant) -> None:
    encounter = resolution.encounter
    if not any((o.reactor, o.target, o.round) == (reactor.id, target.id, encounter.round) for o in encounter.offers):
        encounter.offers.append(
            Offer(resolution.new_id(), reactor.id, target.id, encounter.round, reactor.turn is not None)
        )
        resolution.did(reactor, "may make an Attack of Opportunity on", target)
