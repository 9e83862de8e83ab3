"""Decisions about a library of saved adversaries and weapons, and about what an import replaces."""

from collections.abc import Iterable, Sequence
from typing import Any

from bot.rules.content.universe import MAX_ENTRIES
from bot.rules.encounter.game import Game
from bot.rules.errors import Refusal
from bot.rules.model.saved_requests import LibraryKind
from bot.rules.model.sheet import Library, Sheet, Weapon
from bot.rules.words import fold

Items = Sequence[Sheet | Weapon]


def entries(library: Library, kind: LibraryKind) -> dict[str, Any]:
    return library.weapons if kind == "weapons" else library.adversaries


def added_and_replaced(incoming: Sequence[str], existing: Iterable[str]) -> tuple[list[str], list[str]]:
    known = set(map(fold, existing))
    return [name for name in incoming if fold(name) not in known], [name for name in incoming if fold(name) in known]


def namesakes(library: Library, kind: LibraryKind, items: Items) -> list[str]:
    """The names of the entries that saving these would replace."""
    return added_and_replaced(list(entries(library, kind)), [item.name for item in items])[1]


def remove(library: Library, kind: LibraryKind, names: Iterable[str]) -> None:
    for name in names:
        entries(library, kind).pop(name, None)


def put(library: Library, kind: LibraryKind, items: Items) -> None:
    remove(library, kind, namesakes(library, kind, items))
    entries(library, kind).update({item.name: item for item in items})
    if len(entries(library, kind)) > MAX_ENTRIES:
        raise Refusal(f"A library holds at most {MAX_ENTRIES} {kind} for each game.")


def exportable(game: Game, library: Library, kind: LibraryKind) -> list[Any]:
    """Leaves out entries that use another Universe's words, since this one could not import them again."""
    saved = entries(library, kind).values()
    sheets = [Sheet("", weapons=[weapon]) for weapon in saved] if kind == "weapons" else saved
    adopted = [game.parser.adopted(sheet, library.glossaries) for sheet in sheets]
    readable = [sheet for sheet in adopted if game.parser.readable(sheet)[0] == sheet]
    return [sheet.weapons[0] for sheet in readable] if kind == "weapons" else readable
