"""Building and rolling a pool, bare or for a check or an attack."""

import re
from functools import lru_cache

from bot.rules.dice.pool import DIFFICULTIES, Difficulty, Part, PoolRoll, Ratings, build, difficulty, roll_pool
from bot.rules.dice.pool_notation import parse_modifiers, parse_symbols
from bot.rules.encounter.game import Game
from bot.rules.encounter.parts import Modifier
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.events import Reason
from bot.rules.narrative.facts import Hindrance, Rated, Source
from bot.rules.narrative.state import NarrativeEncounter
from bot.rules.words import matches


@lru_cache(maxsize=512)
def modifier_parts(game: Game, reason: Reason, text: str) -> tuple[Part, ...]:
    game.refuse_foreign_notation("modifiers", text)
    return tuple(parse_modifiers(text, game.vocabulary, reason)) if text else ()


def parts_of(game: Game, modifiers: list[Modifier]) -> list[Part]:
    return [part for reason, text in modifiers for part in modifier_parts(game, reason, text)]


def difficulty_parts(game: Game, text: str) -> list[Part]:
    if len(named := matches(text, DIFFICULTIES)) == 1:
        return [difficulty(named[0])]
    game.refuse_foreign_notation("difficulty", text)
    return list(modifier_parts(game, Source("difficulty"), text))


def roll(resolution: Resolution, parts: list[Part], entered: str) -> PoolRoll:
    """Starts the next numbered roll."""
    game, fight = resolution.game.for_pools, resolution.fight
    resolution.allow_entered(entered)
    resolution.next_roll()
    if forgotten := resolution.forgotten_dice:
        if entered:
            raise Refusal("That roll was entered from real dice. Undo it and enter the new result.")
        parts = [*parts, *parts_of(game, forgotten)]
    convert = fight.options.convert if isinstance(fight, NarrativeEncounter) else None
    pool = build(_without_replaced(parts), resolution.universe.convert_excess if convert is None else convert)
    if re.fullmatch(r" *[1-9][0-9]* *", entered):
        raise Refusal("A natural number belongs to the d20 game. For a pool, enter its symbols.", "2 success 1 boon")
    if entered and not pool.simple:
        return PoolRoll(pool, entered=parse_symbols(entered, game.vocabulary))
    return roll_pool(pool, game.universe.faces, resolution)


def opposition(parts: list[Part]) -> tuple[int, int, int]:
    """Difficulty dice, how many of them are upgraded, and Bane Dice."""
    dice = build(_without_replaced(parts)).dice
    return dice.get("trial", 0) + dice.get("crisis", 0), dice.get("crisis", 0), dice.get("bane", 0)


def require_no_easier(resolution: Resolution, by_the_rules: list[Part], typed: list[Part]) -> None:
    """A player may add dice in the open, but not replace or take away what the rules have set."""
    if not typed or resolution.is_gm or resolution.encounter.options.light:
        return
    eased = any(new < old for old, new in zip(opposition(by_the_rules), opposition(by_the_rules + typed), strict=True))
    if eased or any(isinstance(part.reason, Ratings) for part in typed):
        resolution.forbid(Hindrance("eased"))


def _without_replaced(parts: list[Part]) -> list[Part]:
    """A named difficulty replaces an earlier one, and typed ratings such as 3/2 replace the first that were given."""
    named = [part for part in parts if isinstance(part.reason, Difficulty)]
    if len(named) > 1:
        parts = [part for part in parts if not isinstance(part.reason, Difficulty) or part is named[-1]]
    rated = parts and isinstance(parts[0].reason, Rated | Ratings)
    return parts[1:] if rated and any(isinstance(part.reason, Ratings) for part in parts[1:]) else parts
