"""When unspent symbols lapse. Nobody loses one that they had no chance to spend."""

from bot.rules.encounter.state import Combatant, Hit, OpenRoll
from bot.rules.events import Rolled
from bot.rules.exodus import health, weapons
from bot.rules.exodus.attack import CRITICAL
from bot.rules.requests import Attack
from bot.rules.scene import Scene
from bot.rules.sheet import Weapon


def turn_began(scene: Scene, who: Combatant) -> None:
    if held := [roll for roll in scene.encounter.rolls if roll.roller == who.id and roll.held]:
        _close_boons(scene, who, held)
        _tidy(scene)


def turn_ended(scene: Scene, who: Combatant) -> None:
    rolls = scene.encounter.rolls
    just_rolled = {event.number for event in scene.events if isinstance(event, Rolled)}
    theirs = [roll for roll in rolls if roll.roller == who.id]
    if isinstance(scene.request, Attack) and not who.down:
        # The turn ends in the step that rolled, so that roll stays open.
        for roll in theirs:
            roll.held = roll.number in just_rolled
        theirs = [roll for roll in theirs if not roll.held]
    _close_boons(scene, who, theirs)
    if who.side == "gm" and not (isinstance(scene.request, Attack) or who.down or who.lurking):
        for roll in rolls:
            _close_banes(scene, roll)
    _tidy(scene)


def round_ended(scene: Scene) -> None:
    """Initiative's symbols are for its roller's first round."""
    encounter = scene.encounter
    for roll in [roll for roll in encounter.rolls if 0 < roll.last_round <= encounter.round]:
        if (who := encounter.combatant(roll.roller)) and not who.late:
            _close_boons(scene, who, [roll])
            _close_banes(scene, roll)
    _tidy(scene)


def encounter_ended(scene: Scene) -> None:
    for who in scene.encounter.combatants:
        _close_boons(scene, who, [roll for roll in scene.encounter.rolls if roll.roller == who.id])


def _close_boons(scene: Scene, who: Combatant, rolls: list[OpenRoll]) -> None:
    """Unspent Boons recover Strain, unless their roller has dropped."""
    strain, recovered = 0 if who.down else who.harm.strain, 0
    for roll in [roll for roll in rolls if roll.boons]:
        key = f"{roll.number}:boons"
        lapsed, useful = _first_time(scene, key, roll.boons)
        # An amendment has left more than the roller chose to let go. Those that recovered Strain still do.
        roll.held = roll.boons > lapsed and not who.down
        closing = useful if roll.held else roll.boons
        useful = min(closing, strain - recovered)
        scene.tape.lapsed[key] = lapsed, useful
        roll.boons, recovered = roll.boons - closing, recovered + useful
    if recovered:
        secret = any(roll.secret for roll in rolls)
        health.strain(scene, who, -recovered, "" if secret else f"unspent {scene.universe.symbol_name('boon')}s")


def _close_banes(scene: Scene, roll: OpenRoll) -> None:
    if roll.banes:
        key = f"{roll.number}:banes"
        scene.tape.lapsed[key] = lapsed, _ = _first_time(scene, key, roll.banes)
        if roll.banes <= lapsed:
            roll.banes = 0


def _first_time(scene: Scene, key: str, count: int) -> tuple[int, int]:
    """How many lapsed when this step was first played, and how many of those recovered Strain."""
    retake = scene.context.retake
    return retake.lapsed.get(key, (0, 0)) if retake else (count, 0)


def _tidy(scene: Scene) -> None:
    encounter = scene.encounter
    encounter.rolls = [roll for roll in encounter.rolls if roll.balance]
    for roll in encounter.rolls:
        if roll.hit and not roll.boons and roll.hit.weapon.name:
            # A Breakthrough can wait for weeks, in every snapshot, so it keeps only what an injury needs.
            vicious = dict(weapons.qualities(scene.universe, roll.hit.weapon, "vicious"))
            spent = not roll.breakthroughs or CRITICAL in roll.hit.triggered
            roll.hit = None if spent else Hit(Weapon("", "0", qualities=vicious), roll.hit.wounds)
