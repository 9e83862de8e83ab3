"""/act and /move, and the actions that a Universe defines as data."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from bot.rules.content.universe import ActionRule, Cost, Universe
from bot.rules.encounter import conditions, control, effects, position, turns
from bot.rules.encounter.game import Action, Game
from bot.rules.encounter.parts import Attempt
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.facts import Fact
from bot.rules.model.events import Did, Said
from bot.rules.model.outcomes import ActionUsed, DiceGranted, WeaponTaken
from bot.rules.model.questions import Blocked, Choice, Question, TextWanted
from bot.rules.model.reasons import Obstacle
from bot.rules.model.requests import Act, Move
from bot.rules.model.sheet import Sheet
from bot.rules.model.state import Combatant, Encounter
from bot.rules.words import fold, matches, pick, tidy

MAX_NARRATION = 1500


def narrate(resolution: Resolution, speaker: Combatant | Sheet, text: str) -> None:
    if not (text := tidy(text, "narration", MAX_NARRATION)):
        return
    if isinstance(speaker, Sheet):
        resolution.emit(Said(text, speaker.portrait, speaker.name))
    else:
        resolution.emit(Said(text, speaker.sheet.portrait, who=speaker.ref))


def suggested(key: str, action: Action) -> str:
    return f"{key}: {action.label.rstrip('…')}"


def named(game: Game, typed: str) -> Action:
    if typed in game.actions:
        return game.actions[typed]
    # A suggestion may arrive as it was shown.
    typed = next((key for key, action in game.actions.items() if fold(typed) == fold(suggested(key, action))), typed)
    game.refuse_foreign_word(typed)
    by_label = {action.label: key for key, action in game.actions.items()}
    labelled = [] if matches(typed, game.actions) else matches(typed, by_label)
    return game.actions[by_label[labelled[0]] if len(labelled) == 1 else pick(typed, game.actions, "deed")]


def act(resolution: Resolution, request: Act) -> None:
    game = resolution.game
    action = named(game, request.do)
    if action.in_turn or request.who or not resolution.is_gm:
        who = control.controlled(resolution, request.who)
    else:
        able = [c for c in resolution.encounter.combatants if action.able(resolution.encounter, c)]
        who = control.choose(resolution, "For whom?", "who", "", able)
    if not action.in_turn:
        control.note_stand_in(resolution, who)
    if not (turn := turns.take(resolution, who) if action.in_turn else game.state.turn(slot=0)):
        return
    resolution.forbid(action.obstacle(resolution.encounter, who))
    narrate(resolution, who, request.say)
    action.run(resolution, who, request, game.turns.pay(resolution, who, turn, action.cost, request.pay))


def move(resolution: Resolution, request: Move) -> None:
    who = control.controlled(resolution, request.who)
    if request.toward and request.away:
        raise Refusal("Move toward someone or away from someone, not both.")
    if not (turn := turns.take(resolution, who)):
        return
    if not request.toward and not request.away:
        raise _where_to(resolution, who, request)
    other = control.find(resolution, request.toward or request.away, "toward" if request.toward else "away")
    if other is who:
        raise Refusal("Name someone else to move toward or away from.")
    narrate(resolution, who, request.say)
    resolution.game.distance.move(resolution, who, turn, other, request)


def terrain(resolution: Resolution, request: Move) -> int:
    """What the ground adds to this move."""
    usual = resolution.encounter.options.terrain
    if request.terrain is not None and request.terrain < usual and not resolution.is_gm:
        resolution.forbid(Obstacle("terrain", amount=usual))
    return usual if request.terrain is None else request.terrain


def _where_to(resolution: Resolution, who: Combatant, request: Move) -> Refusal:
    others = [c for c in control.in_sight(resolution) if c is not who]
    choices = []
    for other in sorted(others, key=lambda c: (c.down, c.side == who.side)):
        engaged = position.distance(resolution.encounter, who, other) == position.ENGAGED
        where = position.label(resolution, who, other)
        if not engaged:
            choices.append(Choice(f"Toward {where}", replace(request, toward=other.id)))
        if engaged or other.side != who.side:
            choices.append(Choice(f"Away from {where}", replace(request, away=other.id)))
    return Question("Move where?", choices) if choices else Refusal("There is nobody to move toward or away from.")


def own_words(resolution: Resolution, text: str, prompt: str) -> str:
    if not (text := tidy(text)):
        raise TextWanted(prompt, resolution.request, "detail")
    return text


def free_form(label: str, cost: Cost, event: Callable[[str], Did]) -> Action:
    """An action that the player describes. The event is made from their words."""

    def run(resolution: Resolution, who: Combatant, request: Act, paid: Fact | None) -> None:
        resolution.did(who, replace(event(own_words(resolution, request.detail, "What do you do?")), paid=paid))

    return Action(label, cost, run)


def skill_names(universe: Universe, sheet: Sheet) -> list[str]:
    return list(dict.fromkeys([*universe.skills, *sheet.links, *universe.characteristics]))


def skill_check(label: str, choices: Callable[[Universe, Sheet], list[str]] = skill_names) -> Action:
    def run(resolution: Resolution, who: Combatant, request: Act, paid: Fact | None) -> None:
        if not request.detail:
            raise resolution.which("Which check?", "detail", choices(resolution.universe, who.sheet))
        if not request.difficulty and not request.modifiers and request.turn:
            raise resolution.which("How hard does the GM say it is?", "difficulty", resolution.game.checks.difficulties)
        attempt = Attempt(
            sheet=who.sheet, who=who, skill=request.detail, difficulty=request.difficulty,
            modifiers=[("", request.modifiers)], result=request.result,
            target=control.find(resolution, request.target, "target") if request.target else None,
        )  # fmt: skip
        resolution.game.checks.roll(resolution, attempt)

    return Action(label, "action", run)


def change_weapon(cost: Cost) -> Action:
    def run(resolution: Resolution, who: Combatant, request: Act, paid: Fact | None) -> None:
        names = [weapon.name for weapon in who.sheet.weapons if weapon.name != who.held]
        if not request.detail and len(names) > 1:
            raise resolution.which("Which weapon?", "detail", names)
        if not names:
            raise Blocked(Obstacle("no_other_weapon", who.mention))
        who.held = pick(request.detail, names, "other weapon") if request.detail else names[0]
        resolution.did(who, WeaponTaken("drawn", who.held, paid=paid))

    def obstacle(encounter: Encounter, who: Combatant) -> Obstacle | None:
        return None if len(who.sheet.weapons) > 1 else Obstacle("no_other_weapon", who.mention)

    return Action("Change weapon", cost, run, obstacle)


def from_universe(universe: Universe) -> dict[str, Action]:
    return {
        key: Action(row.label, row.cost, partial(_run, row), partial(_obstacle, universe, row), major=bool(row.ends))
        for key, row in universe.actions.items()
    }


def _candidates(universe: Universe, rule: ActionRule, encounter: Encounter, who: Combatant) -> list[Combatant]:
    if rule.target == "ally":
        found = encounter.allies(who)
    elif rule.target == "engaged":
        near = encounter.combatants if encounter.options.light else position.engaged_with(encounter, who)
        found = [who, *(c for c in near if c.side == who.side and c is not who)]
    else:
        found = [who]
    if rule.ends:
        found = [c for c in found if c.condition(rule.ends)]
    if rule.gives and not conditions.rule(universe, rule.gives).turns:
        found = [c for c in found if not c.condition(rule.gives)]
    return found


def _obstacle(universe: Universe, rule: ActionRule, encounter: Encounter, who: Combatant) -> Obstacle | None:
    if rule.moves and (stuck := conditions.movement_obstacle(universe, who, ignoring=rule.ends)):
        return stuck
    return None if _candidates(universe, rule, encounter, who) else _nobody(rule, who)


def _nobody(rule: ActionRule, who: Combatant) -> Obstacle:
    if rule.target == "self":
        condition = rule.ends or rule.gives
        return Obstacle("lacks_condition" if rule.ends else "has_condition", who.mention, conditions=(condition,))
    ends = (rule.ends,) if rule.ends else ()
    return Obstacle("no_ally" if rule.target == "ally" else "nobody_engaged", who.mention, rule.label, conditions=ends)


def _run(rule: ActionRule, resolution: Resolution, who: Combatant, request: Act, paid: Fact | None) -> None:
    game = resolution.game
    candidates = _candidates(resolution.universe, rule, resolution.encounter, who)
    if not candidates and not request.target and rule.target != "self":
        raise Blocked(_nobody(rule, who))
    target = control.choose(resolution, f"{rule.label}: whom?", "target", request.target, candidates or [who])
    if target not in candidates:
        resolution.forbid(_nobody(rule, who))
    resolution.did(who, ActionUsed(rule.label, rule.says, paid=paid), *([] if rule.target == "self" else [target]))
    if rule.strain:
        game.harm.strain(resolution, who, rule.strain, rule.label, willing=True)
    ending = target.condition(rule.ends)
    asked = (ending.difficulty if ending else "") or request.difficulty
    if rule.dice and request.difficulty and fold(request.difficulty) != fold(rule.dice) and not resolution.is_gm:
        resolution.forbid(Obstacle("fixed_dice", name=rule.label, dice=rule.dice))
    if (rule.skill or rule.characteristic) and (asked or rule.dice):
        attempt = Attempt(
            sheet=who.sheet, who=who, skill=rule.skill or rule.characteristic, characteristic=rule.characteristic,
            difficulty=asked, modifiers=[("", request.modifiers)], result=request.result, escape=rule.escape,
            fixed=rule.dice, binding=bool(rule.dice or (ending and ending.difficulty)),
        )  # fmt: skip
        if game.checks.roll(resolution, attempt) is False:
            return
    if ending:
        conditions.lift(resolution, target, ending)
    if rule.gives:
        conditions.inflict(resolution, target, rule.gives)
    if rule.grants:
        effects.grant(who, target, rule.grants)
        resolution.did(target, DiceGranted(rule.grants))
