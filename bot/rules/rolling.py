"""/roll and /check: dice as typed, or from a sheet."""

from msgspec.structs import replace

from bot.rules.dice.notation import read_dice
from bot.rules.dice.numeric import roll_numeric
from bot.rules.dice.numeric_notation import NumericText
from bot.rules.dice.vocabulary import Vocabulary
from bot.rules.encounter import deeds, people
from bot.rules.encounter.state import Combatant
from bot.rules.errors import Refusal, Unclear
from bot.rules.events import Rolled, Said, Totals
from bot.rules.exodus import checks
from bot.rules.game import Trial
from bot.rules.requests import Check, Roll, Who
from bot.rules.scene import Scene
from bot.rules.sheet import Sheet
from bot.rules.words import fold, pick, tidy


def roll(scene: Scene, request: Roll) -> None:
    text, label = _saved_roll(scene, request.dice)
    label = tidy(request.label, "label") or label
    scene.allow_entered(request.result)
    try:
        read = read_dice(text, vocabulary(scene))
    except Unclear as unclear:
        raise scene.question(unclear.message, "dice", unclear.readings) from None
    label = label or tidy(read.label, "label")
    if isinstance(read, NumericText):
        _roll_numbers(scene, read, request, label)
    elif read.skill:
        who, sheet = roller(scene, request.who)
        trial = Trial(sheet, who, read.skill, result=request.result, label=label, secret=request.secret)
        scene.game.check(scene, replace(trial, parts=read.parts))
    else:
        checks.roll_parts(scene, read.parts, request.result, label=label, secret=request.secret)


def check(scene: Scene, request: Check) -> None:
    who, sheet = roller(scene, request.who)
    scene.allow_entered(request.result)
    if who and not request.secret:
        deeds.narrate(scene, who, request.say)
    elif not request.secret and (said := tidy(request.say, "narration", deeds.MAX_NARRATION)):
        scene.emit(Said(said, sheet.portrait, sheet.name))
    trial = Trial(
        sheet, who, request.skill, request.characteristic, request.difficulty, [("", request.modifiers)],
        request.result, secret=request.secret,
    )  # fmt: skip
    scene.game.check(scene, trial)


def roller(scene: Scene, named: Who) -> tuple[Combatant | None, Sheet]:
    """Whose sheet a check uses: a combatant's, else a saved character's, else a blank one."""
    fight, saved = scene.fight, {character.sheet.name: character for character in scene.context.characters}
    if fight and (named or people.own(scene) or (scene.is_gm and fight.combatants)):
        who = people.controlled(scene, named)
        people.note_stand_in(scene, who)
        return who, who.sheet
    if not saved and not named:
        return None, Sheet(scene.actor.name)
    name = pick(str(named), saved, "character of yours for this game") if named else next(iter(saved))
    return None, scene.game.profiles.adopted(saved[name].sheet)


def vocabulary(scene: Scene) -> Vocabulary:
    """The Universe's words, and the skills that the actor's sheets add."""
    sheets = [character.sheet for character in scene.context.characters[:1]]
    if fight := scene.fight:
        sheets += [c.sheet for c in fight.combatants if c.sheet.links and (scene.is_gm or c.owner == scene.actor.id)]
    added = {skill: skill for sheet in sheets for skill in sheet.links}
    return scene.game.vocabulary.with_skills(added) if added else scene.game.vocabulary


def _saved_roll(scene: Scene, text: str) -> tuple[str, str]:
    """The dice behind a saved roll's name, with whatever was typed after it."""
    characters = scene.context.characters
    words = text.split()
    for name, dice in sorted(characters[0].sheet.rolls.items(), key=lambda roll: -len(roll[0])) if characters else ():
        length = len(name.split())
        if fold(" ".join(words[:length])) == fold(name):
            saved, _, label = dice.partition("#")
            return " ".join([saved, *words[length:]]), label.strip() or name
    return text, ""


def _roll_numbers(scene: Scene, read: NumericText, request: Roll, label: str) -> None:
    if request.result:
        raise Refusal("“result” enters symbols, or the d20 of a check or attack. Numeric dice are rolled here.")
    number = scene.next_roll()
    if scene.forgotten_dice:
        raise Refusal("Dice can be added to a pool, a check or an attack, but not to plain numeric dice.")
    totals = Totals([roll_numeric(read.tree, scene) for _ in range(read.repeat)])
    scene.emit(Rolled(number, scene.actor.id, totals, label=label, secret=request.secret, roller=scene.actor.name))
