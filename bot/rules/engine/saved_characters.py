"""Decisions about a player's list of saved characters."""

from collections.abc import Collection

from msgspec.structs import replace

from bot.rules.content import sheet_parser
from bot.rules.content.universe import Entry, Universe
from bot.rules.encounter.game import Game
from bot.rules.engine import characters
from bot.rules.errors import Refusal
from bot.rules.model.saved_requests import EditCharacter, OpenSheetForm, SaveSheet
from bot.rules.model.sheet import Character, Library, Sheet
from bot.rules.words import fold, pick


def by_id(saved: list[Character], id: int) -> Character:
    for character in saved:
        if character.id == id:
            return character
    raise Refusal("That character has been deleted.")


def by_name(saved: list[Character], typed: str) -> Character:
    named = {character.sheet.name: character for character in saved}
    return named[pick(typed, named, "character of yours")]


def require_room(count: int) -> None:
    if count > characters.MAX_CHARACTERS:
        raise Refusal(f"You can keep at most {characters.MAX_CHARACTERS} characters.")


def require_unique(saved: list[Character], name: str) -> None:
    if sum(fold(other.sheet.name) == fold(name) for other in saved) > 1:
        raise Refusal(f"You already have a character called {name}. To change them:", "/character edit")


def merge(saved: list[Character], incoming: list[Character]) -> None:
    """An imported character takes the place of a saved one of the same name."""
    named = {fold(character.sheet.name): character for character in [*saved, *incoming]}
    require_room(len(named))
    saved[:] = named.values()


def with_servers(incoming: list[Character], saved: list[Character], here: Collection[str], id: int) -> list[Character]:
    """Gives each a server to find its Universe in: this one, unless only a saved character's server has it."""
    elsewhere = {character.universe: character.server for character in saved if character.universe not in here}
    return [replace(one, server=one.server or elsewhere.get(one.universe) or id) for one in incoming]


def moved(character: Character, universe: Universe, server: int) -> Character:
    if universe.extends != character.game:
        raise Refusal(f"{character.sheet.name} belongs to another game, so needs a new sheet for {universe.name}.")
    return replace(character, universe=universe.name, server=server)


def as_typed(game: Game, character: Character) -> OpenSheetForm:
    """The text that would make this sheet, to fill the form with."""
    entry = game.parser.entry(game.parser.readable(character.sheet)[0])
    name, weapons = character.sheet.name, "\n".join(entry.weapons)
    return OpenSheetForm(character.id, "", name, entry.stats, weapons, armor=entry.armor, notes=entry.notes)


def typed_sheet(game: Game, typed: SaveSheet, library: Library) -> Sheet:
    weapons = sheet_parser.weapon_lines(typed.weapons)
    entry = Entry.model_construct(
        stats=typed.stats, weapons=weapons, armor=typed.armor, notes=typed.notes, portrait=typed.portrait
    )
    return characters.make(game, typed.name, entry, library)


def retyped(game: Game, old: Sheet, typed: Sheet, library: Library, *, is_new: bool) -> Sheet:
    """Keeps what the form can't show: the portrait, saved rolls, and words that only another Universe knows."""
    old = game.parser.adopted(old, library.glossaries)
    sheet = sheet_parser.rejoined(typed, game.parser.readable(old)[1], old)
    game.parser.refuse_doubts(Sheet("") if is_new else old, sheet)
    return replace(sheet, portrait=old.portrait, rolls=old.rolls)


def edited(game: Game, sheet: Sheet, edit: EditCharacter, library: Library) -> Sheet:
    sheet = game.parser.adopted(characters.without(sheet, edit.remove) if edit.remove else sheet, library.glossaries)
    sheet = game.parser.typed_over(sheet, edit.stats, sheet_parser.weapon_lines(edit.weapons), edit.armor, library)
    return replace(
        characters.with_rolls(game, sheet, characters.read_rolls(edit.roll)),
        name=sheet_parser.clean_name(edit.name or sheet.name),
        portrait=sheet_parser.typed_portrait(edit.portrait) or sheet.portrait,
        notes=sheet_parser.notes(edit.notes) or sheet.notes,
    )
