"""Keeping a roll's symbols for spending."""

from bot.rules.dice.pool import PoolRoll
from bot.rules.encounter import projection
from bot.rules.encounter.state import Combatant, Hit, OpenRoll
from bot.rules.events import Did, Rolled
from bot.rules.requests import Check
from bot.rules.scene import Scene

MAX_OPEN_ROLLS = 300
MAX_BANE_ROLLS = 50
"""Of rolls with only Banes left, which pile up under a GM who always attacks and ends in one step."""


def keep(
    scene: Scene, who: Combatant, result: PoolRoll, target: int = 0, hit: Hit | None = None, free: bool = False
) -> None:
    """Records the symbols of the roll that has just been made."""
    net, encounter = result.net, scene.encounter
    if not (net.boons or net.breakthroughs or net.calamities):
        return
    rolled = next(event for event in reversed(scene.events) if isinstance(event, Rolled))
    roll = OpenRoll(
        rolled.number, scene.context.step, who.id, max(0, net.boons), max(0, -net.boons), net.breakthroughs,
        net.calamities, target, hit, free=free, secret=not projection.shows_result(rolled),
    )  # fmt: skip
    if roll.secret:
        asker = scene.request.asker if isinstance(scene.request, Check) else 0
        roll.readers = [asker] * bool(asker) + [rolled.user] * (rolled.secret == "gm" and not who.concealed)
    if rolled.purpose == "initiative":
        roll.last_round = max(1, encounter.round)
    encounter.rolls.append(roll)
    if len(encounter.rolls) > MAX_BANE_ROLLS:
        _make_room(scene)


def _make_room(scene: Scene) -> None:
    encounter = scene.encounter
    bane_rolls = [roll.number for roll in encounter.rolls if roll.balance == roll.banes and not roll.secret]
    dropped = set(bane_rolls[:-MAX_BANE_ROLLS])
    encounter.rolls = [roll for roll in encounter.rolls if roll.number not in dropped]
    if len(encounter.rolls) > MAX_OPEN_ROLLS:
        oldest = encounter.rolls.pop(0)
        scene.emit(Did(f"Only {MAX_OPEN_ROLLS} rolls stay open, so #{oldest.number} closes.", private=oldest.secret))
