"""Building a pool of symbol dice from its parts, and rolling it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from bot.rules.dice.result import Result
from bot.rules.dice.source import Dice
from bot.rules.dice.symbols import Net, cancel
from bot.rules.errors import Refusal
from bot.rules.facts import AnyOf, Fact

Die = Literal["mastery", "ability", "boon", "crisis", "trial", "bane"]
Faces = Mapping[Die, Sequence[str]]

POSITIVE: tuple[Die, ...] = ("mastery", "ability", "boon")
NEGATIVE: tuple[Die, ...] = ("crisis", "trial", "bane")
DICE = POSITIVE + NEGATIVE
DIFFICULTIES = {"Simple": 0, "Easy": 1, "Average": 2, "Hard": 3, "Severe": 4, "Extreme": 5}
GUIDELINE = 12
MAX_POOL = 100

_CONVERSION_ORDER: tuple[tuple[Die, Die], ...] = (("boon", "bane"), ("ability", "trial"), ("mastery", "crisis"))


class Difficulty(Fact, frozen=True, tag="difficulty"):
    name: str


class Ratings(Fact, frozen=True, tag="ratings"):
    """Typed in place of a sheet's, as in 3/2."""

    characteristic: int
    skill: int


class Part(Struct, frozen=True, omit_defaults=True):
    """What one cause, such as a skill, a difficulty or cover, does to a pool."""

    reason: str | AnyOf[Fact] = ""
    add: dict[Die, int] = {}
    remove: dict[Die, int] = {}
    upgrade: int = 0
    downgrade: int = 0
    upgrade_difficulty: int = 0
    downgrade_difficulty: int = 0
    symbols: str = ""
    simple: bool = False


class Pool(Struct, frozen=True, omit_defaults=True):
    parts: list[Part]
    dice: dict[Die, int] = {}
    automatic: str = ""
    converted: int = 0
    raised_to_minimum: bool = False
    simple: bool = False

    @property
    def size(self) -> int:
        return sum(self.dice.values())


class PoolRoll(Result, frozen=True, tag="pool"):
    pool: Pool
    faces: dict[Die, list[str]] = {}
    entered: str | None = None

    @property
    def net(self) -> Net:
        rolled = "".join(["".join(faces) for faces in self.faces.values()])
        return cancel(rolled + (self.entered or "") + self.pool.automatic)

    @property
    def succeeded(self) -> bool:
        return self.pool.simple or self.net.successes > 0


def trained(characteristic: int, skill: int, reason: Fact) -> Part:
    mastery = min(characteristic, skill)
    dice: dict[Die, int] = {"mastery": mastery, "ability": max(characteristic, skill) - mastery}
    return Part(reason, {die: count for die, count in dice.items() if count})


def difficulty(name: str) -> Part:
    trial = DIFFICULTIES[name]
    return Part(Difficulty(name), {"trial": trial} if trial else {}, simple=not trial)


def build(parts: list[Part], convert: bool = False) -> Pool:
    """Add, upgrade, downgrade, then remove, whatever order the parts came in."""
    if any(part.simple for part in parts):
        return Pool(parts, simple=True)
    counts = dict.fromkeys(DICE, 0)
    for part in parts:
        for die, count in part.add.items():
            counts[die] += count
    if sum(counts.values()) > MAX_POOL:
        raise Refusal(f"That pool has {sum(counts.values())} dice; the limit is {MAX_POOL}.")
    only_negative = any(counts.values()) and not any(counts[die] for die in POSITIVE)
    _swap(counts, "ability", "mastery", sum([part.upgrade for part in parts]))
    _swap(counts, "trial", "crisis", sum([part.upgrade_difficulty for part in parts]))
    _swap(counts, "mastery", "ability", sum([part.downgrade for part in parts]))
    _swap(counts, "crisis", "trial", sum([part.downgrade_difficulty for part in parts]))
    for part in parts:
        for die, count in part.remove.items():
            counts[die] = max(0, counts[die] - count)
    raised = not any(counts[die] for die in (DICE if only_negative else POSITIVE))
    if raised:
        counts["ability"] = 1
    converted = _convert_excess(counts) if convert else ""
    automatic = "".join([part.symbols for part in parts]) + converted
    return Pool(parts, {die: count for die, count in counts.items() if count}, automatic, len(converted), raised)


def roll_pool(pool: Pool, faces: Faces, dice: Dice) -> PoolRoll:
    rolled = {}
    for die, count in pool.dice.items():
        sides = faces[die]
        rolled[die] = [sides[number - 1] for number in dice.roll(count, len(sides), die)]
    return PoolRoll(pool, rolled)


def _swap(counts: dict[Die, int], old: Die, new: Die, times: int) -> None:
    swapped = min(times, counts[old])
    counts[old] -= swapped
    counts[new] += swapped


def _convert_excess(counts: dict[Die, int]) -> str:
    symbols = ""
    for positive, negative in _CONVERSION_ORDER:
        while sum(counts.values()) > GUIDELINE:
            # The one-die minimum outranks the guideline.
            spare = counts[positive] if sum(counts[die] for die in POSITIVE) > 1 else 0
            if not spare and not counts[negative]:
                break
            taken = positive if spare > counts[negative] else negative
            counts[taken] -= 1
            symbols += "B" if taken == positive else "N"
    return symbols
