"""Odds before the roll. The real rules build the roll, on a scene that is thrown away."""

from copy import deepcopy

from msgspec.structs import replace

from bot.rules import rolling
from bot.rules.encounter import attacks, people, position, projection
from bot.rules.encounter.state import Turn
from bot.rules.errors import Refusal
from bot.rules.events import Rolled
from bot.rules.game import AttackOdds
from bot.rules.requests import Attack, Roll, Who
from bot.rules.scene import Scene
from bot.rules.sheet import Sheet


def rehearsed_roll(scene: Scene, dice: str, who: Who = "") -> Rolled:
    rolling.roll(scene, Roll(dice, who=who))
    return _first_roll(scene)


def attack_odds(scene: Scene, request: Attack) -> tuple[Rolled, AttackOdds]:
    game, gm = scene.game, scene.is_gm
    who = people.controlled(scene, request.who)
    target = attacks.choose_target(scene, who, request.target)
    weapon = attacks.choose_weapon(scene, who.sheet, attacks.in_hand(game, who), request.weapon)
    defended = projection.shows_defenses(target, gm)
    if not defended:
        target.sheet, target.held = Sheet(target.name), ""
    before = deepcopy(target)
    if weapon.melee and not request.range:
        position.correct(scene.encounter, who, target, position.ENGAGED)
    game.attack(scene, who, Turn(slot=0), target, weapon, request)
    rolled = _first_roll(scene)
    odds = game.attack_odds(rolled, who, before, weapon, defended)
    return rolled, odds if projection.shows_numbers(before, gm) and not before.down else replace(odds, drop=None)


def _first_roll(scene: Scene) -> Rolled:
    for event in scene.events:
        if isinstance(event, Rolled):
            return event
    raise Refusal("That check fails without a roll.")
