from collections import Counter

import pytest

from bot.play.randomness import SystemDice
from bot.play.universes import built_in
from bot.rules.dice.pool import Pool, roll_pool
from tests.support.dice import FACES

ROLLS = 120_000


def assert_fair(seen, weights):
    """A chi-squared test that a fair die fails less than once in a billion runs."""
    assert set(seen) == set(weights)
    expected = {face: ROLLS * weight / weights.total() for face, weight in weights.items()}
    chi_squared = sum((seen[face] - count) ** 2 / count for face, count in expected.items())
    freedom, log_odds = len(weights) - 1, 21
    assert chi_squared < freedom + 2 * (freedom * log_odds) ** 0.5 + 2 * log_odds


@pytest.mark.parametrize("sides", [2, 3, 4, 6, 8, 10, 12, 20, 100, 1000])
def test_numeric_dice_are_fair(sides):
    assert_fair(Counter(SystemDice().roll(ROLLS, sides, "")), Counter(range(1, sides + 1)))


@pytest.mark.parametrize("die", FACES)
def test_symbol_dice_show_the_rulings_faces_fairly(die):
    rolled = roll_pool(Pool([], {die: ROLLS}), built_in()["exodus"].game.universe.faces, SystemDice())
    assert_fair(Counter(rolled.faces[die]), Counter(FACES[die]))
