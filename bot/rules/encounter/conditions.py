"""Conditions and granted dice: their durations, ongoing Wounds, and what they add to a roll."""

from collections.abc import Callable
from difflib import get_close_matches

from msgspec.structs import replace

from bot.rules.encounter import harm, people
from bot.rules.encounter.state import MAX_AMOUNT, MAX_CONDITIONS, Combatant, Condition, Grant
from bot.rules.errors import Refusal
from bot.rules.game import Trial
from bot.rules.profiles import clean_name
from bot.rules.questions import Choice, Question
from bot.rules.requests import AddCondition, RemoveCondition
from bot.rules.scene import Scene
from bot.rules.universe import ConditionRule, Universe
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


def inflict(scene: Scene, who: Combatant, name: str, turns: int | None = None, amount: int = 0) -> Condition:
    data = rule(scene.universe, name)
    turns = data.turns if turns is None else turns
    if condition := who.condition(name):
        condition.turns = min(MAX_TURNS, condition.turns + turns) if condition.turns and turns else 0
        scene.did(who, f"stays {describe(condition)}")
        return condition
    if len(who.conditions) >= MAX_CONDITIONS:
        raise Refusal(f"{who.label} already has {MAX_CONDITIONS} conditions, which is the limit.")
    # A lost Action is this turn's if it is still unspent; everything else starts counting next turn.
    fresh = who.turn is not None and (who.turn.action or not data.no_action)
    condition = Condition(name, turns, fresh, amount or data.wounds)
    who.conditions.append(condition)
    scene.did(who, f"is {describe(condition)}", detail=data.summary)
    return condition


def lift(scene: Scene, who: Combatant, condition: Condition) -> None:
    who.conditions.remove(condition)
    scene.did(who, f"is no longer {condition.name}")


def strike(scene: Scene, who: Combatant, at_end: bool) -> None:
    for condition in who.conditions:
        if condition.amount and condition.at_end == at_end and not condition.fresh:
            harm.wound(scene, who, condition.amount, condition.name)


def count_down(scene: Scene, who: Combatant) -> None:
    for condition in list(who.conditions):
        if condition.fresh:
            condition.fresh = False
        elif condition.turns == 1:
            lift(scene, who, condition)
        elif condition.turns:
            condition.turns -= 1
    who.grants = [replace(grant, fresh=False) for grant in who.grants if grant.fresh]


def grant(source: Combatant, receiver: Combatant, modifiers: str) -> None:
    if len(receiver.grants) >= MAX_GRANTS:
        raise Refusal(f"{receiver.label} already has {MAX_GRANTS} grants of dice waiting, which is the limit.")
    receiver.grants.append(Grant(modifiers, source.ref, fresh=receiver.turn is not None))


def own_modifiers(
    universe: Universe, who: Combatant, characteristic: str, first_strike: bool, uses_grants: bool = True
) -> list[tuple[str, str]]:
    """The reason and dice text of all that they bring to a roll. What works once is used up."""
    found = []
    for condition in who.conditions:
        data = rule(universe, condition.name)
        if data.checks and (not data.characteristics or characteristic in data.characteristics):
            found.append((condition.name, data.checks))
        if first_strike and data.first_strike and not condition.used:
            found.append((condition.name, data.first_strike))
            condition.used = True
    if uses_grants:
        found += [("granted" if g.source.concealed else f"from {g.source.name}", g.modifiers) for g in who.grants]
        who.grants = []
    return found


def target_modifiers(universe: Universe, target: Combatant, melee: bool) -> list[tuple[str, str]]:
    rules = [(condition.name, rule(universe, condition.name)) for condition in target.conditions]
    against = [(name, data.melee_against if melee else data.ranged_against) for name, data in rules]
    return [(f"target {name}", text) for name, text in against if text]


def fails_unrolled(scene: Scene, trial: Trial, skill: str) -> bool:
    """Whether a condition makes this check fail by itself; if so, the table is told."""
    universe, who = scene.universe, trial.who
    if not who or skill not in universe.skills or not universe.skills[skill].spoken:
        return False
    found = having(universe, who, lambda rule: rule.no_speech)
    if found:
        scene.did(who, f"fails {skill} without a roll", detail=found[0].name, private=bool(trial.secret))
    return bool(found)


def after_attack(scene: Scene, who: Combatant) -> None:
    for condition in having(scene.universe, who, lambda rule: rule.ends_on_attack):
        lift(scene, who, condition)


def add(scene: Scene, request: AddCondition) -> None:
    who = people.controlled(scene, request.target, "target")
    if not 0 <= (request.turns or 0) <= MAX_TURNS or not 0 <= request.amount <= MAX_AMOUNT:
        raise Refusal(f"Turns run from 0 (until removed) to {MAX_TURNS}, and the amount up to {MAX_AMOUNT}.")
    if request.difficulty:
        scene.require_gm("set the check that ends a condition")
        scene.game.check_dice_text(request.difficulty)
    name = _named(scene, who, request)
    new = not who.condition(name)
    scene.ruled("adds a condition to", who)
    condition = inflict(scene, who, name, request.turns, request.amount)
    condition.difficulty = request.difficulty or condition.difficulty
    if new:
        condition.at_end = request.at_end


def remove(scene: Scene, request: RemoveCondition) -> None:
    who = people.controlled(scene, request.target, "target")
    if not who.conditions:
        raise Refusal(f"{who.label} has no conditions.")
    name = pick(request.condition, [condition.name for condition in who.conditions], f"condition on {who.label}")
    scene.ruled("removes a condition from", who)
    lift(scene, who, next(condition for condition in who.conditions if condition.name == name))


def _named(scene: Scene, who: Combatant, request: AddCondition) -> str:
    """A known condition or free text. A near miss is asked about, since as free text it would do nothing."""
    typed = clean_name(request.condition)
    known = list(dict.fromkeys([*scene.universe.conditions, *(condition.name for condition in who.conditions)]))
    former = {fold(old): new for old, new in scene.universe.rename.items() if new in known}
    if exact := [name for name in known if fold(name) == fold(typed)]:
        return exact[0]
    if request.as_typed:
        return typed
    found = [former[fold(typed)]] if fold(typed) in former else matches(typed, known)
    if len(found) == 1:
        return found[0]
    if near := found or get_close_matches(typed.title(), scene.universe.conditions, cutoff=0.8):
        choices = [Choice(name, replace(request, condition=name)) for name in near]
        raise Question(
            f"Which condition is “{typed}”?",
            [*choices, Choice(f"“{typed}”, as typed", replace(request, as_typed=True))],
        )
    return typed
