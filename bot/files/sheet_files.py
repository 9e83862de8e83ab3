"""Characters, adversaries and weapons as rows. A row is put together into the stat lines that commands take."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from msgspec.structs import replace

from bot.files.spreadsheet import Row, read_rows, write_rows
from bot.rules import characters
from bot.rules.errors import Faults, Problems, Refusal
from bot.rules.game import Game
from bot.rules.profiles import clean_name, notes, portrait, weapon_lines
from bot.rules.sheet import Character, Harm, Injury, Library, Sheet, Weapon
from bot.rules.statline import Reader, stat_value, tokens
from bot.rules.universe import Entry
from bot.rules.words import fold, pick, suggestion

T = TypeVar("T")

_VERBATIM = ("stats", "type", "kind", "rank", "species", "qualities", "tags", "availability")
_SHEET_TEXT = ("weapons", "armor item", "portrait", "notes", "rolls")
_HARM = ("wounds taken", "strain taken", "injuries")
_ALIASES = {"weapon": "weapons", "armour item": "armor item", "game": "universe", "hp lost": "wounds taken"}
_YES, _NO = {"yes", "y", "x", "true", "1", "✓"}, {"no", "n", "false", "0"}
_ZERO = re.compile(r"0([.,]0+)?")
_INJURY = re.compile(r"(.+?)(?: \((.*)\))? (-?[0-9]{1,4})")


def read_weapons(text: str, game: Game) -> list[Weapon]:
    profiles = game.profiles

    def weapon(row: Row, problems: list[str]) -> Weapon:
        words = []
        for heading, cell in row.cells.items():
            word = profiles.weapon_words.get(heading, "")
            if word in profiles.weapon_flags or word == "instead":
                words.append(heading if _is_yes(heading, cell) else "")
            elif heading != "name" and (not _ZERO.fullmatch(cell) or word == "damage"):
                words.append(cell if heading in _VERBATIM else f"{heading} {cell}")
        return profiles.read_weapon(clean_name(row.cells["name"]), " ".join(words))

    return _read(text, [*_VERBATIM, *profiles.weapon_words], weapon)


def write_weapons(weapons: list[Weapon], game: Game) -> bytes:
    rows = [{"name": weapon.name} | game.profiles.weapon_columns(weapon) for weapon in weapons]
    return write_rows(rows, ["name", *game.profiles.weapon_columns(game.profiles.unarmed)])


def read_adversaries(text: str, game: Game, library: Library) -> list[Sheet]:
    known = [*_VERBATIM, *_SHEET_TEXT, *game.profiles.stats.known]
    return _read(text, known, lambda row, problems: _sheet(row, game, library, problems))


def write_adversaries(sheets: list[Sheet], game: Game) -> bytes:
    return write_rows([_cells(sheet, game) for sheet in sheets], ["name", "type"], _SHEET_TEXT)


def read_characters(
    text: str,
    games: Mapping[str, Game],
    default: Game,
    libraries: Mapping[str, Library],
    first_id: int,
    saved: Iterable[Character] = (),
) -> list[Character]:
    """A row that replaces a saved character keeps whatever the file has no column for."""
    by_name = {fold(character.sheet.name): character for character in saved}

    def character(row: Row, problems: list[str]) -> Character:
        old = by_name.get(fold(row.cells["name"]))
        named = row.cells.pop("universe", old.universe if old and old.universe in games else "")
        game = games[pick(named, games, "Universe here")] if named else default
        harm = Harm()
        for column, field in (("wounds taken", "wounds"), ("strain taken", "strain")):
            with _noting(problems, row, column):
                setattr(harm, field, Reader(row.cells.pop(column, "0"), "").number(column, 0, 999_999))
        with _noting(problems, row, "injuries"):
            harm.injuries = [
                _injury(-index, line) for index, line in enumerate(weapon_lines(row.cells.pop("injuries", "")), 1)
            ]
        sheet = _sheet(row, game, libraries[game.universe.extends], problems)
        new = Character(first_id + row.number, game.universe.extends, sheet, harm, game.universe.name)
        return _completed(new, old, row.columns) if old and old.game == new.game else new

    stats = [word for game in [default, *games.values()] for word in game.profiles.stats.known]
    return _read(text, [*_VERBATIM, *_SHEET_TEXT, *_HARM, "universe", *stats], character)


def _completed(new: Character, old: Character, columns: set[str]) -> Character:
    if new.sheet.armor:
        columns = columns | {"armor item"}
    sheet_fields = dict(zip(_SHEET_TEXT, ("weapons", "armor", "portrait", "notes", "rolls"), strict=True))
    harm_fields = dict(zip(_HARM, ("wounds", "strain", "injuries"), strict=True))
    sheet = {field: getattr(old.sheet, field) for column, field in sheet_fields.items() if column not in columns}
    harm = {field: getattr(old.harm, field) for column, field in harm_fields.items() if column not in columns}
    stats = {
        stat: value for stat, value in old.sheet.stats.items() if not any(c.startswith(fold(stat)) for c in columns)
    }
    if "stats" not in columns:
        sheet |= {
            "stats": stats | new.sheet.stats,
            "links": {k: v for k, v in old.sheet.links.items() if k in stats} | new.sheet.links,
        }
    return replace(new, id=old.id, sheet=replace(new.sheet, **sheet), harm=replace(new.harm, **harm))


def write_characters(saved: list[tuple[Character, Game]]) -> bytes:
    rows = []
    for character, game in saved:
        harm = character.harm
        injuries = [f"{i.name} ({i.severity}) {i.total}" for i in harm.injuries]
        suffered = dict(zip(_HARM, (str(harm.wounds), str(harm.strain), "; ".join(injuries)), strict=True))
        rows.append(_cells(character.sheet, game) | {"universe": character.universe or character.game} | suffered)
    return write_rows(rows, ["name", "universe", "type"], [*_SHEET_TEXT, *_HARM])


def _read(text: str, columns: list[str], build: Callable[[Row, list[str]], T]) -> list[T]:
    problems = Faults()
    headings, rows = read_rows(text, problems)
    known = {"name", *columns}
    spelt = {heading: _column(heading, known) for heading in headings}
    for heading in [heading for heading, column in spelt.items() if not column]:
        problems.append(
            f"Column “{heading}”: there is no such column.{suggestion(heading, known)} "
            "To have it ignored, start its heading with #."
        )
    if len(set(filter(None, spelt.values()))) < len(list(filter(None, spelt.values()))):
        problems.append("Two columns mean the same thing.")
    built = []
    names: dict[str, int] = {}
    for row in rows:
        row.columns = set(spelt.values())
        row.cells = {spelt[heading]: cell for heading, cell in row.cells.items() if spelt[heading]}
        with _noting(problems, row):
            name = clean_name(row.cells.setdefault("name", ""))
            if fold(name).rstrip(":") in ("total", "totals", "sum", "average"):
                raise Refusal(f"“{name}” looks like a row of totals. Delete the row, or use another name.")
            if names.setdefault(fold(name), row.number) != row.number:
                problems.append(f"Row {row.number}: “{name}” is already in row {names[fold(name)]}.")
            built.append(build(row, problems))
    if problems:
        raise Problems(problems)
    return built


def _column(heading: str, known: set[str]) -> str:
    heading = _ALIASES.get(heading, heading)
    if heading in known or re.fullmatch(r"[^()]+\([^()]+\)", heading):
        return heading
    starts = {word for word in known if word.startswith(heading) and word not in _SHEET_TEXT + _HARM}
    return starts.pop() if len(starts) == 1 and len(heading) >= 3 else ""


@contextmanager
def _noting(problems: list[str], row: Row, column: str = "") -> Iterator[None]:
    try:
        yield
    except Problems:
        raise
    except Refusal as refusal:
        problems.append(f"Row {row.number}{f', {column}' if column else ''}: {refusal.message}")


def _is_yes(heading: str, cell: str) -> bool:
    if cell.casefold() not in _YES | _NO:
        raise Refusal(f"“{heading}” takes yes or no, not “{cell[:40]}”.")
    return cell.casefold() in _YES


def _sheet(row: Row, game: Game, library: Library, problems: list[str]) -> Sheet:
    """Tries each cell alone, so that all of a row's faults are named at once."""
    cells, profiles = row.cells, game.profiles
    for column in ("armor", "armour"):
        if column in cells and "armor item" not in cells and any(token[0].isalpha() for token in tokens(cells[column])):
            cells["armor item"] = cells.pop(column)
    good: dict[str, str] = {}
    words = []
    readers: dict[str, Callable[[str], object]] = {
        "weapons": lambda cell: [profiles.weapon(line, library) for line in weapon_lines(cell)],
        "armor item": profiles.armor,
        "portrait": portrait,
        "notes": notes,
        "rolls": characters.read_rolls,
        "name": clean_name,
    }
    for column, cell in cells.items():
        with _noting(problems, row, column):
            if column in readers:
                readers[column](cell)
                good[column] = cell
            elif column in profiles.stats.flags:
                words.append(column if _is_yes(column, cell) else "")
            elif column != "strain" or not _ZERO.fullmatch(cell):
                profiles.read_stats("", stated := cell if column in _VERBATIM else f"{column} {cell}")
                words.append(stated)
    entry = Entry.model_construct(
        stats=" ".join(words), weapons=weapon_lines(good.get("weapons", "")), armor=good.get("armor item", ""),
        portrait=good.get("portrait", ""), notes=good.get("notes", ""),
        rolls=characters.read_rolls(good.get("rolls", "")),
    )  # fmt: skip
    return characters.make(game, cells["name"], entry, library)


def _cells(sheet: Sheet, game: Game) -> dict[str, str]:
    entry = game.profiles.entry(sheet)
    cells = {"name": sheet.name, "type": sheet.kind}
    for stat, value in sheet.stats.items():
        cells[f"{stat} ({sheet.links[stat]})".lower() if stat in sheet.links else stat.lower()] = stat_value(
            stat, value
        )
    if sheet.speed is not None:
        cells["speed"] = f"{sheet.speed:g}"
    if sheet.tags:
        cells["tags"] = " ".join(sheet.tags)
    rolls = "; ".join(f"{name}: {dice}" for name, dice in entry.rolls.items())
    return cells | dict(
        zip(_SHEET_TEXT, ("; ".join(entry.weapons), entry.armor, entry.portrait, entry.notes, rolls), strict=True)
    )


def _injury(id: int, line: str) -> Injury:
    if len(line) > 100 or not (found := _INJURY.fullmatch(line)):
        raise Refusal(f"“{line[:40]}” should be a name and its total, such as “Deep Cut (Serious) 45”.")
    return Injury(id, int(found[3]), clean_name(found[1]), found[2] or "")
