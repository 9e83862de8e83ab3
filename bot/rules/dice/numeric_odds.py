"""The exact distribution of numeric dice, from the same tree that rolls them."""

from math import comb

from bot.rules.dice.limits import MAX_EXPLOSIONS
from bot.rules.dice.numeric import ARITHMETIC
from bot.rules.dice.pool_odds import Spread, unpacked
from bot.rules.dice.tree import Constant, Negation, Node, Operator, Roll
from bot.rules.errors import Refusal

MAX_WORK = 3_000_000
"""In steps of small-number arithmetic: about half a second."""
MAX_WORK_WHILE_TYPING = 30_000
RAREST_EXPLOSION = 1_000_000
"""An exploding die is followed until another roll is rarer than one in this many."""
_BITS_IN_A_STEP = 600


def explosion_cut_off(sides: int) -> int:
    """How many extra rolls of one die the odds follow."""
    return next((n for n in range(1, MAX_EXPLOSIONS) if sides ** (n + 1) >= RAREST_EXPLOSION), MAX_EXPLOSIONS)


def cut_offs(node: Node) -> dict[int, int]:
    """By number of sides, for each exploding die in the tree."""
    if isinstance(node, Roll):
        return {node.sides: explosion_cut_off(node.sides)} if node.explodes else {}
    if isinstance(node, Constant):
        return {}
    return cut_offs(node.operand) if isinstance(node, Negation) else cut_offs(node.left) | cut_offs(node.right)


class NumericOdds:
    def __init__(self, work: int = MAX_WORK) -> None:
        self._work_left = work

    def spread(self, node: Node) -> Spread:
        if isinstance(node, Constant):
            return Spread({node.value: 1}, 1)
        if isinstance(node, Negation):
            inner = self.spread(node.operand)
            return Spread({-value: weight for value, weight in inner.weights.items()}, inner.total)
        if not isinstance(node, Roll):
            return self.combined(node.operator, self.spread(node.left), self.spread(node.right))
        if node.kept < node.count:
            return self._kept(node, self._die(node))
        if not node.explodes:
            return self._plain_sum(node.count, node.sides)
        die = total = self._die(node)
        for _ in range(node.count - 1):
            total = self.combined("+", total, die)
        return total

    def combined(self, operator: Operator, left: Spread, right: Spread) -> Spread:
        total = left.total * right.total
        self._spend(len(left.weights) * len(right.weights) * (1 if operator in "+-" else 8), total.bit_length())
        apply, pairs = ARITHMETIC[operator], list(right.weights.items())
        weights: dict[int, int] = {}
        for a, a_weight in left.weights.items():
            for b, b_weight in pairs:
                value = apply(a, b)
                weights[value] = weights.get(value, 0) + a_weight * b_weight
        return Spread(weights, total)

    def _spend(self, steps: int, bits: int) -> None:
        """Charged before the work is done, so that too much is refused at once."""
        self._work_left -= steps * (1 + bits // _BITS_IN_A_STEP)
        if self._work_left < 0:
            raise Refusal("Exact odds for those dice are past the work limit. Try fewer or smaller dice.")

    def _die(self, roll: Roll) -> Spread:
        sides, depth = roll.sides, explosion_cut_off(roll.sides) if roll.explodes else 0
        self._spend(20 * sides * (depth + 1), 0)
        weights = {n * sides + face: sides ** (depth - n) for n in range(depth + 1) for face in range(1, sides)}
        return Spread(weights | {(depth + 1) * sides: 1}, sides ** (depth + 1))

    def _plain_sum(self, count: int, sides: int) -> Spread:
        """The coefficients of a power of 1 + x + … obey a three-term recurrence, so each costs one step."""
        span = count * (sides - 1)
        self._spend(20 * span, count * sides.bit_length())
        ways = [0] * sides + [1]
        for k in range(span):
            next_times_k = (k + count) * ways[-1] + (k + 1 - sides - count * sides) * ways[-sides]
            ways.append((next_times_k + (span - k + sides) * ways[-sides - 1]) // (k + 1))
        return Spread(dict(enumerate(ways[sides:], count)), sides**count)

    def _kept(self, roll: Roll, die: Spread) -> Spread:
        """Deals out the values from lowest to highest, tracking how many dice have one and the sum of those kept."""
        count, total = roll.count, die.total**roll.count
        first, last = roll.drop_lowest, count - roll.drop_highest
        size = total.bit_length() // 8 + 1
        outcomes = roll.kept * max(die.weights) + 1
        self._spend(len(die.weights) * count * count * 2 + 20 * outcomes, 0)
        self._spend(len(die.weights) * count * count // 16, outcomes * size * 8 * (1 + size // 16))
        # Each entry is a polynomial in the kept sum, packed into one integer.
        by_dealt = [1] + [0] * count
        for value, weight in sorted(die.weights.items()):
            for dealt in range(count - 1, -1, -1):
                if sums := by_dealt[dealt]:
                    for more in range(1, count - dealt + 1):
                        kept = max(0, min(dealt + more, last) - max(dealt, first))
                        ways = comb(count - dealt, more) * weight**more
                        by_dealt[dealt + more] += sums * ways << kept * value * size * 8
        return Spread(unpacked(by_dealt[count], size, 0), total)
