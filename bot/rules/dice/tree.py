"""The syntax tree of numeric dice, shared by rolling, odds and display.

Stored rolls hold these structs, so their tags and field names must not change.
"""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

Operator = Literal["+", "-", "*", "/"]


class Constant(Struct, frozen=True, tag="constant"):
    value: int


class Roll(Struct, frozen=True, omit_defaults=True, tag="roll"):
    """The sum of like dice, after dropping some. At least one is kept.

    An exploding die adds its extra rolls to its own value, and only then are dice dropped.
    """

    count: int
    sides: int
    explodes: bool = False
    drop_lowest: int = 0
    drop_highest: int = 0

    @property
    def kept(self) -> int:
        return self.count - self.drop_lowest - self.drop_highest


class Negation(Struct, frozen=True, tag="negation"):
    operand: Node


class Operation(Struct, frozen=True, tag="operation"):
    """Division rounds down. In a parsed tree no divisor can be zero."""

    operator: Operator
    left: Node
    right: Node


Node = Constant | Roll | Negation | Operation

PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2}
_TIGHTEST = 3
# Unlike * and a leading -, these signs mean nothing to markdown.
_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "/"}


def roll_notation(roll: Roll) -> str:
    text = f"{roll.count}d{roll.sides}{'!' if roll.explodes else ''}"
    if roll.drop_lowest and roll.drop_highest:
        return f"{text}dl{roll.drop_lowest}dh{roll.drop_highest}"
    if roll.drop_lowest or roll.drop_highest:
        return f"{text}{'kh' if roll.drop_lowest else 'kl'}{roll.kept}"
    return text


def write(node: Node, write_roll: Callable[[Roll], str] = roll_notation, binding: int = 0) -> str:
    """Notation with only the brackets it needs. Rolls are written from left to right."""
    if isinstance(node, Roll):
        return write_roll(node)
    if isinstance(node, Constant):
        return str(node.value)
    if isinstance(node, Negation):
        return f"−{write(node.operand, write_roll, _TIGHTEST)}"
    precedence = PRECEDENCE[node.operator]
    left = write(node.left, write_roll, precedence)
    text = f"{left} {_SIGNS[node.operator]} {write(node.right, write_roll, precedence + 1)}"
    return f"({text})" if precedence < binding else text
