"""Whose sheet a roll uses: a combatant's, else a saved character's, else a blank one."""

from typing import NamedTuple

from bot.rules.encounter import control
from bot.rules.encounter.resolution import OtherGame, Resolution
from bot.rules.model.outcomes import Ignored
from bot.rules.model.requests import Who
from bot.rules.model.sheet import Character, Sheet
from bot.rules.model.state import Combatant
from bot.rules.words import matches, pick


class Roller(NamedTuple):
    who: Combatant | None
    sheet: Sheet
    afflictions: list[str] = []


def find(resolution: Resolution, named: Who) -> Roller:
    resolution.own_the_state()
    fight = resolution.fight
    if fight and (named or control.own(resolution) or (resolution.is_gm and fight.combatants)):
        who = control.controlled(resolution, named)
        control.note_stand_in(resolution, who)
        return Roller(who, who.sheet)
    return saved(resolution, named)


def saved(resolution: Resolution, named: Who) -> Roller:
    by_name = {character.sheet.name: character for character in resolution.context.characters}
    refuse_other_game(resolution, str(named))
    if not by_name and not named:
        return Roller(None, Sheet(resolution.actor.name))
    character = by_name[pick(str(named), by_name, "character of yours")] if named else resolution.context.characters[0]
    sheet = resolution.sheet_of(character)
    if lost := [word for word in resolution.game.parser.inert_words(sheet) if word in sheet.stats]:
        resolution.emit(Ignored(lost, sheet.name))
    return Roller(None, sheet, afflictions(resolution, character))


def refuse_other_game(resolution: Resolution, named: str) -> None:
    """A blank sheet must not stand in for a character whom the player has saved."""
    context = resolution.context
    ours, others = [c.sheet.name for c in context.characters], {c.sheet.name: c for c in context.other_characters}
    found = [] if (matches(named, ours) if named else ours) else matches(named, others) if named else list(others)
    if found:
        raise OtherGame(others[found[0]], resolution.game.title)


def afflictions(resolution: Resolution, character: Character) -> list[str]:
    return [resolution.universe.current(affliction.name) for affliction in character.harm.afflictions]
