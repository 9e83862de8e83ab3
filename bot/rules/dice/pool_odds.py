"""Exact odds of a symbol pool, as whole-number weights.

Each face is a term of a polynomial, and a polynomial is one big integer with a field for each outcome. Rolling
another die is then a few shifts and adds, which run at the speed of C and can't overflow.
"""

from collections import Counter
from collections.abc import Callable
from math import prod

from msgspec import Struct

from bot.rules.dice.pool import Faces, Pool
from bot.rules.dice.symbols import Net, cancel

MAX_TABLE_WORK = 4_000_000_000
"""Bits moved. Seventy ordinary dice stay under it."""


class Spread(Struct, frozen=True):
    """The weight of each value, out of the total."""

    weights: dict[int, int]
    total: int

    def chance(self, wanted: Callable[[int], bool]) -> float:
        return sum(weight for value, weight in self.weights.items() if wanted(value)) / self.total

    @property
    def mean(self) -> float:
        return sum(value * weight for value, weight in self.weights.items()) / self.total


class PoolOdds:
    def __init__(self, pool: Pool, faces: Faces) -> None:
        self._simple = pool.simple
        self._automatic = cancel(pool.automatic)
        self._dice = [([cancel(face) for face in faces[die]], count) for die, count in pool.dice.items()]
        self.total = prod(len(sides) ** count for sides, count in self._dice)

    @property
    def success(self) -> float:
        return 1.0 if self._simple else self.successes.chance(lambda net: net > 0)

    @property
    def successes(self) -> Spread:
        return Spread(self._weights(lambda net: net.successes), self.total)

    @property
    def boons(self) -> Spread:
        return Spread(self._weights(lambda net: net.boons), self.total)

    @property
    def breakthrough(self) -> float:
        return self._at_least_one(lambda net: net.breakthroughs)

    @property
    def calamity(self) -> float:
        return self._at_least_one(lambda net: net.calamities)

    def table(self, without_breakthroughs: bool = False) -> dict[tuple[int, int], int] | None:
        """The weight of each pair of net Successes and net Boons; None if that is past the work limit."""
        if without_breakthroughs and self._automatic.breakthroughs:
            return {}
        lowest, highest = self._bounds(lambda net: net.boons)
        fewest, most = self._bounds(lambda net: net.successes)
        row = highest - lowest + 1
        shifts = sum(len(sides) * count for sides, count in self._dice)
        if row * (most - fewest + 1) * self.total.bit_length() * shifts > MAX_TABLE_WORK:
            return None
        weights = self._weights(lambda net: net.successes * row + net.boons, without_breakthroughs)
        return {((key - lowest) // row, (key - lowest) % row + lowest): weight for key, weight in weights.items()}

    def _bounds(self, value: Callable[[Net], int]) -> tuple[int, int]:
        low, high = (sum(pick(map(value, sides)) * count for sides, count in self._dice) for pick in (min, max))
        return low + value(self._automatic), high + value(self._automatic)

    def _at_least_one(self, count_of: Callable[[Net], int]) -> float:
        if count_of(self._automatic):
            return 1.0
        none: int = prod(sum(not count_of(net) for net in sides) ** count for sides, count in self._dice)
        return float((self.total - none) / self.total)

    def _weights(self, value: Callable[[Net], int], without_breakthroughs: bool = False) -> dict[int, int]:
        size = self.total.bit_length() // 8 + 1
        packed, lowest = 1, value(self._automatic)
        for sides, count in self._dice:
            terms = Counter(value(net) for net in sides if not (without_breakthroughs and net.breakthroughs))
            least = min(terms, default=0)
            lowest += least * count
            shifts_by_weight: dict[int, list[int]] = {}
            for term, weight in terms.items():
                shifts_by_weight.setdefault(weight, []).append((term - least) * size * 8)
            for _ in range(count):
                rolled = 0
                for weight, shifts in shifts_by_weight.items():
                    scaled = packed * weight if weight > 1 else packed
                    for shift in shifts:
                        rolled += scaled << shift
                packed = rolled
        return unpacked(packed, size, lowest)


def unpacked(packed: int, size: int, lowest: int) -> dict[int, int]:
    """The fields, of so many bytes each, that are not zero, numbered from the lowest outcome."""
    data = packed.to_bytes(packed.bit_length() // 8 + 1, "little")
    fields = [int.from_bytes(data[start : start + size], "little") for start in range(0, len(data), size)]
    return {key: weight for key, weight in enumerate(fields, lowest) if weight}
