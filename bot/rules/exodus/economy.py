"""One Action and up to two Maneuvers, and the Maneuvers that need no data."""

from bot.rules.content.universe import Cost, Universe
from bot.rules.dice.pool import Die
from bot.rules.encounter import conditions
from bot.rules.encounter.game import Deed
from bot.rules.encounter.resolution import Resolution
from bot.rules.exodus import health
from bot.rules.model.requests import Act, Pay
from bot.rules.model.state import Combatant, Encounter, Turn
from bot.rules.words import counted, pick

MAX_MANEUVERS = 2
COVER = {"Light": 1, "Heavy": 2}
BOON: Die = "boon"


def action_obstacle(universe: Universe, who: Combatant, turn: Turn) -> str:
    if turn.action:
        return f"{who.label} has already used their Action this turn."
    return conditions.action_obstacle(universe, who)


def obstacle(universe: Universe, who: Combatant, turn: Turn, cost: Cost) -> str:
    if cost == "action":
        return action_obstacle(universe, who, turn)
    if cost != "maneuver" or not turn.maneuvers:
        return ""
    if turn.maneuvers >= MAX_MANEUVERS:
        return f"{who.label} can't take more than two Maneuvers in a turn."
    return action_obstacle(universe, who, turn) and health.strain_obstacle(who, universe.maneuver_strain)


def pay(resolution: Resolution, who: Combatant, turn: Turn, cost: Cost, how: Pay) -> str:
    universe = resolution.universe
    if resolution.encounter.options.light or cost not in ("action", "maneuver"):
        return ""
    if cost == "action":
        resolution.forbid(action_obstacle(universe, who, turn))
        turn.action = True
        return ""
    turn.maneuvers += 1
    if turn.maneuvers > MAX_MANEUVERS:
        resolution.forbid(f"{who.label} can't take more than two Maneuvers in a turn.")
    if turn.maneuvers != MAX_MANEUVERS:
        return ""
    price = universe.maneuver_strain
    if how == "ask" and price and not action_obstacle(universe, who, turn):
        ways = [] if health.strain_obstacle(who, price) else [(f"Suffer {price} Strain", "strain")]
        raise resolution.question(
            "How do you pay for a second Maneuver?", "pay", [*ways, ("Give up the Action", "action")]
        )
    if how == "action":
        pay(resolution, who, turn, "action", "")
        return "in place of the Action"
    if price:
        resolution.game.strain(resolution, who, price, "second Maneuver", voluntary=True)
    return ""


def budget(universe: Universe, who: Combatant, turn: Turn) -> str:
    has_action = not action_obstacle(universe, who, turn)
    left = ["Action"] if has_action else []
    if not turn.maneuvers:
        left.append("free Maneuver")
    elif not obstacle(universe, who, turn, "maneuver"):
        left.append(f"second Maneuver ({universe.maneuver_strain} Strain{' or the Action' if has_action else ''})")
    aimed = f" · aiming, +{counted(turn.aims, f'{universe.die_name(BOON)} Die')}" if turn.aims else ""
    return f"Left: {', '.join(left) or 'Quick Actions only'}{aimed}"


def _aim(resolution: Resolution, who: Combatant, request: Act, paid: str) -> None:
    if who.turn:
        who.turn.aims += 1
    resolution.did(who, "aims", detail=paid)


def _aim_obstacle(encounter: Encounter, who: Combatant) -> str:
    return "Aiming helps an attack later this turn, and the Action is spent." if who.turn and who.turn.action else ""


def _take_cover(resolution: Resolution, who: Combatant, request: Act, paid: str) -> None:
    if not request.detail and request.turn:
        raise resolution.question("What kind of cover?", "detail", [(f"{kind} cover", kind) for kind in COVER])
    kind = pick(request.detail.lower().removesuffix("cover") or "Light", COVER, "cover")
    who.cover = COVER[kind]
    resolution.did(who, f"takes {cover_name(who.cover)}", detail=paid)


def cover_name(cover: int) -> str:
    return "heavy cover" if cover >= COVER["Heavy"] else "light cover"


DEEDS = {
    "aim": Deed("Aim", "maneuver", _aim, _aim_obstacle, major=True),
    "cover": Deed("Take cover", "maneuver", _take_cover),
}
