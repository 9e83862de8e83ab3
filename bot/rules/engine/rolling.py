"""/roll and /check: dice as typed, or from a sheet."""

import re

from bot.rules.dice.notation import read_dice
from bot.rules.dice.numeric import roll_numeric
from bot.rules.dice.numeric_notation import NumericText
from bot.rules.dice.pool import Part
from bot.rules.encounter import actions, conditions, control, rollers
from bot.rules.encounter.parts import Attempt
from bot.rules.encounter.resolution import OtherGame, Resolution
from bot.rules.errors import Refusal, Unclear
from bot.rules.model.events import Did, Reason, Ref, Rolled, Totals
from bot.rules.model.questions import Objection, Question
from bot.rules.model.reasons import LeftOut
from bot.rules.model.requests import Check, Roll, RollPost
from bot.rules.narrative import pools
from bot.rules.words import leading, tidy

MAX_ROLLS_IN_POST = 10


def roll(resolution: Resolution, request: Roll) -> None:
    text, label = _saved_roll(resolution, request.dice)
    label = tidy(request.label, "label") or label
    resolution.allow_entered(request.result)
    game = resolution.game
    dice, _, typed_label = text.partition("#")
    added = _added_skills(resolution)
    if typed := game.checks.typed(dice, [*game.universe.characteristics, *game.universe.skills, *added]):
        _roll_skill(resolution, request, label or tidy(typed_label), typed[0], modifiers=typed[1])
        return
    try:
        read = read_dice(text, game.for_pools.vocabulary.with_skills(added))
    except Unclear as unclear:
        raise resolution.question(unclear.message, "dice", unclear.readings) from None
    label = label or tidy(read.label, "label")
    if isinstance(read, NumericText):
        rolled = resolution.rolled(_totals(resolution, read, request.result), label=label, secret=request.secret)
    elif read.skill:
        _roll_skill(resolution, request, label, read.skill, parts=read.parts)
        return
    else:
        result = pools.roll(resolution, read.parts, request.result)
        rolled = resolution.rolled(result, label=label, secret=request.secret)
    # Conditions add the dice of the game being played, so they mean nothing to any other kind.
    if isinstance(read, NumericText) != (game is game.for_pools):
        rolled.notes = _left_out(resolution)


def _left_out(resolution: Resolution) -> list[Reason]:
    """Dice typed bare roll as typed, so the roller is told of the conditions that a check would have counted."""
    if fight := resolution.fight:
        mine = control.own(resolution) or [who for who in fight.acting if resolution.is_gm and not who.concealed]
        suffering = [(who.mention, [condition.name for condition in who.conditions]) for who in mine]
    else:
        playing = resolution.context.characters[:1]
        suffering = [(Ref(0, c.sheet.name), rollers.afflictions(resolution, c)) for c in playing]
    return [
        LeftOut(who, name, dice)
        for who, suffered in suffering
        for name in suffered
        if (dice := conditions.rule(resolution.universe, name).checks)
    ]


def _roll_skill(
    resolution: Resolution, request: Roll, label: str, skill: str, modifiers: str = "", parts: list[Part] | None = None
) -> None:
    who, sheet, afflictions = rollers.find(resolution, request.who)
    attempt = Attempt(
        sheet=sheet, who=who, skill=skill, modifiers=[("", modifiers)], result=request.result, label=label,
        secret=request.secret, parts=parts or [], free=True, afflictions=afflictions,
    )  # fmt: skip
    resolution.game.checks.roll(resolution, attempt)


def roll_post(resolution: Resolution, request: RollPost) -> None:
    if not 1 <= len(request.dice) <= MAX_ROLLS_IN_POST:
        raise Refusal(f"A post needs from 1 to {MAX_ROLLS_IN_POST} rolls in double brackets.", "[[yyg hard]]")
    resolution.about = request.message
    for dice in request.dice:
        try:
            roll(resolution, Roll(dice, who=request.who))
        except Refusal as refusal:
            # Who rolls is the one question that a tap can answer without changing the post's dice.
            asks_who = isinstance(refusal, Question) and refusal.option == "who"
            if asks_who or isinstance(refusal, OtherGame | Objection):
                raise
            message = f"Nothing was rolled. In [[{dice[:60]}]]: {refusal.message} Edit your post and try again."
            raise Refusal(message) from None


def check(resolution: Resolution, request: Check) -> None:
    if request.say and request.secret:
        raise Refusal("Narration is for the whole table, so it can't go with a secret check. Leave one of them out.")
    who, sheet, afflictions = rollers.find(resolution, request.who)
    resolution.about = request.call
    resolution.allow_entered(request.result)
    actions.narrate(resolution, who or sheet, request.say)
    attempt = Attempt(
        sheet=sheet, who=who, skill=request.skill, characteristic=request.characteristic,
        difficulty=request.difficulty, modifiers=[("", request.modifiers)], result=request.result,
        secret=request.secret, free=True, afflictions=afflictions,
    )  # fmt: skip
    resolution.game.checks.roll(resolution, attempt)
    for event in resolution.events:
        if isinstance(event, Rolled):
            event.asker = request.asker
        if isinstance(event, Rolled | Did):
            event.answers = request.answers


def _added_skills(resolution: Resolution) -> list[str]:
    """The skills that the actor's sheets add to the Universe's."""
    parser, glossaries = resolution.game.parser, resolution.context.library.glossaries
    sheets = [parser.adopted(character.sheet, glossaries) for character in resolution.context.characters[:1]]
    if fight := resolution.fight:
        sheets += [c.sheet for c in fight.combatants if resolution.is_gm or c.owner == resolution.actor.id]
    return [skill for sheet in sheets for skill in sheet.links]


def _saved_roll(resolution: Resolution, text: str) -> tuple[str, str]:
    """The dice behind a saved roll's name, with whatever was typed after it."""
    characters = resolution.context.characters
    rolls = characters[0].sheet.rolls if characters else {}
    if not (found := leading(text, rolls)):
        return text, ""
    name, rest = found
    saved, _, label = resolution.sheet_of(characters[0]).rolls[name].partition("#")
    return f"{saved} {rest}" if rest else saved, label.strip() or name


class _RealDice:
    """The faces that someone read off real dice, in order. One number will do for advantage."""

    def __init__(self, text: str) -> None:
        if not re.fullmatch(r"[0-9]{1,7}(?:[\s,]+[0-9]{1,7})*", text := tidy(text, "result")):
            raise Refusal("For numeric dice, enter the number on each die.", "result:17")
        self.faces = [int(face) for face in re.findall("[0-9]+", text)]

    def roll(self, count: int, sides: int, kind: str) -> list[int]:
        if (count, sides, len(self.faces)) == (2, 20, 1):
            self.faces *= 2
        taken, self.faces = self.faces[:count], self.faces[count:]
        if len(taken) < count or not all(1 <= face <= sides for face in taken):
            raise Refusal(f"Enter a number from 1 to {sides} for each d{sides}.")
        return taken


def _totals(resolution: Resolution, read: NumericText, entered: str) -> Totals:
    resolution.next_roll()
    if resolution.forgotten_dice:
        raise Refusal("Dice can be added to a pool, a check or an attack, but not to plain numeric dice.")
    real = _RealDice(entered) if entered else None
    totals = Totals([roll_numeric(read.tree, real or resolution) for _ in range(read.repeat)], entered=bool(real))
    if real and real.faces:
        raise Refusal("That result has more numbers than the roll has dice.")
    return totals
