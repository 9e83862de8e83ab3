"""The one way that anything but the roller's own skill and the difficulty puts dice on a roll.

All effects that apply count. They are listed in this order: the weapon's, this turn's and the target's defenses;
then the roller's conditions, what the roller has been granted and the target's conditions.
"""

from msgspec import Struct
from msgspec.structs import replace

from bot.rules.content.universe import Universe
from bot.rules.encounter.game import Game
from bot.rules.encounter.parts import Attempt, Modifier
from bot.rules.errors import Refusal
from bot.rules.model.effects import Effect, Filter, Moment, Trait
from bot.rules.model.reasons import Cause, Granted
from bot.rules.model.sheet import Weapon
from bot.rules.model.state import Combatant, Condition

MAX_HELD = 20
MELEE, RANGED = Filter(needs=("melee",)), Filter(needs=("ranged",))


class Situation(Struct):
    """A roll that is about to be made, as filters see it."""

    who: Combatant | None
    traits: set[Trait]
    characteristic: str
    target: Combatant | None = None
    weapon: Weapon | None = None
    afflictions: list[str] = []
    """The conditions on a saved sheet, outside a fight."""


def attack_traits(weapon: Weapon, **others: bool) -> set[Trait]:
    traits: dict[str, bool] = {"attack": True, "melee": weapon.melee, "ranged": not weapon.melee} | others
    return {trait for trait, holds in traits.items() if holds}  # type: ignore[misc]


def on_check(game: Game, attempt: Attempt, characteristic: str) -> list[Modifier]:
    traits: set[Trait] = {"escape" if attempt.escape else "check"}
    if not attempt.free:
        traits.add("action")
    return apply(game, Situation(attempt.who, traits, characteristic, attempt.target, afflictions=attempt.afflictions))


def apply(game: Game, roll: Situation) -> list[Modifier]:
    """What the effects that apply add to the roll. Those that work once are used up."""
    who, target, universe = roll.who, roll.target, game.universe
    found = _matching(game.attacks.weapon_effects(roll.weapon), "rolling", roll) if roll.weapon else []
    if who and who.turn and who.turn.effects:
        found += _use(who.turn.effects, roll)
    if target and roll.weapon:
        found += _matching(game.attacks.defense_effects(target), "targeted", roll)
    for condition in who.conditions if who else map(Condition, roll.afflictions):
        applying = _matching(of_condition(universe, condition), "rolling", roll)
        condition.used |= any(effect.once for effect in applying)
        found += applying
    if who and who.effects:
        found += _use(who.effects, roll)
    for condition in target.conditions if target else ():
        found += _matching(of_condition(universe, condition), "targeted", roll)
    return [(effect.source, effect.dice) for effect in found]


def of_condition(universe: Universe, condition: Condition) -> list[Effect]:
    if not (rule := universe.conditions.get(name := condition.name)):
        return []
    on_target = Cause("target_condition", name)
    possible = [
        Effect(name, rule.checks, only=Filter(characteristics=tuple(rule.characteristics))),
        Effect(name, "" if condition.used else rule.first_strike, only=Filter(unless=("check",)), once=True),
        Effect(on_target, rule.melee_against, "targeted", MELEE),
        Effect(on_target, rule.ranged_against, "targeted", RANGED),
    ]
    return [effect for effect in possible if effect.dice]


def grant(giver: Combatant, receiver: Combatant, dice: str, against: int = 0) -> None:
    """Dice for the receiver's next Action, which lapse when their next turn ends."""
    if len(receiver.effects) >= MAX_HELD:
        raise Refusal(f"{receiver.label} already has {MAX_HELD} grants of dice waiting, which is the limit.")
    only = Filter(needs=("action",), against=against)
    receiver.effects.append(Effect(Granted(giver.mention), dice, only=only, once=True, turns=2 if receiver.turn else 1))


def count_down(who: Combatant) -> None:
    who.effects = [replace(effect, turns=effect.turns - 1) for effect in who.effects if effect.turns > 1]


def _use(held: list[Effect], roll: Situation) -> list[Effect]:
    applying = _matching(held, "rolling", roll)
    held[:] = [effect for effect in held if not (effect.once and effect in applying)]
    return applying


def _matching(effects: list[Effect], moment: Moment, roll: Situation) -> list[Effect]:
    return [effect for effect in effects if effect.when == moment and _passes(effect.only, roll)]


def _passes(only: Filter, roll: Situation) -> bool:
    return (
        roll.traits.issuperset(only.needs)
        and roll.traits.isdisjoint(only.unless)
        and (not only.characteristics or roll.characteristic in only.characteristics)
        and (not only.against or (roll.target is not None and roll.target.id == only.against))
    )
