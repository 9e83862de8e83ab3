"""When unspent symbols lapse. Nobody loses one that they had no chance to spend."""

from bot.rules.encounter.resolution import Resolution
from bot.rules.model.events import Rolled
from bot.rules.model.requests import Attack
from bot.rules.model.sheet import Weapon
from bot.rules.model.state import Combatant
from bot.rules.narrative import weapons
from bot.rules.narrative.facts import Source
from bot.rules.narrative.state import CRITICAL, Hit, OpenRoll, own


def turn_began(resolution: Resolution, who: Combatant) -> None:
    if held := [roll for roll in own(resolution.encounter).rolls if roll.roller == who.id and roll.held]:
        _close_boons(resolution, who, held)
        _tidy(resolution)


def turn_ended(resolution: Resolution, who: Combatant) -> None:
    rolls = own(resolution.encounter).rolls
    just_rolled = {event.number for event in resolution.events if isinstance(event, Rolled)}
    theirs = [roll for roll in rolls if roll.roller == who.id]
    if isinstance(resolution.request, Attack) and not who.down:
        # The turn ends in the step that rolled, so that roll stays open.
        for roll in theirs:
            roll.held = roll.number in just_rolled
        theirs = [roll for roll in theirs if not roll.held]
    _close_boons(resolution, who, theirs)
    if who.side == "gm" and not (isinstance(resolution.request, Attack) or who.down or who.lurking):
        for roll in rolls:
            _close_banes(resolution, roll)
    _tidy(resolution)


def round_ended(resolution: Resolution) -> None:
    """Initiative's symbols are for its roller's first round."""
    encounter = own(resolution.encounter)
    for roll in [roll for roll in encounter.rolls if 0 < roll.last_round <= encounter.round]:
        if (who := encounter.combatant(roll.roller)) and not who.late:
            _close_boons(resolution, who, [roll])
            _close_banes(resolution, roll)
    _tidy(resolution)


def encounter_ended(resolution: Resolution) -> None:
    for who in resolution.encounter.combatants:
        _close_boons(resolution, who, [roll for roll in own(resolution.encounter).rolls if roll.roller == who.id])


def _close_boons(resolution: Resolution, who: Combatant, rolls: list[OpenRoll]) -> None:
    """Unspent Boons recover Strain, unless their roller has dropped."""
    strain, recovered = 0 if who.down else who.harm.strain, 0
    for roll in [roll for roll in rolls if roll.boons]:
        key = f"{roll.number}:boons"
        lapsed, useful = _first_time(resolution, key, roll.boons)
        # If an amendment has added Boons, the roller never chose to let those go, so they stay open.
        roll.held = roll.boons > lapsed and not who.down
        closing = useful if roll.held else roll.boons
        useful = min(closing, strain - recovered)
        resolution.tape.lapsed[key] = lapsed, useful
        roll.boons, recovered = roll.boons - closing, recovered + useful
    if recovered:
        secret = any(roll.secret for roll in rolls)
        resolution.game.harm.strain(resolution, who, -recovered, "" if secret else Source("unspent_boons"))


def _close_banes(resolution: Resolution, roll: OpenRoll) -> None:
    if roll.banes:
        key = f"{roll.number}:banes"
        resolution.tape.lapsed[key] = lapsed, _ = _first_time(resolution, key, roll.banes)
        if roll.banes <= lapsed:
            roll.banes = 0


def _first_time(resolution: Resolution, key: str, count: int) -> tuple[int, int]:
    """How many lapsed when this step was first played, and how many of those recovered Strain."""
    retake = resolution.context.retake
    return retake.lapsed.get(key, (0, 0)) if retake else (count, 0)


def _tidy(resolution: Resolution) -> None:
    encounter = own(resolution.encounter)
    encounter.rolls = [roll for roll in encounter.rolls if roll.balance]
    for roll in encounter.rolls:
        if roll.hit and not roll.boons and roll.hit.weapon.name:
            # A Breakthrough can wait for weeks, in every snapshot, so it keeps only what an injury needs.
            vicious = dict(weapons.qualities(resolution.universe, roll.hit.weapon, "vicious"))
            spent = not roll.breakthroughs or CRITICAL in roll.hit.triggered
            roll.hit = None if spent else Hit(Weapon("", "0", qualities=vicious), roll.hit.wounds)
