"""Odds and numeric dice, beside the libraries that do the same."""

from collections import Counter
from collections.abc import Callable
from functools import partial, reduce
from operator import add
from timeit import Timer
from typing import Any

import d20
import dyce
import icepool

from benchmarks.report import duration, table
from bot.play.randomness import SystemDice
from bot.play.universes import built_in
from bot.render.numbers import working
from bot.rules.dice.numeric import roll_numeric
from bot.rules.dice.numeric_notation import parse_numeric
from bot.rules.dice.pool import DICE, Die, Pool
from bot.rules.dice.pool_odds import PoolOdds
from bot.rules.dice.symbols import cancel

FACES = built_in()["exodus"].game.universe.faces
EXPRESSIONS = ("1d20+5", "4d6kh3", "2d20kh1+7", "(2d6+3)*2-1d4", "8d6", "100d6")


def best(work: Callable[[], object]) -> float:
    timer = Timer(work)
    number, _ = timer.autorange()
    return min(timer.repeat(3, number)) / number


def ours(dice: dict[Die, int]) -> object:
    odds = PoolOdds(Pool([], dice), FACES)
    return odds.table(), odds.breakthrough, odds.calamity


def theirs(make: Callable[[dict[int, int]], Any], dice: dict[Die, int]) -> object:
    """Successes and Boons are packed into one integer, and the two rare symbols are summed apart."""

    def total(value: Callable[[str], int], kinds: list[Die]) -> Any:
        return reduce(add, (dice[die] @ make(Counter(map(value, FACES[die]))) for die in kinds))

    packed = total(lambda face: 1000 * cancel(face).successes + cancel(face).boons, list(dice))
    return dict(packed.items()), total(lambda f: f.count("T"), ["mastery"]), total(lambda f: f.count("C"), ["crisis"])


def roll_and_format(text: str, dice: SystemDice) -> str:
    roll = roll_numeric(parse_numeric(text).tree, dice)
    return f"{working(roll, 1500)} = {roll.total}"


def d20_uncached(text: str, roller: Any) -> str:
    roller._parse_cache.clear()
    return str(roller.roll(text))


def run() -> None:
    rows = []
    for each in (2, 5):
        dice = dict.fromkeys(DICE, each)
        mine = best(partial(ours, dice))
        rivals = [best(partial(theirs, make, dice)) for make in (icepool.Die, dyce.H)]
        rows.append([f"{6 * each}", duration(mine), *map(duration, rivals), f"{min(rivals) / mine:.1f}×"])
    table("Odds", ["Mixed dice", "Boonbane", "icepool", "dyce", "Faster by"], rows)
    rows = []
    for text in EXPRESSIONS:
        mine, rival = (
            best(partial(roll_and_format, text, SystemDice())),
            best(partial(d20_uncached, text, d20.Roller())),
        )
        rows.append([f"`{text}`", duration(mine), duration(rival), f"{rival / mine:.1f}×"])
    table("Parse, roll and format", ["Dice", "Boonbane", "d20", "Faster by"], rows)
