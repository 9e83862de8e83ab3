"""/roll and /check: dice as typed, or from a sheet."""

import re

from bot.rules import rollers
from bot.rules.dice.notation import read_dice
from bot.rules.dice.numeric import roll_numeric
from bot.rules.dice.numeric_notation import NumericText
from bot.rules.dice.pool import Part
from bot.rules.dice.pool_notation import PoolText
from bot.rules.encounter import conditions, deeds, people
from bot.rules.errors import Refusal, Unclear
from bot.rules.events import Did, Rolled, Totals
from bot.rules.exodus import checks
from bot.rules.game import Trial
from bot.rules.questions import Question
from bot.rules.requests import Check, Roll, RollPost
from bot.rules.scene import OtherGame, Scene
from bot.rules.words import leading, tidy

MAX_ROLLS_IN_POST = 10


def roll(scene: Scene, request: Roll) -> None:
    text, label = _saved_roll(scene, request.dice)
    label = tidy(request.label, "label") or label
    scene.allow_entered(request.result)
    game = scene.game
    dice, _, typed_label = text.partition("#")
    if typed := game.typed_check(dice, [*game.universe.characteristics, *game.universe.skills, *_added_skills(scene)]):
        _roll_skill(scene, request, label or tidy(typed_label), typed[0], modifiers=typed[1])
        return
    read = read_text(scene, text)
    first = len(scene.events)
    label = label or tidy(read.label, "label")
    if isinstance(read, NumericText):
        _roll_numbers(scene, read, request, label)
    elif read.skill:
        _roll_skill(scene, request, label, read.skill, parts=read.parts)
        return
    else:
        checks.roll_parts(scene, read.parts, request.result, label=label, secret=request.secret)
    # Conditions add the dice of the game being played, so they mean nothing to any other kind.
    if isinstance(read, NumericText) != (game is game.for_pools):
        for event in scene.events[first:]:
            if isinstance(event, Rolled):
                event.notes = _left_out(scene)


def _left_out(scene: Scene) -> list[str]:
    """Dice typed bare roll as typed, so the roller is told of the conditions that a check would have counted."""
    if not (fight := scene.fight):
        suffering = [(c.sheet.name, rollers.afflictions(scene, c)) for c in scene.context.characters[:1]]
    else:
        mine = people.own(scene) or [who for who in fight.acting if scene.is_gm and not who.concealed]
        suffering = [(who.name, [condition.name for condition in who.conditions]) for who in mine]
    return [
        f"Rolled as typed: {name}'s {condition} ({dice}) is left out. /check counts it."
        for name, suffered in suffering
        for condition, dice in conditions.check_modifiers(scene.universe, suffered)
    ]


def read_text(scene: Scene, text: str) -> PoolText | NumericText:
    vocabulary = scene.game.for_pools.vocabulary
    if added := _added_skills(scene):
        vocabulary = vocabulary.with_skills({skill: skill for skill in added})
    try:
        return read_dice(text, vocabulary)
    except Unclear as unclear:
        raise scene.question(unclear.message, "dice", unclear.readings) from None


def _roll_skill(
    scene: Scene, request: Roll, label: str, skill: str, modifiers: str = "", parts: list[Part] | None = None
) -> None:
    who, sheet, afflictions = rollers.find(scene, request.who)
    trial = Trial(
        sheet, who, skill, "", "", [("", modifiers)], request.result, label, request.secret, parts=parts or [],
        free=True, afflictions=afflictions,
    )  # fmt: skip
    scene.game.check(scene, trial)


def roll_post(scene: Scene, request: RollPost) -> None:
    if not 1 <= len(request.dice) <= MAX_ROLLS_IN_POST:
        raise Refusal(f"A post needs from 1 to {MAX_ROLLS_IN_POST} rolls in double brackets.", "[[yyg hard]]")
    scene.about = request.message
    for dice in request.dice:
        try:
            roll(scene, Roll(dice, who=request.who))
        except Refusal as refusal:
            if isinstance(refusal, OtherGame) or _asks_for_whom(refusal):
                raise
            raise Refusal(
                f"Nothing was rolled. In [[{dice[:60]}]]: {refusal.message} Edit your post and try again."
            ) from None


def _asks_for_whom(refusal: Refusal) -> bool:
    """The one question that a tap can answer without changing the post's dice."""
    return isinstance(refusal, Question) and all(
        isinstance(getattr(c.request, "dice", 0), list) for c in refusal.choices
    )


def check(scene: Scene, request: Check) -> None:
    if request.say and request.secret:
        raise Refusal("Narration is for the whole table, so it can't go with a secret check. Leave one of them out.")
    who, sheet, afflictions = rollers.find(scene, request.who)
    scene.about = request.call
    scene.allow_entered(request.result)
    if who:
        deeds.narrate(scene, who, request.say)
    else:
        rollers.narrate(scene, sheet, request.say)
    trial = Trial(
        sheet, who, request.skill, request.characteristic, request.difficulty, [("", request.modifiers)],
        request.result, secret=request.secret, free=True, afflictions=afflictions,
    )  # fmt: skip
    scene.game.check(scene, trial)
    for event in scene.events:
        if isinstance(event, Rolled):
            event.asker = request.asker
        if isinstance(event, Rolled | Did):
            event.answers = request.answers


def _added_skills(scene: Scene) -> list[str]:
    """The skills that the actor's sheets add to the Universe's."""
    profiles, glossaries = scene.game.profiles, scene.context.library.glossaries
    sheets = [profiles.adopted(character.sheet, glossaries) for character in scene.context.characters[:1]]
    if fight := scene.fight:
        sheets += [c.sheet for c in fight.combatants if c.sheet.links and (scene.is_gm or c.owner == scene.actor.id)]
    return [skill for sheet in sheets for skill in sheet.links]


def _saved_roll(scene: Scene, text: str) -> tuple[str, str]:
    """The dice behind a saved roll's name, with whatever was typed after it."""
    characters = scene.context.characters
    rolls = characters[0].sheet.rolls if characters else {}
    if not (found := leading(text, rolls)):
        return text, ""
    name, rest = found
    saved, _, label = scene.sheet_of(characters[0]).rolls[name].partition("#")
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


def _roll_numbers(scene: Scene, read: NumericText, request: Roll, label: str) -> None:
    number = scene.next_roll()
    if scene.forgotten_dice:
        raise Refusal("Dice can be added to a pool, a check or an attack, but not to plain numeric dice.")
    real = _RealDice(request.result) if request.result else None
    totals = Totals([roll_numeric(read.tree, real or scene) for _ in range(read.repeat)], entered=bool(real))
    if real and real.faces:
        raise Refusal("That result has more numbers than the roll has dice.")
    scene.emit(Rolled(number, scene.actor.id, totals, label=label, secret=request.secret, roller=scene.actor.name))
