"""What a d20 attack is likely to do."""

from bot.rules.d20.facts import D20Roll, D20Source
from bot.rules.dice.numeric_notation import parse_numeric
from bot.rules.dice.numeric_odds import NumericOdds
from bot.rules.dice.pool_odds import Spread
from bot.rules.encounter.parts import AttackOdds
from bot.rules.model.sheet import Weapon
from bot.rules.model.state import Combatant


def attack_odds(roll: D20Roll, target: Combatant, weapon: Weapon, defended: bool) -> AttackOdds:
    odds = NumericOdds()
    once = odds.spread(parse_numeric(weapon.damage).tree)
    if not defended or roll.target is None:
        return AttackOdds(None, None, None, None, D20Source("unknown_ac", amount=_mean(once)))
    twice = odds.combined("+", once, once)
    naturals, needed = odds.spread(roll.die), roll.target - (roll.total - roll.natural)
    ordinary = naturals.chance(lambda natural: 1 < natural < 20 and natural >= needed)
    critical = naturals.chance(lambda natural: natural == 20)
    drop = None
    if "hp" in target.sheet.stats:
        left = target.sheet.stats["hp"] - target.harm.wounds
        drop = ordinary * once.chance(lambda damage: damage >= left) + critical * twice.chance(
            lambda damage: damage >= left
        )
    return AttackOdds(ordinary + critical, ordinary * _mean(once) + critical * _mean(twice), critical, drop)


def _mean(damage: Spread) -> float:
    return sum(max(0, value) * weight for value, weight in damage.weights.items()) / damage.total
