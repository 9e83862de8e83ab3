import re

import pytest

from bot.play.randomness import SeededDice
from bot.render.numbers import working
from bot.rules.dice.numeric import NumericRoll, Rolled, roll_numeric
from bot.rules.dice.numeric_notation import parse_numeric


def seeded(text):
    return roll_numeric(parse_numeric(text).tree, SeededDice(1))


@pytest.mark.parametrize(
    ("text", "rolled", "expected"),
    [
        ("4d6kh3+2", [Rolled([6, 5, 3, 1], [3])], "4d6kh3 (6, 5, 3, ~~1~~) + 2"),
        ("d20+1 adv", [Rolled([4, 17], [0])], "2d20kh1 (~~4~~, 17) + 1"),
        ("2d6!", [Rolled([6, 2], [], {0: [6, 1]})], "2d6! (6!+6!+1, 2)"),
        ("(1d4-1d6)*2*3", [Rolled([3]), Rolled([5])], "(1d4 (3) − 1d6 (5)) × 2 × 3"),
        ("3", [], "3"),
    ],
)
def test_the_working_shows_every_face(text, rolled, expected):
    assert working(NumericRoll(parse_numeric(text).tree, rolled, 0), len(expected)) == expected


def test_a_long_roll_shows_what_fits_and_counts_the_rest():
    text = working(seeded("500d100+1d4"), 200)
    shown, more = re.fullmatch(r"500d100 \((.*), … (\d+) more\) \+ 1d4 \(\d\)", text).groups()
    assert 190 < len(text) <= 200
    assert len(shown.split(", ")) + int(more) == 500


@pytest.mark.parametrize("text", ["30d6!kh3 + 4d8dl1 + 2d4", "1d20", "123456"])
def test_no_limit_is_passed_and_no_markdown_is_cut(text):
    roll = seeded(text)
    for limit in range(300):
        shown = working(roll, limit)
        assert len(shown) <= limit
        assert shown.count("~") % 4 == 0
