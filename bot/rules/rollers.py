"""Whose sheet a roll uses: a combatant's, else a saved character's, else a blank one."""

from typing import NamedTuple

from bot.rules.encounter import deeds, people
from bot.rules.encounter.state import Combatant
from bot.rules.events import Did, Said
from bot.rules.requests import Who
from bot.rules.scene import OtherGame, Scene
from bot.rules.sheet import Character, Sheet
from bot.rules.words import listed, matches, pick, tidy


class Roller(NamedTuple):
    who: Combatant | None
    sheet: Sheet
    afflictions: list[str] = []


def find(scene: Scene, named: Who) -> Roller:
    scene.own_the_state()
    fight = scene.fight
    if fight and (named or people.own(scene) or (scene.is_gm and fight.combatants)):
        who = people.controlled(scene, named)
        people.note_stand_in(scene, who)
        return Roller(who, who.sheet)
    return saved(scene, named)


def saved(scene: Scene, named: Who) -> Roller:
    by_name = {character.sheet.name: character for character in scene.context.characters}
    refuse_other_game(scene, str(named))
    if not by_name and not named:
        return Roller(None, Sheet(scene.actor.name))
    character = by_name[pick(str(named), by_name, "character of yours")] if named else scene.context.characters[0]
    sheet = scene.sheet_of(character)
    if lost := [word for word in scene.game.profiles.inert_words(sheet) if word in sheet.stats]:
        scene.emit(Did(f"This Universe has no {listed(lost, 'or')}, so that has no effect on {sheet.name}."))
    return Roller(None, sheet, afflictions(scene, character))


def refuse_other_game(scene: Scene, named: str) -> None:
    """A blank sheet must not stand in for a character whom the player has saved."""
    context = scene.context
    ours, others = [c.sheet.name for c in context.characters], {c.sheet.name: c for c in context.other_characters}
    found = [] if (matches(named, ours) if named else ours) else matches(named, others) if named else list(others)
    if found:
        raise OtherGame(others[found[0]], scene.game.title)


def afflictions(scene: Scene, character: Character) -> list[str]:
    return [scene.universe.current(affliction.name) for affliction in character.harm.afflictions]


def narrate(scene: Scene, sheet: Sheet, text: str) -> None:
    if said := tidy(text, "narration", deeds.MAX_NARRATION):
        scene.emit(Said(said, sheet.portrait, sheet.name))
