from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.rules.dice.numeric import roll_numeric
from bot.rules.dice.numeric_notation import parse_numeric
from bot.rules.dice.numeric_odds import NumericOdds, cut_offs
from bot.rules.dice.pool import DICE, Pool
from bot.rules.dice.pool_odds import PoolOdds
from bot.rules.errors import Refusal
from tests.support.dice import FACES


def net(symbols):
    count = symbols.count
    return count("S") + count("T") - count("F") - count("C"), count("B") - count("N")


def exact(spread):
    return {value: Fraction(weight, spread.total) for value, weight in spread.weights.items()}


def oracle(die):
    return {value: Fraction(weight, die.denominator()) for value, weight in die.items() if weight}


FACE = st.text("SBTFNC", max_size=3)


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(DICE), min_size=1, max_size=4),
    st.fixed_dictionaries(dict.fromkeys(DICE, st.lists(FACE, min_size=2, max_size=5))),
    FACE,
)
def test_any_faces_agree_with_brute_force(dice, faces, automatic):
    rolls = ["".join(shown) + automatic for shown in product(*(faces[die] for die in dice))]
    odds = PoolOdds(Pool([], Counter(dice), automatic), faces)
    assert odds.table() == Counter(map(net, rolls))
    assert odds.table(without_breakthroughs=True) == Counter(net(roll) for roll in rolls if "T" not in roll)
    assert odds.successes.weights == Counter(net(roll)[0] for roll in rolls)
    assert odds.boons.weights == Counter(net(roll)[1] for roll in rolls)
    assert odds.success == sum(net(roll)[0] > 0 for roll in rolls) / len(rolls)
    assert odds.breakthrough == sum("T" in roll for roll in rolls) / len(rolls)
    assert odds.calamity == sum("C" in roll for roll in rolls) / len(rolls)


def test_twenty_four_dice_agree_with_icepool_far_past_64_bits():
    odds = PoolOdds(Pool([], dict.fromkeys(DICE, 4)), FACES)
    packed = sum(4 @ icepool.Die([1000 * net(face)[0] + net(face)[1] for face in FACES[die]]) for die in DICE)
    assert {1000 * s + b: Fraction(weight, odds.total) for (s, b), weight in odds.table().items()} == oracle(packed)


def test_the_largest_pool_has_its_chances_but_no_table():
    odds = PoolOdds(Pool([], {"mastery": 50, "crisis": 50}), FACES)
    assert sum(odds.successes.weights.values()) == 12**100 and odds.table() is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("12d10-3", 12 @ icepool.d10 - 3),
        ("d20+5 adv", icepool.d20.highest(2) + 5),
        ("10d8kl4", icepool.d8.lowest(10, 4)),
        ("7d6dl2dh1", icepool.d6.pool(7)[2:6].sum()),
        ("3d6!", 3 @ icepool.d6.explode(depth=7)),
        ("3d10!kh2", icepool.d10.explode(depth=5).highest(3, 2)),
        ("5d1", icepool.Die([5])),
    ],
)
def test_numeric_dice_agree_with_icepool(text, expected):
    assert exact(NumericOdds().spread(parse_numeric(text).tree)) == oracle(expected)


@pytest.mark.parametrize(
    ("text", "sides"), [("4d4dl1", [4] * 4), ("-(d6-4)/d3*d2", [6, 3, 2]), ("2d2+3d3kl2", [2, 2, 3, 3, 3])]
)
def test_odds_describe_what_rolling_does(text, sides):
    class Dealt(list):
        def roll(self, count, sides, kind):
            return [self.pop(0) for _ in range(count)]

    tree = parse_numeric(text).tree
    totals = Counter(roll_numeric(tree, Dealt(faces)).total for faces in product(*(range(1, n + 1) for n in sides)))
    assert NumericOdds().spread(tree).weights == totals


def test_the_cut_off_and_the_work_limit():
    assert cut_offs(parse_numeric("d6! + d10! + d8").tree) == {6: 7, 10: 5}
    assert NumericOdds().spread(parse_numeric("100d100").tree).mean == 5050
    for text in ("1000d1000", "d1000000", "500d100kh250", "d1000*d1000*d1000", "300d20!"):
        with pytest.raises(Refusal, match="work limit"):
            NumericOdds().spread(parse_numeric(text).tree)
