"""Rolling numeric dice."""

from collections.abc import Callable
from operator import add, floordiv, mul, sub

from msgspec import Struct

from bot.rules.dice.limits import MAX_EXPLOSIONS, MAX_TOTAL
from bot.rules.dice.source import Dice
from bot.rules.dice.tree import Constant, Negation, Node, Operator, Roll, write
from bot.rules.errors import Refusal

ARITHMETIC: dict[Operator, Callable[[int, int], int]] = {"+": add, "-": sub, "*": mul, "/": floordiv}


class Rolled(Struct, frozen=True, omit_defaults=True):
    """What one Roll showed. Dropped dice and the extra rolls of exploded ones go by position in faces."""

    faces: list[int]
    dropped: list[int] = []
    explosions: dict[int, list[int]] = {}


class NumericRoll(Struct, frozen=True, tag="numeric"):
    """A finished roll, with one Rolled for each Roll of the tree, from left to right."""

    tree: Node
    rolled: list[Rolled]
    total: int

    @property
    def expression(self) -> str:
        return write(self.tree)


def roll_numeric(tree: Node, dice: Dice) -> NumericRoll:
    rolled: list[Rolled] = []
    return NumericRoll(tree, rolled, _evaluate(tree, dice, rolled))


def bounds(node: Node) -> tuple[int, int]:
    """Numbers that the total stays between; refused if it might divide by zero or pass MAX_TOTAL."""
    if isinstance(node, Constant):
        return node.value, node.value
    if isinstance(node, Roll):
        return node.kept, node.kept * node.sides * (1 + MAX_EXPLOSIONS * node.explodes)
    if isinstance(node, Negation):
        low, high = bounds(node.operand)
        return -high, -low
    left, right = bounds(node.left), bounds(node.right)
    if node.operator == "/" and right[0] <= 0 <= right[1]:
        raise Refusal(f"That could divide by zero: “{write(node.right)}” must stay above or below 0.", "2d6/2")
    corners = [ARITHMETIC[node.operator](a, b) for a in left for b in right]
    low, high = min(corners), max(corners)
    if max(high, -low) > MAX_TOTAL:
        raise Refusal(f"That total could be too large; the limit is {MAX_TOTAL:,}.")
    return low, high


def _evaluate(node: Node, dice: Dice, rolled: list[Rolled]) -> int:
    if isinstance(node, Roll):
        return _roll(node, dice, rolled)
    if isinstance(node, Constant):
        return node.value
    if isinstance(node, Negation):
        return -_evaluate(node.operand, dice, rolled)
    return ARITHMETIC[node.operator](_evaluate(node.left, dice, rolled), _evaluate(node.right, dice, rolled))


def _roll(roll: Roll, dice: Dice, rolled: list[Rolled]) -> int:
    kind = f"d{roll.sides}"
    values = faces = dice.roll(roll.count, roll.sides, kind)
    explosions = {}
    if roll.explodes:
        values = faces.copy()
        for position, face in enumerate(faces):
            if face == roll.sides:
                explosions[position] = _explode(roll.sides, kind, dice)
                values[position] += sum(explosions[position])
    total = sum(values)
    dropped = []
    if roll.drop_lowest or roll.drop_highest:
        ranked = sorted(range(roll.count), key=values.__getitem__)
        dropped = sorted(ranked[: roll.drop_lowest] + ranked[roll.count - roll.drop_highest :])
        total -= sum([values[position] for position in dropped])
    rolled.append(Rolled(faces, dropped, explosions))
    return total


def _explode(sides: int, kind: str, dice: Dice) -> list[int]:
    extra = dice.roll(1, sides, kind)
    while extra[-1] == sides and len(extra) < MAX_EXPLOSIONS:
        extra += dice.roll(1, sides, kind)
    return extra
