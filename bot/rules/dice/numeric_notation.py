"""Reading numeric dice such as 2d6+3 into a tree."""

import re

from msgspec import Struct

from bot.rules.dice import limits
from bot.rules.dice.label import split_label
from bot.rules.dice.numeric import bounds
from bot.rules.dice.numeric_label import EDGE, check_label
from bot.rules.dice.tree import PRECEDENCE, Constant, Negation, Node, Operation, Operator, Roll
from bot.rules.errors import Refusal, Unclear
from bot.rules.words import tidy

_EXAMPLE = "2d6+3"
_FLAGS = re.IGNORECASE | re.ASCII

# A bare k needs to touch its dice, so that a label may start with one.
_SELECTOR = r"(?: ?(?:keep|drop) (?:high|low)(?:est)?(?: \d+)?| ?[kd][hl]\d*| k\d+|k\d*)"
_SELECTOR_PARTS = re.compile(r"(keep|drop|k|d) ?([hl]?)(?:igh|ow)?(?:est)? ?(\d*)")
_TOKEN = re.compile(
    rf""" ?(?:(?P<roll>(?:(?P<count>\d+) ?)?d(?P<sides>\d+|%)(?P<explodes>!)?"""
    rf"""(?P<selectors>(?:{_SELECTOR}(?![a-ce-jl-wyz]))*))"""
    r"""|(?P<sign>[-+*/)−–—×÷]|\((?![a-ce-z]|d[a-z]))"""
    r"""|(?P<repeat>^\d+ ?x(?![a-ce-z])|\d+ ?(?:x\b(?! \d)|times\b)|x ?\d+(?![\da-z]))"""
    r"""|(?P<number>\d+(?!\d|(?:st|nd|rd|th)\b))"""
    rf"""|(?P<edge>(?:with )?{EDGE}))""",
    _FLAGS,
)
_OTHER_HABIT = re.compile(
    r" *(?:(?P<count>[2-9]|1[0-9]|20) +(?P<die>d(?:[0-9]+|%))|(?P<sign>[-+−])(?P<dice>[1-9]?)d20(?![0-9kd!])"
    r"|(?P<times>[0-9]+) *# *(?=[0-9]*d[0-9%f]|[0-9ygbprk]{2,}\b))",
    _FLAGS,
)
_SIGNS = {"−": "-", "–": "-", "—": "-", "×": "*", "÷": "/"}
_OPERATORS: dict[str, Operator] = {"+": "+", "-": "-", "*": "*", "/": "/"}

_Token = Constant | Roll | str


class NumericText(Struct, frozen=True):
    tree: Node
    repeat: int = 1
    label: str = ""


def parse_numeric(text: str) -> NumericText:
    try:
        if habit := _OTHER_HABIT.match(text):
            _ask_about_habit(habit)
        return _parse(text)
    except Unclear as question:
        # A button must lead to a roll, so a reading that can't be rolled is refused now.
        for _, reading in question.readings:
            _parse(reading)
        raise


def _ask_about_habit(habit: re.Match[str]) -> None:
    """Asks about an opening that other dice bots read in different ways."""
    rest = habit.string[habit.end() :]
    if habit["times"]:
        raise Refusal("To repeat a roll, use x. What follows # is a label.", f"{habit['times']}x {rest}")
    if count := habit["count"]:
        readings = [(f"One roll of {count}{habit['die']}", f"{count}{habit['die']}{rest}")]
        readings.append((f"{count} separate rolls", f"{count}x 1{habit['die']}{rest}"))
    else:
        better, dice = habit["sign"] == "+", f"{habit['dice']}d20"
        twice = f"{2 * int(habit['dice'] or 1)}d20k{'h' if better else 'l'}{habit['dice'] or 1}"
        readings = [
            (f"With {'advantage' if better else 'disadvantage'}", f"{twice}{rest}"),
            (f"Plain {'plus' if better else 'minus'} {dice}", f"{dice}{rest}" if better else f"0-{dice}{rest}"),
        ]
    raise Unclear(f"Dice bots read “{habit[0].strip()}” in two ways. Which do you mean?", readings)


def _parse(text: str) -> NumericText:
    text, label = split_label(text)
    tokens, repeat, edges, end = _scan(text)
    if end < len(text):
        words = text[end:].lstrip(",:; ")
        if not tokens or text[end:].lstrip(",:;")[:1] not in ("", " "):
            raise Refusal(f"“{_word_at(text, end)}” isn't dice notation.", _EXAMPLE)
        check_label(text[:end], words, label)
        label = tidy(f"{words} {label}".strip(), "label")
    if len(edges) == 1:
        _roll_twice(tokens, advantage="a" in edges)
    parser = _Parser(tokens)
    tree = parser.whole()
    limits.within(parser.dice * repeat, limits.MAX_DICE, "dice")
    # The other limits already keep sums small.
    if parser.scales:
        bounds(tree)
    return NumericText(tree, repeat, label)


def _scan(text: str) -> tuple[list[_Token], int, set[str], int]:
    """The arithmetic, the repeat count, the initials of any adv and dis, and where the notation ends."""
    tokens: list[_Token] = []
    edges = set()
    repeat = end = 0
    closed = False
    while found := _TOKEN.match(text, end):
        end = found.end()
        kind = found.lastgroup
        if kind == "edge":
            edges.add(found[kind].lower().removeprefix("with ")[0])
        elif closed or (repeat and kind == "repeat"):
            raise Refusal("One repeat count goes first or last. To multiply, use *.", "6x 4d6kh3")
        elif kind == "roll":
            tokens.append(_roll(found))
        elif kind == "sign":
            tokens.append(_SIGNS.get(found[kind], found[kind]))
        elif kind == "number":
            if (value := int(found[kind])) > limits.MAX_NUMBER:
                raise Refusal(f"That number is too large; the limit is {limits.MAX_NUMBER:,}.")
            tokens.append(Constant(value))
        else:
            repeat = limits.within(int(found[0].lower().strip("xtimes ")), limits.MAX_REPEATS, "repeats")
            if not repeat:
                raise Refusal("A repeat count starts at 1.", "6x 4d6kh3")
            closed = bool(tokens)
    return tokens, repeat or 1, edges, end


def _roll(found: re.Match[str]) -> Roll:
    typed_count, typed_sides, explodes, selectors = found.group("count", "sides", "explodes", "selectors")
    count = limits.within(int(typed_count), limits.MAX_DICE, "dice") if typed_count else 1
    sides = 100 if typed_sides == "%" else limits.within(int(typed_sides), limits.MAX_SIDES, "sides")
    if not count or not sides:
        raise Refusal(f"“{found['roll']}” needs at least one die with at least one side.", _EXAMPLE)
    if explodes and sides == 1:
        raise Refusal("A die with one side would explode for ever.", "3d6!")
    if not selectors:
        return Roll(count, sides, bool(explodes))
    steps = _SELECTOR_PARTS.findall(selectors.lower())
    limits.within(len(steps), limits.MAX_SELECTORS, "keep and drop operators on one set of dice")
    lowest = highest = 0
    for verb, side, typed_amount in steps:
        left, amount, keeps = count - lowest - highest, int(typed_amount or 1), verb[0] == "k"
        dropped = left - amount if keeps else amount
        if not 0 <= dropped < left:
            raise Refusal(f"“{found['roll']}” must keep at least one die and no more than it rolls.", "4d6kh3")
        if keeps == (side == "l"):
            highest += dropped
        else:
            lowest += dropped
    return Roll(count, sides, bool(explodes), lowest, highest)


def _roll_twice(tokens: list[_Token], advantage: bool) -> None:
    rolls = [(position, token) for position, token in enumerate(tokens) if isinstance(token, Roll)]
    rolls = [(position, roll) for position, roll in rolls if roll.sides == 20] or rolls
    if len(rolls) != 1 or rolls[0][1].count != 1:
        raise Refusal(
            "Advantage and disadvantage need exactly one d20, or one other die alone, to roll twice.",
            "1d20+5 adv" if advantage else "1d20+5 dis",
        )
    position, roll = rolls[0]
    tokens[position] = Roll(2, roll.sides, roll.explodes, int(advantage), int(not advantage))


def _word_at(text: str, position: int) -> str:
    position += text[position] == " "
    return text[text.rfind(" ", 0, position) + 1 :].split()[0]


class _Parser:
    """Precedence climbing, counting what the limits need as it goes."""

    __slots__ = ("dice", "operators", "pending", "scales")

    def __init__(self, tokens: list[_Token]) -> None:
        # The next token is last, and "" marks the end of the text.
        self.pending: list[_Token] = ["", *reversed(tokens)]
        self.dice = self.operators = 0
        self.scales = False

    def whole(self) -> Node:
        return self._closed_by("", 0)

    def _closed_by(self, closer: str, depth: int) -> Node:
        node = self._expression(1, depth)
        following = self.pending.pop()
        if following == closer:
            return node
        if following in ("", ")"):
            raise Refusal("The brackets don't match.", "(2d6+3)*2")
        raise Refusal("Two parts have no +, -, * or / between them. A label can follow #.", _EXAMPLE)

    def _expression(self, binding: int, depth: int) -> Node:
        node = self._operand(depth)
        while isinstance(sign := self.pending[-1], str) and PRECEDENCE.get(sign, 0) >= binding:
            self.pending.pop()
            self._count_operator()
            self.scales |= sign in "*/"
            node = Operation(_OPERATORS[sign], node, self._expression(PRECEDENCE[sign] + 1, depth))
        return node

    def _operand(self, depth: int) -> Node:
        token = self.pending.pop()
        if isinstance(token, Roll):
            self.dice += token.count
            return token
        if isinstance(token, Constant):
            return token
        if token == "(":
            return self._closed_by(")", limits.within(depth + 1, limits.MAX_NESTING, "brackets inside each other"))
        if token in ("+", "-"):
            self._count_operator()
            operand = self._operand(depth)
            return Negation(operand) if token == "-" else operand
        place = f"before “{token}”" if token else "at the end"
        raise Refusal(f"Dice or a number are missing {place}.", _EXAMPLE)

    def _count_operator(self) -> None:
        self.operators = limits.within(self.operators + 1, limits.MAX_OPERATORS, "operators")
