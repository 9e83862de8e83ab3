"""Rolling symbol pools: bare, or as a character's check."""

import re
from functools import lru_cache

from bot.rules.content.universe import Universe
from bot.rules.dice.pool import DIFFICULTIES, POSITIVE, Part, PoolRoll, build, difficulty, roll_pool, trained
from bot.rules.dice.pool_notation import parse_modifiers, parse_symbols
from bot.rules.encounter import actions, conditions
from bot.rules.encounter.game import Game, Trial
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.exodus import open_rolls
from bot.rules.exodus.sheet_parser import DEFAULT_CHARACTERISTIC
from bot.rules.model.events import Purpose, Rolled, Secrecy
from bot.rules.model.sheet import Sheet
from bot.rules.model.state import Combatant
from bot.rules.words import matches, pick


@lru_cache(maxsize=512)
def modifier_parts(game: Game, reason: str, text: str) -> tuple[Part, ...]:
    if edge := re.search(r"(?i)\b(adv|dis)(adv)?(antage)?\b", text):
        raise game.foreign(f"“{edge[0]}”")
    return tuple(parse_modifiers(text, game.vocabulary, reason)) if text else ()


def parts_of(game: Game, modifiers: list[tuple[str, str]]) -> list[Part]:
    return [part for reason, text in modifiers for part in modifier_parts(game, reason, text)]


def rating(sheet: Sheet, characteristic: str) -> int:
    return sheet.stats.get(characteristic, DEFAULT_CHARACTERISTIC)


def pairing(universe: Universe, sheet: Sheet, typed: str, characteristic: str = "") -> tuple[str, str]:
    """The characteristic and skill of a check. A bare characteristic has no skill."""
    name = pick(universe.current(typed.title()), actions.skill_names(universe, sheet), "skill")
    skill = "" if name in universe.characteristics else name
    if characteristic:
        return pick(characteristic, universe.characteristics, "characteristic"), skill
    return (sheet.links.get(skill) or universe.skills[skill].characteristic) if skill else name, skill


def base_part(sheet: Sheet, characteristic: str, skill: str) -> Part:
    value, ranks = rating(sheet, characteristic), sheet.stats.get(skill, 0)
    reason = f"{characteristic} {value}{'' if characteristic in sheet.stats else ' assumed'}"
    return trained(value, ranks, f"{reason}, {skill} {ranks}" if skill else reason)


def roll_parts(
    resolution: Resolution,
    parts: list[Part],
    entered: str,
    who: Combatant | None = None,
    purpose: Purpose = "roll",
    label: str = "",
    secret: Secrecy = "",
    roller: str = "",
    target: Combatant | None = None,
    range: str = "",
    notes: list[str] | None = None,
    character: int = 0,
) -> PoolRoll:
    game, fight = resolution.game.for_pools, resolution.fight
    resolution.allow_entered(entered)
    number = resolution.next_roll()
    if forgotten := resolution.forgotten_dice:
        if entered:
            raise Refusal("That roll was entered from real dice. Undo it and enter the new result.")
        parts = [*parts, *parts_of(game, forgotten)]
    pool = build(_latest_word(parts), fight.options.convert if fight else resolution.universe.convert_excess)
    if re.fullmatch(r" *[1-9][0-9]* *", entered):
        raise Refusal("A natural number belongs to the d20 game. For a pool, enter its symbols.", "2 success 1 boon")
    if entered and not pool.simple:
        result = PoolRoll(pool, entered=parse_symbols(entered, game.vocabulary))
    else:
        result = roll_pool(pool, game.universe.faces, resolution)
    resolution.emit(
        Rolled(
            number,
            resolution.actor.id,
            result,
            purpose,
            label,
            target.ref if target else None,
            range,
            notes or [],
            secret,
            "" if who else roller or resolution.actor.name,
            character=character,
            who=who.ref if who else None,
        )
    )
    return result


def _latest_word(parts: list[Part]) -> list[Part]:
    """A named difficulty replaces an earlier one, and typed ratings such as 3/2 replace the sheet's."""
    named = [part for part in parts if part.reason in DIFFICULTIES]
    if len(named) > 1:
        parts = [part for part in parts if part.reason not in DIFFICULTIES or part is named[-1]]
    from_sheet = parts and parts[0].reason and parts[0].reason not in DIFFICULTIES
    return parts[1:] if from_sheet and any(map(_is_ratings, parts[1:])) else parts


def opposition(parts: list[Part]) -> tuple[int, int, int]:
    """Difficulty dice, how many of them are upgraded, and Bane Dice."""
    dice = build(_latest_word(parts)).dice
    return dice.get("trial", 0) + dice.get("crisis", 0), dice.get("crisis", 0), dice.get("bane", 0)


def require_no_easier(resolution: Resolution, by_the_rules: list[Part], typed: list[Part]) -> None:
    """A player may add dice in the open, but not replace or take away what the rules have set."""
    if not typed or resolution.is_gm or resolution.encounter.options.light:
        return
    eased = any(new < old for old, new in zip(opposition(by_the_rules), opposition(by_the_rules + typed), strict=True))
    if eased or any(_is_ratings(part) for part in typed):
        resolution.forbid(
            "Adding dice is up to the player, but replacing or removing those that the rules set needs the GM."
        )


def _is_ratings(part: Part) -> bool:
    return part.reason.startswith("characteristic ")


def difficulty_parts(game: Game, text: str) -> list[Part]:
    if text.strip().isdigit():
        raise game.foreign("A target number")
    named = matches(text, DIFFICULTIES)
    return [difficulty(named[0])] if len(named) == 1 else list(modifier_parts(game, "difficulty", text))


def typed_difficulty(game: Game, text: str) -> list[Part]:
    """Refuses positive dice, which would join the roller's own or replace them."""
    parts = difficulty_parts(game, text)
    crisis, trial = (sum(part.add.get(die, 0) for part in parts) for die in POSITIVE[:2])
    if crisis or trial:
        opposed = " ".join(f"{count} {die}" for count, die in ((crisis, "crisis"), (trial, "trial")) if count)
        raise Refusal(
            f"“{text}” is a roller's own dice, not a difficulty. To roll against an opponent with that pool:",
            f"difficulty:{opposed}",
        )
    return parts


def check_parts(resolution: Resolution, trial: Trial) -> tuple[list[Part], str]:
    """The pool of a check, and the name it goes by."""
    game, universe = resolution.game, resolution.universe
    characteristic, skill = pairing(universe, trial.sheet, trial.skill, trial.characteristic)
    against = typed_difficulty(game, trial.difficulty) if trial.difficulty else difficulty_parts(game, trial.fixed)
    parts = [base_part(trial.sheet, characteristic, skill), *against, *trial.parts]
    typed = parts_of(game, trial.modifiers)
    if trial.binding:
        require_no_easier(resolution, parts, typed)
    parts += typed
    if not any(part.simple for part in parts):
        parts += parts_of(game, conditions.trial_modifiers(universe, trial, characteristic))
    return parts, skill or characteristic


def check(resolution: Resolution, trial: Trial) -> bool:
    who = trial.who
    parts, name = check_parts(resolution, trial)
    if conditions.fails_unrolled(resolution, trial, name):
        return False
    label = f"{name}: {trial.label}" if trial.label else name
    strained = [c.id for c in resolution.context.characters if c.sheet.name == trial.sheet.name and c.harm.strain]
    character = strained[0] if strained and not who and not trial.secret else 0
    result = roll_parts(
        resolution, parts, trial.result, who, trial.purpose, label, trial.secret, trial.sheet.name, character=character
    )
    if who:
        open_rolls.keep(resolution, who, result, free=trial.free)
    return result.succeeded
