"""Keeping a roll's symbols for spending."""

from bot.rules.dice.pool import PoolRoll
from bot.rules.encounter import projection
from bot.rules.encounter.resolution import Resolution
from bot.rules.model.events import Rolled
from bot.rules.model.requests import Check
from bot.rules.model.state import Combatant
from bot.rules.narrative.facts import RollClosed
from bot.rules.narrative.state import Hit, OpenRoll, own

MAX_OPEN_ROLLS = 300
MAX_BANE_ROLLS = 50
"""Of rolls with only Banes left, which pile up under a GM who always attacks and ends in one step."""


def keep(resolution: Resolution, who: Combatant, rolled: Rolled, hit: Hit | None = None, free: bool = False) -> None:
    assert isinstance(rolled.result, PoolRoll)
    net, encounter, target = rolled.result.net, own(resolution.encounter), rolled.target.id if rolled.target else 0
    if not (net.boons or net.breakthroughs or net.calamities):
        return
    roll = OpenRoll(
        rolled.number, resolution.context.step, who.id, boons=max(0, net.boons), banes=max(0, -net.boons),
        breakthroughs=net.breakthroughs, calamities=net.calamities, target=target, hit=hit, free=free,
        secret=not projection.shows_result(rolled),
    )  # fmt: skip
    if roll.secret:
        asker = resolution.request.asker if isinstance(resolution.request, Check) else 0
        roll.readers = [asker] * bool(asker) + [rolled.user] * (rolled.secret == "gm" and not who.concealed)
    if rolled.purpose == "initiative":
        roll.last_round = max(1, encounter.round)
    encounter.rolls.append(roll)
    if len(encounter.rolls) > MAX_BANE_ROLLS:
        _make_room(resolution)


def _make_room(resolution: Resolution) -> None:
    encounter = own(resolution.encounter)
    bane_rolls = [roll.number for roll in encounter.rolls if roll.balance == roll.banes and not roll.secret]
    dropped = set(bane_rolls[:-MAX_BANE_ROLLS])
    encounter.rolls = [roll for roll in encounter.rolls if roll.number not in dropped]
    if len(encounter.rolls) > MAX_OPEN_ROLLS:
        oldest = encounter.rolls.pop(0)
        resolution.emit(RollClosed(oldest.number, MAX_OPEN_ROLLS, private=oldest.secret))
