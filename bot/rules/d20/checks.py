"""Rolling a d20, with advantage or disadvantage, for checks and attacks alike."""

import re

from bot.rules.dice.pool import DIFFICULTIES
from bot.rules.encounter import actions, conditions
from bot.rules.encounter.game import Game, Trial
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.events import D20Roll, Rolled, Term, edge_of
from bot.rules.words import matches, pick, suggestion, tidy

MAX_TARGET = 99
_EDGES = {"adv": 1, "advantage": 1, "dis": -1, "disadv": -1, "disadvantage": -1}
_WORD = re.compile(r"[+-] ?[0-9]{1,3}(?![0-9d])|[^\s,]+")
_SYMBOL_DICE = re.compile(r"(?i)boon|bane|upgrade|downgrade|success|failure|breakthrough|calamit")
_TARGET = re.compile(r"(?i)(?:dc|target|vs)?\s*([0-9]{1,2})")


def read_modifiers(game: Game, modifiers: list[tuple[str, str]]) -> tuple[list[Term], list[Term]]:
    """Numbers to add, and sources of advantage and disadvantage."""
    terms, edges = [], []
    for reason, text in modifiers:
        if found := _SYMBOL_DICE.search(text):
            raise game.foreign(f"“{found[0]}”")
        for word in _WORD.findall(tidy(text).casefold().replace("−", "-")):
            if word in _EDGES:
                edges.append(Term(_EDGES[word], reason or "as asked"))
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
    if matches(text, DIFFICULTIES):
        raise game.foreign(f"The difficulty “{text}”")
    raise Refusal(f"A difficulty here is a target number up to {MAX_TARGET}.", "difficulty:15")


def _read_natural(game: Game, text: str) -> int:
    if _SYMBOL_DICE.search(text):
        raise game.foreign("A result in symbols")
    if not re.fullmatch(r"[0-9]{1,2}", text.strip()) or not 1 <= int(text) <= 20:
        raise Refusal("Enter the natural d20, from 1 to 20.", "result:17")
    return int(text)


def roll(
    resolution: Resolution, base: list[Term], modifiers: list[tuple[str, str]], target: int | None, entered: str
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
    return D20Roll(faces, natural, base + terms, edges, target, succeeded, bool(entered))


def check(resolution: Resolution, trial: Trial) -> bool | None:
    universe, sheet, who = resolution.universe, trial.sheet, trial.who
    name = pick(universe.current(trial.skill.title()), actions.skill_names(universe, sheet), "ability or skill")
    if conditions.fails_unrolled(resolution, trial, name):
        return False
    ability = (
        name if name in universe.characteristics else sheet.links.get(name) or universe.skills[name].characteristic
    )
    if trial.characteristic:
        name = ability = pick(trial.characteristic, universe.characteristics, "ability")
    fixed_target = bool(_TARGET.fullmatch(trial.fixed))
    modifiers = [*trial.modifiers, ("", "" if fixed_target else trial.fixed)]
    target = read_target(resolution.game, trial.difficulty or (trial.fixed if fixed_target else ""))
    modifiers += conditions.trial_modifiers(universe, trial, ability)
    stated = next((stat for stat in (name, ability) if stat in sheet.stats), "")
    bonus = Term(sheet.stats[stated], stated) if stated else Term(0, f"{name}, assumed")
    result = roll(resolution, [bonus], modifiers, target, trial.result)
    label = f"{name}: {trial.label}" if trial.label else name
    roller, ref = ("", who.ref) if who else (sheet.name, None)
    resolution.emit(
        Rolled(
            resolution.last_roll,
            resolution.actor.id,
            result,
            "check",
            label,
            secret=trial.secret,
            roller=roller,
            who=ref,
        )
    )
    return result.succeeded
