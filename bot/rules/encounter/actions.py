"""/act and /move, and the deeds that a Universe defines as data."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from bot.rules.content.universe import ActionRule, Cost, Universe
from bot.rules.encounter import conditions, control, position, turns
from bot.rules.encounter.game import Deed, Game, Trial
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.events import Said
from bot.rules.model.questions import Choice, Question, TextWanted
from bot.rules.model.requests import Act, Move
from bot.rules.model.sheet import Sheet
from bot.rules.model.state import Combatant, Encounter, Turn
from bot.rules.words import fold, matches, pick, tidy

MAX_NARRATION = 1500


def narrate(resolution: Resolution, who: Combatant, text: str) -> None:
    if text := tidy(text, "narration", MAX_NARRATION):
        resolution.emit(Said(text, who.sheet.portrait, who=who.ref))


def suggested(key: str, deed: Deed) -> str:
    return f"{key}: {deed.label.rstrip('…')}"


def named(game: Game, typed: str) -> Deed:
    if typed in game.deeds:
        return game.deeds[typed]
    # A suggestion may arrive as it was shown.
    typed = next((key for key, deed in game.deeds.items() if fold(typed) == fold(suggested(key, deed))), typed)
    game.refuse_foreign(typed)
    by_label = {deed.label: key for key, deed in game.deeds.items()}
    labelled = [] if matches(typed, game.deeds) else matches(typed, by_label)
    return game.deeds[by_label[labelled[0]] if len(labelled) == 1 else pick(typed, game.deeds, "deed")]


def act(resolution: Resolution, request: Act) -> None:
    game = resolution.game
    deed = named(game, request.do)
    if deed.in_turn or request.who or not resolution.is_gm:
        who = control.controlled(resolution, request.who)
    else:
        able = [c for c in resolution.encounter.combatants if deed.able(resolution.encounter, c)]
        who = control.choose(resolution, "For whom?", "who", "", able)
    turn = turns.take(resolution, who) if deed.in_turn else Turn(slot=0)
    if not turn:
        return
    if not deed.in_turn:
        control.note_stand_in(resolution, who)
    resolution.forbid(deed.obstacle(resolution.encounter, who))
    narrate(resolution, who, request.say)
    deed.run(resolution, who, request, game.pay(resolution, who, turn, deed.cost, request.pay))


def move(resolution: Resolution, request: Move) -> None:
    who = control.controlled(resolution, request.who)
    if request.toward and request.away:
        raise Refusal("Move toward someone or away from someone, not both.")
    turn = turns.take(resolution, who)
    if not turn:
        return
    if not request.toward and not request.away:
        raise _where_to(resolution, who, request)
    other = control.find(resolution, request.toward or request.away, "toward" if request.toward else "away")
    if other is who:
        raise Refusal("Name someone else to move toward or away from.")
    narrate(resolution, who, request.say)
    resolution.game.move(resolution, who, turn, other, request)


def terrain(resolution: Resolution, request: Move) -> int:
    """What the ground adds to this move."""
    usual = resolution.encounter.options.terrain
    if request.terrain is not None and request.terrain < usual and not resolution.is_gm:
        resolution.forbid(f"The GM has set terrain to add {usual} to each move.")
    return usual if request.terrain is None else request.terrain


def _where_to(resolution: Resolution, who: Combatant, request: Move) -> Refusal:
    encounter = resolution.encounter
    others = [c for c in control.in_sight(resolution) if c is not who]
    choices = []
    for other in sorted(others, key=lambda c: (c.down, c.side == who.side)):
        distance = position.distance(encounter, who, other)
        where = f"{other.name} · {resolution.game.range_name(distance)}"
        if distance != position.ENGAGED:
            choices.append(Choice(f"Toward {where}", replace(request, toward=other.id)))
        if other.side != who.side or distance == position.ENGAGED:
            choices.append(Choice(f"Away from {where}", replace(request, away=other.id)))
    return Question("Move where?", choices) if choices else Refusal("There is nobody to move toward or away from.")


def own_words(resolution: Resolution, text: str, prompt: str) -> str:
    if not (text := tidy(text)):
        raise TextWanted(prompt, resolution.request, "detail")
    return text


def free_form(label: str, cost: Cost, verb: str) -> Deed:
    def run(resolution: Resolution, who: Combatant, request: Act, paid: str) -> None:
        resolution.did(who, f"{verb}: {own_words(resolution, request.detail, 'What do you do?')}", detail=paid)

    return Deed(label, cost, run)


def skill_names(universe: Universe, sheet: Sheet) -> list[str]:
    return list(dict.fromkeys([*universe.skills, *sheet.links, *universe.characteristics]))


def skill_check(label: str, choices: Callable[[Universe, Sheet], list[str]] = skill_names) -> Deed:
    def run(resolution: Resolution, who: Combatant, request: Act, paid: str) -> None:
        names = choices(resolution.universe, who.sheet)
        if not request.detail:
            raise resolution.question("Which check?", "detail", [(name, name) for name in names])
        if not request.difficulty and not request.modifiers and request.turn:
            raise resolution.question(
                "How hard does the GM say it is?", "difficulty", [(d, d) for d in resolution.game.difficulties]
            )
        modifiers = [("", request.modifiers)]
        target = control.find(resolution, request.target, "target").id if request.target else 0
        resolution.game.check(
            resolution,
            Trial(who.sheet, who, request.detail, "", request.difficulty, modifiers, request.result, target=target),
        )

    return Deed(label, "action", run)


def change_weapon(cost: Cost) -> Deed:
    def run(resolution: Resolution, who: Combatant, request: Act, paid: str) -> None:
        names = [weapon.name for weapon in who.sheet.weapons if weapon.name != who.held]
        if not request.detail and len(names) > 1:
            raise resolution.question("Which weapon?", "detail", [(name, name) for name in names])
        if not names:
            raise Refusal(f"{who.label} has no other weapon.")
        who.held = pick(request.detail, names, "other weapon") if request.detail else names[0]
        resolution.did(who, f"readies {who.held}", detail=paid)

    def obstacle(encounter: Encounter, who: Combatant) -> str:
        return "" if len(who.sheet.weapons) > 1 else f"{who.label} has no other weapon."

    return Deed("Change weapon", cost, run, obstacle)


def from_universe(universe: Universe) -> dict[str, Deed]:
    return {
        key: Deed(rule.label, rule.cost, partial(_run, rule), partial(_obstacle, universe, rule), major=bool(rule.ends))
        for key, rule in universe.actions.items()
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


def _obstacle(universe: Universe, rule: ActionRule, encounter: Encounter, who: Combatant) -> str:
    if rule.moves and (stuck := conditions.movement_obstacle(universe, who, ignoring=rule.ends)):
        return stuck
    return "" if _candidates(universe, rule, encounter, who) else _nobody(rule, who)


def _nobody(rule: ActionRule, who: Combatant) -> str:
    if rule.target == "self":
        return f"{who.label} is not {rule.ends}." if rule.ends else f"{who.label} is already {rule.gives}."
    whom = "another ally who is able" if rule.target == "ally" else f"{who.label} or an Engaged ally"
    return f"“{rule.label}” works on {whom}{f', while {rule.ends}' if rule.ends else ''}."


def _run(rule: ActionRule, resolution: Resolution, who: Combatant, request: Act, paid: str) -> None:
    game = resolution.game
    candidates = _candidates(resolution.universe, rule, resolution.encounter, who)
    if not candidates and not request.target and rule.target != "self":
        raise Refusal(_nobody(rule, who))
    target = control.choose(resolution, f"{rule.label}: whom?", "target", request.target, candidates or [who])
    if target not in candidates:
        resolution.forbid(_nobody(rule, who))
    says = rule.says or f"uses {rule.label}{'' if rule.target == 'self' else ' on'}"
    resolution.did(who, says, *([] if rule.target == "self" else [target]), detail=paid)
    if rule.strain:
        game.strain(resolution, who, rule.strain, rule.label, voluntary=True)
    ending = target.condition(rule.ends)
    asked = (ending.difficulty if ending else "") or request.difficulty
    if rule.dice and request.difficulty and fold(request.difficulty) != fold(rule.dice) and not resolution.is_gm:
        resolution.forbid(f"“{rule.label}” is rolled against {rule.dice} unless the GM says otherwise.")
    if (rule.skill or rule.characteristic) and (asked or rule.dice):
        trial = Trial(
            who.sheet, who, rule.skill or rule.characteristic, rule.characteristic, asked,
            [("", request.modifiers)], request.result, escape=rule.escape, fixed=rule.dice,
            binding=bool(rule.dice or (ending and ending.difficulty)),
        )  # fmt: skip
        if game.check(resolution, trial) is False:
            return
    if ending:
        conditions.lift(resolution, target, ending)
    if rule.gives:
        conditions.inflict(resolution, target, rule.gives)
    if rule.grants:
        conditions.grant(who, target, rule.grants)
        resolution.did(target, f"gets {rule.grants} on their next check")
