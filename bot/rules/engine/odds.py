"""Odds before the roll. The real rules build the roll, on a copy of the state that is thrown away."""

from copy import deepcopy

from msgspec.structs import replace

from bot.rules.encounter import attacks, control, position, projection
from bot.rules.encounter.parts import AttackOdds, Strike
from bot.rules.encounter.resolution import Resolution
from bot.rules.engine import rolling
from bot.rules.errors import Refusal
from bot.rules.model.events import Rolled
from bot.rules.model.requests import Attack, Roll, Who
from bot.rules.model.sheet import Sheet


def rehearsed_roll(resolution: Resolution, dice: str, who: Who = "") -> Rolled:
    rolling.roll(resolution, Roll(dice, who=who))
    return _first_roll(resolution)


def attack_odds(resolution: Resolution, request: Attack) -> tuple[Rolled, AttackOdds]:
    game, gm = resolution.game, resolution.is_gm
    who = control.controlled(resolution, request.who)
    target = attacks.choose_target(resolution, who, request.target)
    weapon = attacks.choose_weapon(resolution, who.sheet, who.weapon, request.weapon)
    defended = projection.shows_defenses(target, gm)
    if not defended:
        target.sheet, target.held = Sheet(target.name), ""
    before = deepcopy(target)
    if weapon.melee and not request.range:
        position.correct(resolution.encounter, who, target, position.ENGAGED)
    strike = Strike(who, game.state.turn(slot=0), target, weapon)
    game.attacks.resolve(resolution, strike, request)
    rolled = _first_roll(resolution)
    odds = game.attacks.odds(rolled, replace(strike, target=before), defended)
    return rolled, odds if projection.shows_numbers(before, gm) and not before.down else replace(odds, drop=None)


def _first_roll(resolution: Resolution) -> Rolled:
    for event in resolution.events:
        if isinstance(event, Rolled):
            return event
    raise Refusal("That check fails without a roll.")
