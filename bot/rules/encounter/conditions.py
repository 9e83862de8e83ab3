"""Conditions and granted dice: their durations, ongoing Wounds, and what they add to a roll."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches

from msgspec.structs import replace

from bot.rules.content.sheet_parser import clean_name
from bot.rules.content.universe import ConditionRule, Universe
from bot.rules.encounter import control, harm
from bot.rules.encounter.game import Trial
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.questions import Choice, Question
from bot.rules.model.requests import AddCondition, RemoveCondition
from bot.rules.model.state import MAX_AMOUNT, MAX_CONDITIONS, Combatant, Condition, Grant
from bot.rules.words import counted, fold, matches, pick

MAX_TURNS = 999
MAX_GRANTS = 20
_FREE_TEXT = ConditionRule()


def rule(universe: Universe, name: str) -> ConditionRule:
    return universe.conditions.get(name, _FREE_TEXT)


def having(universe: Universe, who: Combatant, effect: Callable[[ConditionRule], object]) -> list[Condition]:
    return [condition for condition in who.conditions if effect(rule(universe, condition.name))]


def movement_obstacle(universe: Universe, who: Combatant, ignoring: str = "") -> str:
    names = [c.name for c in having(universe, who, lambda rule: rule.no_movement) if c.name != ignoring]
    return f"{who.label} can't move while {' and '.join(names)}." if names else ""


def action_obstacle(universe: Universe, who: Combatant) -> str:
    names = [c.name for c in having(universe, who, lambda rule: rule.no_action) if not c.fresh]
    return f"{who.label} is {names[0]} and has no Action this turn." if names else ""


def describe(condition: Condition) -> str:
    notes = [f"{condition.amount} a turn"] if condition.amount else []
    if condition.turns:
        notes.append(counted(condition.turns, "turn"))
    return f"{condition.name} ({', '.join(notes)})" if notes else condition.name


def inflict(resolution: Resolution, who: Combatant, name: str, turns: int | None = None, amount: int = 0) -> Condition:
    data = rule(resolution.universe, name)
    turns = data.turns if turns is None else turns
    if condition := who.condition(name):
        condition.turns = min(MAX_TURNS, condition.turns + turns) if condition.turns and turns else 0
        resolution.did(who, f"stays {describe(condition)}")
        return condition
    if len(who.conditions) >= MAX_CONDITIONS:
        raise Refusal(f"{who.label} already has {MAX_CONDITIONS} conditions, which is the limit.")
    # A lost Action is this turn's if it is still unspent; everything else starts counting next turn.
    fresh = who.turn is not None and (who.turn.action or not data.no_action)
    condition = Condition(name, turns, fresh, amount or data.wounds)
    who.conditions.append(condition)
    # The summary of one that usually lasts until it is ended would belie a stated duration.
    resolution.did(
        who, f"is {describe(condition)}", detail="" if turns and data.wounds and not data.turns else data.summary
    )
    return condition


def needless(who: Combatant, name: str) -> str:
    """Why inflicting it would change nothing."""
    condition = who.condition(name)
    return f"{who.label} is already {name}, until something ends it." if condition and not condition.turns else ""


def lift(resolution: Resolution, who: Combatant, condition: Condition) -> None:
    who.conditions.remove(condition)
    resolution.did(who, f"is no longer {condition.name}")


def strike(resolution: Resolution, who: Combatant, at_end: bool) -> None:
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
    who.grants = [replace(grant, fresh=False) for grant in who.grants if grant.fresh]


def grant(source: Combatant, receiver: Combatant, modifiers: str, against: int = 0) -> None:
    if len(receiver.grants) >= MAX_GRANTS:
        raise Refusal(f"{receiver.label} already has {MAX_GRANTS} grants of dice waiting, which is the limit.")
    receiver.grants.append(Grant(modifiers, source.ref, receiver.turn is not None, against))


def use_grants(who: Combatant, target: int) -> list[tuple[str, str]]:
    """The reason and text of the granted dice that count on an Action against this target, which uses them up."""
    used = [grant for grant in who.grants if grant.against in (0, target)]
    who.grants = [grant for grant in who.grants if grant.against not in (0, target)]
    return [("granted" if g.source.concealed else f"from {g.source.name}", g.modifiers) for g in used]


def check_modifiers(universe: Universe, names: Iterable[str], characteristic: str = "") -> list[tuple[str, str]]:
    """What these conditions add to a check with this characteristic or, given none, may add to any."""
    rules = [(name, rule(universe, name)) for name in names]
    return [
        (name, data.checks)
        for name, data in rules
        if data.checks and (not characteristic or not data.characteristics or characteristic in data.characteristics)
    ]


def own_modifiers(universe: Universe, who: Combatant, characteristic: str, first_strike: bool) -> list[tuple[str, str]]:
    """The reason and dice text of what their conditions bring to a roll. What works once is used up."""
    if not who.conditions:
        return []
    found = check_modifiers(universe, [condition.name for condition in who.conditions], characteristic)
    for condition in having(universe, who, lambda rule: first_strike and rule.first_strike):
        if not condition.used:
            found.append((condition.name, rule(universe, condition.name).first_strike))
            condition.used = True
    return found


def trial_modifiers(universe: Universe, trial: Trial, characteristic: str) -> list[tuple[str, str]]:
    if not trial.who:
        return check_modifiers(universe, trial.afflictions, characteristic)
    found = own_modifiers(universe, trial.who, characteristic, trial.escape)
    return found if trial.free else found + use_grants(trial.who, trial.target)


def target_modifiers(universe: Universe, target: Combatant, melee: bool) -> list[tuple[str, str]]:
    rules = [(condition.name, rule(universe, condition.name)) for condition in target.conditions]
    against = [(name, data.melee_against if melee else data.ranged_against) for name, data in rules]
    return [(f"target {name}", text) for name, text in against if text]


def fails_unrolled(resolution: Resolution, trial: Trial, skill: str) -> bool:
    """Whether a condition makes this check fail by itself; if so, the table is told."""
    universe, who = resolution.universe, trial.who
    if not who or skill not in universe.skills or not universe.skills[skill].spoken:
        return False
    found = having(universe, who, lambda rule: rule.no_speech)
    if found:
        resolution.did(who, f"fails {skill} without a roll", detail=found[0].name, private=bool(trial.secret))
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
        resolution.game.check_difficulty(request.difficulty)
    name = _named(resolution, who, request)
    new = not who.condition(name)
    resolution.ruled("adds a condition to", who)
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
    resolution.ruled("removes a condition from", who)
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
    words = re.findall(r"\w+", typed.title())
    near = [
        name for text in [typed.title(), *words] for name in get_close_matches(text, universe.conditions, cutoff=0.8)
    ]
    return typed, found or list(dict.fromkeys(near))


def _named(resolution: Resolution, who: Combatant, request: AddCondition) -> str:
    """A known condition or free text. A near miss is asked about, since as free text it would do nothing."""
    if request.as_typed:
        return clean_name(request.condition)
    name, near = recognise(resolution.universe, who, request.condition)
    if near:
        choices = [Choice(known, replace(request, condition=known)) for known in near]
        raise Question(
            f"Which condition is “{name}”?", [*choices, Choice(f"“{name}”, as typed", replace(request, as_typed=True))]
        )
    return name
