"""Conditions: gaining and losing them, their durations, their ongoing Wounds, and what they prevent."""

import re
from collections.abc import Callable
from difflib import get_close_matches

from msgspec.structs import replace

from bot.rules.content.sheet_parser import clean_name
from bot.rules.content.universe import ConditionRule, Universe
from bot.rules.encounter import control, harm
from bot.rules.encounter.parts import Attempt
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.outcomes import ConditionChanged, FailedUnrolled
from bot.rules.model.questions import Choice, Question
from bot.rules.model.reasons import Obstacle
from bot.rules.model.requests import AddCondition, RemoveCondition
from bot.rules.model.state import MAX_AMOUNT, MAX_CONDITIONS, Combatant, Condition
from bot.rules.words import fold, matches, pick

MAX_TURNS = 999

_FREE_TEXT = ConditionRule()


def rule(universe: Universe, name: str) -> ConditionRule:
    return universe.conditions.get(name, _FREE_TEXT)


def having(universe: Universe, who: Combatant, test: Callable[[ConditionRule], object]) -> list[Condition]:
    return [condition for condition in who.conditions if test(rule(universe, condition.name))]


def movement_obstacle(universe: Universe, who: Combatant, ignoring: str = "") -> Obstacle | None:
    names = tuple(c.name for c in having(universe, who, lambda rule: rule.no_movement) if c.name != ignoring)
    return Obstacle("immobile", who.mention, conditions=names) if names else None


def inflict(resolution: Resolution, who: Combatant, name: str, turns: int | None = None, amount: int = 0) -> Condition:
    data = rule(resolution.universe, name)
    turns = data.turns if turns is None else turns
    if condition := who.condition(name):
        condition.turns = min(MAX_TURNS, condition.turns + turns) if condition.turns and turns else 0
        resolution.did(who, ConditionChanged("extended", name, condition.turns, condition.amount))
        return condition
    if len(who.conditions) >= MAX_CONDITIONS:
        raise Refusal(f"{who.label} already has {MAX_CONDITIONS} conditions, which is the limit.")
    # A lost Action is this turn's if it is still unspent; everything else starts counting next turn.
    fresh = who.turn is not None and (who.turn.action or not data.no_action)
    condition = Condition(name, turns, fresh, amount or data.wounds)
    who.conditions.append(condition)
    resolution.did(who, ConditionChanged("gained", name, turns, condition.amount))
    return condition


def needless(who: Combatant, name: str) -> Obstacle | None:
    """Why inflicting it would change nothing."""
    condition = who.condition(name)
    lasting = condition and not condition.turns
    return Obstacle("has_lasting_condition", who.mention, conditions=(name,)) if lasting else None


def lift(resolution: Resolution, who: Combatant, condition: Condition) -> None:
    who.conditions.remove(condition)
    resolution.did(who, ConditionChanged("ended", condition.name))


def deal_harm(resolution: Resolution, who: Combatant, at_end: bool) -> None:
    for condition in who.conditions:
        if condition.amount and condition.at_end == at_end and not condition.fresh:
            harm.wound(resolution, who, condition.amount, condition.name)


def count_down(resolution: Resolution, who: Combatant) -> None:
    for condition in list(who.conditions):
        if condition.fresh:
            condition.fresh = False
        elif condition.turns == 1:
            lift(resolution, who, condition)
        elif condition.turns:
            condition.turns -= 1


def fails_unrolled(resolution: Resolution, attempt: Attempt, skill: str) -> bool:
    """Whether a condition makes this check fail by itself; if so, the table is told."""
    universe, who = resolution.universe, attempt.who
    if not who or skill not in universe.skills or not universe.skills[skill].spoken:
        return False
    if found := having(universe, who, lambda rule: rule.no_speech):
        resolution.did(who, FailedUnrolled(skill, found[0].name, private=bool(attempt.secret)))
    return bool(found)


def after_attack(resolution: Resolution, who: Combatant) -> None:
    for condition in having(resolution.universe, who, lambda rule: rule.ends_on_attack):
        lift(resolution, who, condition)


def add(resolution: Resolution, request: AddCondition) -> None:
    who = control.controlled(resolution, request.target, "target")
    if not 0 <= (request.turns or 0) <= MAX_TURNS or not 0 <= request.amount <= MAX_AMOUNT:
        raise Refusal(f"Turns run from 0 (until removed) to {MAX_TURNS}, and the amount up to {MAX_AMOUNT}.")
    if request.difficulty:
        resolution.require_gm("set the check that ends a condition")
        resolution.game.checks.validate_difficulty(request.difficulty)
    name = _named(resolution, who, request)
    new = not who.condition(name)
    resolution.decided("adds_condition", who)
    condition = inflict(resolution, who, name, request.turns, request.amount)
    condition.difficulty = request.difficulty or condition.difficulty
    if new:
        condition.at_end = request.at_end


def remove(resolution: Resolution, request: RemoveCondition) -> None:
    who = control.controlled(resolution, request.target, "target")
    if not who.conditions:
        raise Refusal(f"{who.label} has no conditions.")
    suffered = [condition.name for condition in who.conditions]
    typed = request.condition if matches(request.condition, suffered) else bare(resolution.universe, request.condition)
    name = pick(typed, suffered, f"condition on {who.label}")
    resolution.decided("removes_condition", who)
    lift(resolution, who, next(condition for condition in who.conditions if condition.name == name))


def suggested(name: str, data: ConditionRule) -> str:
    return f"{name}: {data.summary}" if data.summary else name


def bare(universe: Universe, typed: str) -> str:
    """A listed condition's name, if the text is its suggestion as shown, which may have been cut short."""
    start = fold(typed.removesuffix("…"))
    shown = [name for name, data in universe.conditions.items() if fold(suggested(name, data)).startswith(start)]
    return next((name for name in shown if start.startswith(f"{fold(name)}:")), typed)


def recognise(universe: Universe, who: Combatant, typed: str) -> tuple[str, list[str]]:
    """The known condition that the text names or, failing that, the text itself and those that it resembles."""
    typed = clean_name(bare(universe, typed))
    known = list(dict.fromkeys([*universe.conditions, *(condition.name for condition in who.conditions)]))
    former = [new for old, new in universe.rename.items() if new in known and fold(old) == fold(typed)]
    found = matches(typed, known, whole=True) or former or matches(typed, known)
    if len(found) == 1:
        return found[0], []
    texts = [typed.title(), *re.findall(r"\w+", typed.title())]
    near = [name for text in texts for name in get_close_matches(text, universe.conditions, cutoff=0.8)]
    return typed, found or list(dict.fromkeys(near))


def _named(resolution: Resolution, who: Combatant, request: AddCondition) -> str:
    """A known condition or free text. A near miss is asked about, since as free text it would do nothing."""
    if request.as_typed:
        return clean_name(request.condition)
    name, near = recognise(resolution.universe, who, request.condition)
    if near:
        choices = [Choice(known, replace(request, condition=known)) for known in near]
        choices.append(Choice(f"“{name}”, as typed", replace(request, as_typed=True)))
        raise Question(f"Which condition is “{name}”?", choices)
    return name
