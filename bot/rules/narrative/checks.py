"""A character's check: their characteristic and skill against a difficulty."""

from bot.rules.content.universe import Universe
from bot.rules.dice.pool import DIFFICULTIES, POSITIVE, Part, trained
from bot.rules.encounter import actions, conditions, effects
from bot.rules.encounter.parts import Attempt, Checks
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.sheet import Sheet
from bot.rules.narrative import open_rolls, pools
from bot.rules.narrative.facts import Rated
from bot.rules.words import pick

DEFAULT_CHARACTERISTIC = 2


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
    return trained(value, ranks, Rated(characteristic, value, characteristic not in sheet.stats, skill, ranks))


class NarrativeChecks(Checks):
    difficulties = tuple(DIFFICULTIES)

    def roll(self, resolution: Resolution, attempt: Attempt) -> bool:
        who, sheet = attempt.who, attempt.sheet
        self.refuse_foreign_skill(attempt)
        parts, name = self.parts(resolution, attempt)
        if conditions.fails_unrolled(resolution, attempt, name):
            return False
        result = pools.roll(resolution, parts, attempt.result)
        label = f"{name}: {attempt.label}" if attempt.label else name
        rolled = resolution.rolled(result, "check", who, label=label, roller=sheet.name, secret=attempt.secret)
        if who:
            open_rolls.keep(resolution, who, rolled, free=attempt.free)
        elif not attempt.secret:
            strained = (c.id for c in resolution.context.characters if c.sheet.name == sheet.name and c.harm.strain)
            rolled.character = next(strained, 0)
        return result.succeeded

    def parts(self, resolution: Resolution, attempt: Attempt) -> tuple[list[Part], str]:
        """The pool of a check, and the name it goes by."""
        game = self.game
        characteristic, skill = pairing(self.universe, attempt.sheet, attempt.skill, attempt.characteristic)
        stated = attempt.difficulty
        against = self._opposing(stated) if stated else pools.difficulty_parts(game, attempt.fixed)
        parts = [base_part(attempt.sheet, characteristic, skill), *against, *attempt.parts]
        typed = pools.parts_of(game, attempt.modifiers)
        if attempt.binding:
            pools.require_no_easier(resolution, parts, typed)
        parts += typed
        if not any(part.simple for part in parts):
            parts += pools.parts_of(game, effects.on_check(game, attempt, characteristic))
        return parts, skill or characteristic

    def validate_dice(self, text: str) -> None:
        pools.difficulty_parts(self.game, text)

    def validate_difficulty(self, text: str) -> None:
        self._opposing(text)

    def _opposing(self, text: str) -> list[Part]:
        """Refuses positive dice, which would join the roller's own or replace them."""
        parts = pools.difficulty_parts(self.game, text)
        crisis, trial = (sum(part.add.get(die, 0) for part in parts) for die in POSITIVE[:2])
        if crisis or trial:
            opposed = " ".join(f"{count} {die}" for count, die in ((crisis, "crisis"), (trial, "trial")) if count)
            raise Refusal(
                f"“{text}” is a roller's own dice, not a difficulty. To roll against an opponent with that pool:",
                f"difficulty:{opposed}",
            )
        return parts
