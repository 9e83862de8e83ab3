"""Characters, adversaries and weapons as rows. A row is put together into the stat lines that commands take."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from bot.files import doubts
from bot.files.doubts import Doubt
from bot.files.spreadsheet import Row, read_rows, write_rows
from bot.rules.content.sheet_parser import clean_name, items, notes, portrait, rejoined, weapon_lines
from bot.rules.content.statline import Reader, stat_value, tokens
from bot.rules.content.universe import MAX_WEAPONS, Entry
from bot.rules.encounter import conditions
from bot.rules.encounter.game import Game
from bot.rules.engine import characters
from bot.rules.errors import Faults, Problems, Refusal
from bot.rules.model.sheet import MAX_INJURIES, Affliction, Character, Harm, Injury, Library, Sheet, Weapon
from bot.rules.model.state import MAX_CONDITIONS
from bot.rules.words import fold, matches, pick, suggestion, tidy

_VERBATIM = ("stats", "type", "kind", "rank", "species", "qualities", "tags", "availability")
# Columns, with the fields of Sheet and Harm that they fill.
_SHEET_TEXT = {"weapons": "weapons", "armor item": "armor", "portrait": "portrait", "notes": "notes", "rolls": "rolls"}
_HARM = {
    "wounds taken": "wounds",
    "strain taken": "strain",
    "injuries": "injuries",
    "conditions": "afflictions",
    "shots fired": "shots",
}
_FOREIGN = "from another universe"
_AFFLICTION = re.compile(r"(.+?)(?: \(([0-9]{1,4}) a turn(, at its end)?\))?(?: \[(.+)\])?")
_SHOTS = re.compile(r"(.+) ([0-9]{1,2})")
_ALIASES = {"weapon": "weapons", "armour item": "armor item", "game": "universe", "hp lost": "wounds taken"}
_YES, _NO = {"yes", "y", "x", "true", "1", "✓"}, {"no", "n", "false", "0"}
_ZERO = re.compile(r"0([.,]0+)?")
_INJURY = re.compile(r"(.+?)(?: \((.*)\))? (-?[0-9]{1,4})")


def read_weapons(text: str, game: Game, reading: str = "") -> tuple[list[Weapon], Doubt | None]:
    """Like the other readers, it also returns any Doubt about the file. `reading` is the user's answer to one."""
    parser = game.parser

    def weapon(row: Row, problems: list[str]) -> Weapon:
        words = []
        for heading, cell in row.cells.items():
            word = parser.weapon_words.get(heading, "")
            if word in parser.weapon_flags or word == "instead":
                words.append(heading if _is_yes(heading, cell) else "")
            elif heading != "name" and (not _ZERO.fullmatch(cell) or word == "damage"):
                words.append(cell if heading in _VERBATIM else f"{heading} {cell}")
        return parser.read_weapon(clean_name(row.cells["name"]), " ".join(words))

    columns = [*_VERBATIM, *parser.weapon_words]
    try:
        return _read(text, columns, weapon, lambda rows: doubts.settle_damage(rows, game, reading))
    except Problems:
        # With no range, flat damage is no weapon at all, so the file may have only the other reading.
        with suppress(Problems):
            weapons, doubt = _read(text, columns, weapon, lambda rows: doubts.settle_damage(rows, game, "might"))
            if doubt and not reading:
                return weapons, Doubt(doubt.question, doubt.readings[1:])
        raise


def write_weapons(weapons: list[Weapon], game: Game) -> bytes:
    rows = [{"name": weapon.name} | game.parser.weapon_columns(weapon) for weapon in weapons]
    return write_rows(rows, ["name", *game.parser.weapon_columns(game.parser.unarmed)])


def read_adversaries(text: str, game: Game, library: Library, reading: str = "") -> tuple[list[Sheet], Doubt | None]:
    return _read(
        text,
        [*_VERBATIM, *_SHEET_TEXT, *game.parser.stats.known],
        lambda row, problems: _sheet(row, game, library, problems),
        lambda rows: doubts.settle_abilities([(row, game) for row in rows], reading),
    )


def write_adversaries(sheets: list[Sheet], game: Game) -> bytes:
    return write_rows([_cells(sheet, game) for sheet in sheets], ["name", "type"], _SHEET_TEXT)


def read_characters(
    text: str,
    games: Mapping[str, Game],
    default: Game,
    libraries: Mapping[str, Library],
    first_id: int,
    saved: Iterable[Character] = (),
    reading: str = "",
) -> tuple[list[Character], Doubt | None]:
    """A row that replaces a saved character keeps whatever the file has no column for."""
    by_name = {fold(character.sheet.name): character for character in saved}

    def universe_of(row: Row) -> str:
        old = by_name.get(fold(row.cells.get("name", "")))
        named = row.cells.get("universe", old.universe if old and old.universe in games else "")
        return pick(named, games, "Universe here") if named else ""

    def settle(rows: list[Row]) -> Doubt | None:
        known = [row for row in rows if "universe" not in row.cells or len(matches(row.cells["universe"], games)) == 1]
        return doubts.settle_abilities([(row, games.get(universe_of(row), default)) for row in known], reading)

    def character(row: Row, problems: list[str]) -> Character:
        old, universe = by_name.get(fold(row.cells["name"])), universe_of(row)
        game = games.get(universe, default)
        row.cells.pop("universe", "")
        harm = Harm()
        for column, field in (("wounds taken", "wounds"), ("strain taken", "strain")):
            with _noting(problems, row, column):
                reader = Reader(cell := row.cells.pop(column, "0"), "")
                setattr(harm, field, reader.number(column, 0, 999_999))
                if reader:
                    raise Refusal(f"“{cell[:40]}” is not one whole number.")
        with _noting(problems, row, "injuries"):
            lines = items(row.cells.pop("injuries", ""), "Critical Injuries", MAX_INJURIES)
            harm.injuries = [_injury(-index, line) for index, line in enumerate(lines, 1)]
        with _noting(problems, row, "conditions"):
            lines = items(row.cells.pop("conditions", ""), "conditions", MAX_CONDITIONS)
            harm.afflictions = list({fold(a.name): a for a in (_affliction(game, line) for line in lines)}.values())
        with _noting(problems, row, "shots fired"):
            harm.shots = dict(map(_shots, items(row.cells.pop("shots fired", ""), "weapons", MAX_WEAPONS)))
        foreign, rolls = row.cells.pop(_FOREIGN, ""), characters.read_rolls(row.cells.pop("rolls", ""))
        sheet = _sheet(row, game, libraries[game.universe.extends], problems)
        if foreign:
            sheet = rejoined(sheet, _foreign_part(foreign, game, games.values(), old), old.sheet if old else sheet)
        # One that the sheet has already is kept as it is, whichever Universe's words it uses.
        kept = {name: dice for name, dice in rolls.items() if old and old.sheet.rolls.get(name) == dice}
        checked = characters.with_rolls(game, sheet, {name: dice for name, dice in rolls.items() if name not in kept})
        sheet = replace(sheet, rolls={name: kept.get(name) or checked.rolls[name] for name in rolls})
        harm.shots = {pick(name, [w.name for w in sheet.weapons], "weapon"): n for name, n in harm.shots.items() if n}
        new = Character(first_id + row.number, game.universe.extends, sheet, harm, universe or game.universe.name)
        return _completed(new, old, row.columns, game) if old and old.game == new.game else new

    stats = [word for game in [default, *games.values()] for word in game.parser.stats.known]
    return _read(text, [*_VERBATIM, *_SHEET_TEXT, *_HARM, "universe", _FOREIGN, *stats], character, settle)


def _foreign_lines(foreign: Sheet, game: Game) -> str:
    entry = game.parser.entry(foreign)
    labelled = [("stats", entry.stats), *(("weapon", line) for line in entry.weapons), ("armor", entry.armor)]
    return "; ".join(f"{label}: {line}" for label, line in labelled if line)


def _foreign_part(cell: str, game: Game, games: Iterable[Game], old: Character | None) -> Sheet:
    """What the row's own Universe has no words for, as read by one that has."""
    if old and _foreign_lines(had := game.parser.readable(old.sheet)[1], game) == cell:
        return had
    lines = [line.partition(":") for line in items(cell, "things from another Universe", MAX_WEAPONS + 2)]
    kinds = ("stats", "weapon", "armor")
    stats, weapons, armor = ([line for label, _, line in lines if label == kind] for kind in kinds)
    for other in games if len(stats + weapons + armor) == len(lines) else ():
        if other.universe.extends == game.universe.extends:
            with suppress(Refusal):
                return other.parser.edited(Sheet(""), " ".join(stats), weapons, "".join(armor), Library())
    raise Refusal(f"No Universe here can read “{_FOREIGN}”. To leave it out, start that heading with #.")


def _completed(new: Character, old: Character, columns: set[str], game: Game) -> Character:
    if new.sheet.armor:
        columns = columns | {"armor item"}
    sheet = {field: getattr(old.sheet, field) for column, field in _SHEET_TEXT.items() if column not in columns}
    harm = {field: getattr(old.harm, field) for column, field in _HARM.items() if column not in columns}
    if "injuries" in columns:
        # One that the sheet has already stays the same injury to the fights that know of it.
        had = list(old.harm.injuries)
        harm["injuries"] = [_same_injury(injury, had) for injury in new.harm.injuries]
    if "stats" not in columns:
        kept = {stat: n for stat, n in old.sheet.stats.items() if not any(c.startswith(fold(stat)) for c in columns)}
        sheet["stats"] = kept | new.sheet.stats
        sheet["links"] = {skill: linked for skill, linked in old.sheet.links.items() if skill in kept} | new.sheet.links
    whole = replace(new.sheet, **sheet)
    if _FOREIGN not in columns:
        whole = rejoined(whole, game.parser.readable(old.sheet)[1], old.sheet)
    server = old.server if old.universe == new.universe else 0
    return replace(new, id=old.id, sheet=whole, harm=replace(new.harm, **harm), server=server)


def _same_injury(injury: Injury, had: list[Injury]) -> Injury:
    found = next((index for index, old in enumerate(had) if replace(old, id=injury.id) == injury), None)
    return injury if found is None else had.pop(found)


def write_characters(saved: list[tuple[Character, Game]]) -> bytes:
    rows = []
    for character, game in saved:
        harm = character.harm
        injuries = [f"{i.name} ({i.severity}) {i.total}" for i in harm.injuries]
        sheet, foreign = game.parser.readable(character.sheet)
        carried = {weapon.name for weapon in character.sheet.weapons}
        shots = [f"{name} {count}" for name, count in harm.shots.items() if name in carried]
        lists = ("; ".join(lines) for lines in (injuries, map(_affliction_line, harm.afflictions), shots))
        row = _cells(sheet, game) | dict(zip(_HARM, (str(harm.wounds), str(harm.strain), *lists), strict=True))
        if unreadable := _foreign_lines(foreign, game):
            row[_FOREIGN] = unreadable
        rows.append(row | {"universe": game.universe.name})
    return write_rows(rows, ["name", "universe", "type"], [*_SHEET_TEXT, *_HARM])


def _read[T](
    text: str, columns: list[str], build: Callable[[Row, list[str]], T], settle: Callable[[list[Row]], Doubt | None]
) -> tuple[list[T], Doubt | None]:
    problems = Faults()
    headings, rows = read_rows(text, problems)
    known = {"name", *columns}
    spelt = {heading: _column(heading, known) for heading in headings}
    for heading in [heading for heading, column in spelt.items() if not column]:
        hint = f"{suggestion(heading, known)} To have it ignored, start its heading with #."
        problems.append(f"Column “{heading}”: there is no such column.{hint}")
    if len(set(filter(None, spelt.values()))) < len(list(filter(None, spelt.values()))):
        problems.append("Two columns mean the same thing.")
    built = []
    names: dict[str, int] = {}
    for row in rows:
        row.columns = set(spelt.values())
        row.cells = {spelt[heading]: cell for heading, cell in row.cells.items() if spelt[heading]}
    doubt = settle(rows)
    for row in rows:
        with _noting(problems, row):
            name = clean_name(row.cells.setdefault("name", ""))
            if fold(name).rstrip(":") in ("total", "totals", "sum", "average"):
                raise Refusal(f"“{name}” looks like a row of totals. Delete the row, or use another name.")
            if names.setdefault(fold(name), row.number) != row.number:
                problems.append(f"Row {row.number}: “{name}” is already in row {names[fold(name)]}.")
            built.append(build(row, problems))
    if problems:
        raise Problems(problems)
    return built, doubt


def _column(heading: str, known: set[str]) -> str:
    heading = _ALIASES.get(heading, heading)
    if heading in known or re.fullmatch(r"[^()]+\([^()]+\)", heading):
        return heading
    starts = {word for word in known if word.startswith(heading) and word not in (*_SHEET_TEXT, *_HARM, _FOREIGN)}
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
    cells, parser = row.cells, game.parser
    for column in ("armor", "armour"):
        if column in cells and "armor item" not in cells and any(token[0].isalpha() for token in tokens(cells[column])):
            cells["armor item"] = cells.pop(column)
    good: dict[str, str] = {}
    words = []
    readers: dict[str, Callable[[str], object]] = {
        "weapons": lambda cell: [parser.weapon(line, library) for line in weapon_lines(cell)],
        "armor item": parser.armor,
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
            elif column in parser.stats.flags:
                words.append(column if _is_yes(column, cell) else "")
            elif column != "strain" or not _ZERO.fullmatch(cell):
                parser.read_stats("", stated := cell if column in _VERBATIM else f"{column} {cell}")
                words.append(stated)
    entry = Entry.model_construct(
        stats=" ".join(words), weapons=weapon_lines(good.get("weapons", "")), armor=good.get("armor item", ""),
        portrait=good.get("portrait", ""), notes=good.get("notes", ""),
        rolls=characters.read_rolls(good.get("rolls", "")),
    )  # fmt: skip
    return characters.make(game, cells["name"], entry, library)


def _cells(sheet: Sheet, game: Game) -> dict[str, str]:
    entry = game.parser.entry(sheet)
    cells = {"name": sheet.name, "type": sheet.kind}
    for stat, value in sheet.stats.items():
        is_modifier = game.parser.stats.scores_look_like_modifiers and stat in game.universe.characteristics
        heading = f"{stat} ({sheet.links[stat]})" if stat in sheet.links else stat
        cells[heading.lower()] = f"{value:+}" if is_modifier else stat_value(stat, value)
    if sheet.speed is not None:
        cells["speed"] = f"{sheet.speed:g}"
    if sheet.tags:
        cells["tags"] = " ".join(sheet.tags)
    rolls = "; ".join(f"{name}: {dice}" for name, dice in entry.rolls.items())
    texts = ("; ".join(entry.weapons), entry.armor, entry.portrait, entry.notes, rolls)
    return cells | dict(zip(_SHEET_TEXT, texts, strict=True))


def _injury(id: int, line: str) -> Injury:
    if len(line) > 100 or not (found := _INJURY.fullmatch(line)):
        raise Refusal(f"“{line[:40]}” should be a name and its total, such as “Deep Cut (Serious) 45”.")
    return Injury(id, int(found[3]), clean_name(found[1]), found[2] or "")


def _affliction(game: Game, line: str) -> Affliction:
    found = _AFFLICTION.fullmatch(tidy(line, "condition"))
    assert found
    game.checks.validate_difficulty(difficulty := found[4] or "")
    name = clean_name(found[1])
    name = next(iter(matches(name, game.universe.conditions, whole=True)), name)
    amount = int(found[2]) if found[2] else conditions.rule(game.universe, name).wounds
    return Affliction(game.universe.own_name(name), amount, bool(found[3]), difficulty)


def _affliction_line(affliction: Affliction) -> str:
    ongoing = f" ({affliction.amount} a turn{', at its end' * affliction.at_end})" * bool(affliction.amount)
    return affliction.name + ongoing + f" [{affliction.difficulty}]" * bool(affliction.difficulty)


def _shots(line: str) -> tuple[str, int]:
    if not (found := _SHOTS.fullmatch(tidy(line))):
        raise Refusal(f"“{line[:40]}” should be a weapon and a number, such as “Pistol 2”.")
    return found[1], int(found[2])
