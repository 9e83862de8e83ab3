"""Rolling a d20, with advantage or disadvantage, for checks and attacks alike."""

import re

from bot.rules.d20.facts import D20Acted, D20Roll, D20Source, edge_of
from bot.rules.encounter import actions, conditions, effects
from bot.rules.encounter.game import Game
from bot.rules.encounter.parts import Attempt, Checks, Modifier
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.events import Term
from bot.rules.model.requests import Entering
from bot.rules.model.state import Combatant
from bot.rules.words import leading, pick, suggestion, tidy

MAX_TARGET = 99
_EDGES = {"adv": 1, "advantage": 1, "dis": -1, "disadv": -1, "disadvantage": -1}
_WORD = re.compile(r"[+-] ?[0-9]{1,3}(?![0-9d])|[^\s,]+")

_TARGET = re.compile(r"(?i)(?:dc|target|vs)?\s*([0-9]{1,2})")


def read_modifiers(game: Game, modifiers: list[Modifier]) -> tuple[list[Term], list[Term]]:
    """Numbers to add, and sources of advantage and disadvantage."""
    terms, edges = [], []
    for reason, text in modifiers:
        game.refuse_foreign_notation("modifiers", text)
        for word in _WORD.findall(tidy(text).casefold().replace("−", "-")):
            if word in _EDGES:
                edges.append(Term(_EDGES[word], reason))
            elif re.fullmatch(r"[+-] ?[0-9]{1,3}", word):
                terms.append(Term(int(word.replace(" ", "")), reason))
            elif word not in ("with", "and"):
                raise Refusal(f"“{word}” is not a modifier.{suggestion(word, _EDGES)}", "adv +2")
    return terms, edges


def read_target(game: Game, text: str) -> int | None:
    if not (text := tidy(text)):
        return None
    if found := _TARGET.fullmatch(text):
        return int(found[1])
    game.refuse_foreign_notation("difficulty", text)
    raise Refusal(f"A difficulty here is a target number up to {MAX_TARGET}.", "difficulty:15")


def _read_natural(game: Game, text: str) -> int:
    game.refuse_foreign_notation("result", text)
    if not re.fullmatch(r"[0-9]{1,2}", text.strip()) or not 1 <= int(text) <= 20:
        raise Refusal("Enter the natural d20, from 1 to 20.", "result:17")
    return int(text)


def roll(
    resolution: Resolution, base: list[Term], modifiers: list[Modifier], target: int | None, entered: str
) -> D20Roll:
    """Starts the next numbered roll."""
    resolution.allow_entered(entered)
    resolution.next_roll()
    terms, edges = read_modifiers(resolution.game, [*modifiers, *resolution.forgotten_dice])
    edge = edge_of(edges)
    if entered and read_modifiers(resolution.game, resolution.forgotten_dice)[1]:
        raise Refusal("That roll was entered from a real die. Undo it and enter the new result.")
    faces = [_read_natural(resolution.game, entered)] if entered else resolution.roll(2 if edge else 1, 20, "d20")
    natural = max(faces) if edge > 0 else min(faces)
    succeeded = None if target is None else natural + sum(term.amount for term in base + terms) >= target
    return D20Roll(faces, natural, base + terms, edges, target=target, succeeded=succeeded, entered=bool(entered))


class D20Checks(Checks):
    difficulties = ("5", "10", "15", "20", "25")

    def initiative(self, resolution: Resolution, group: list[Combatant], request: Entering) -> list[int]:
        if request.modifiers or resolution.tape.extras:
            raise Refusal("Initiative in the d20 game is a bare d20, with no modifiers.")
        result = roll(resolution, [], [], None, request.result)
        resolution.rolled(result, "initiative", group[0])
        if group[1:]:
            resolution.did(group[0], D20Acted("shared_roll"), *group[1:])
        return [result.total] * len(group)

    def roll(self, resolution: Resolution, attempt: Attempt) -> bool | None:
        universe, sheet = self.universe, attempt.sheet
        self.refuse_foreign_skill(attempt)
        name = pick(universe.current(attempt.skill.title()), actions.skill_names(universe, sheet), "ability or skill")
        if conditions.fails_unrolled(resolution, attempt, name):
            return False
        is_ability = name in universe.characteristics
        ability = name if is_ability else sheet.links.get(name) or universe.skills[name].characteristic
        if attempt.characteristic:
            name = ability = pick(attempt.characteristic, universe.characteristics, "ability")
        fixed_target = bool(_TARGET.fullmatch(attempt.fixed))
        modifiers = [*attempt.modifiers, ("", "" if fixed_target else attempt.fixed)]
        target = read_target(self.game, attempt.difficulty or (attempt.fixed if fixed_target else ""))
        modifiers += effects.on_check(self.game, attempt, ability)
        stated = next((stat for stat in (name, ability) if stat in sheet.stats), "")
        bonus = Term(sheet.stats[stated], stated) if stated else Term(0, D20Source("assumed", name))
        result = roll(resolution, [bonus], modifiers, target, attempt.result)
        label = f"{name}: {attempt.label}" if attempt.label else name
        resolution.rolled(result, "check", attempt.who, label=label, roller=sheet.name, secret=attempt.secret)
        return result.succeeded

    def typed(self, text: str, skills: list[str]) -> tuple[str, str] | None:
        return leading(text, skills)

    def validate_dice(self, text: str) -> None:
        if text.strip().isdigit():
            read_target(self.game, text)
        else:
            read_modifiers(self.game, [("", text)])

    def validate_difficulty(self, text: str) -> None:
        read_target(self.game, text)
