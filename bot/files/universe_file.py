"""A Universe as one TOML file that holds what differs from the game it extends."""

import json
import re
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any

import tomli_w
from pydantic import ValidationError

from bot.rules.content import universe as models
from bot.rules.content.universe import Universe
from bot.rules.engine import universe_check
from bot.rules.errors import Faults, Problems, Refusal
from bot.rules.games import DEFAULT_GAME, GAMES
from bot.rules.words import fold, suggestion

MAX_NESTING = 8
MAX_UNIVERSE_CHARACTERS = 500_000
Document = dict[str, Any]

_KEY = r"""(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')"""
# Each starts with a set of characters, which is quick to scan for. No other thread runs during a search.
_TOO_DEEP = (
    re.compile(rf"[\n\[{{,][ \t]*+(?:{_KEY}[ \t]*+\.[ \t]*+){{{MAX_NESTING}}}"),
    re.compile(rf"[\[{{]\s*+(?:[\[{{]\s*+){{{MAX_NESTING}}}"),
)
_RENAMABLE = ("skills", "conditions", "qualities")
_GROWING_LISTS = ("characteristics", "availability", "armor_qualities")
_REMOVABLE = (*_RENAMABLE, "actions", "weapons", "armor", "adversaries", "speeds", "availability", "armor_qualities")
_FIXED_KEYS = ("faces", "dice_names", "symbol_names", "initiative")
_REFERS_TO = {
    "characteristic": "characteristics", "characteristics": "characteristics", "skill": "skills",
    "condition": "conditions", "conditions": "conditions", "ends": "conditions", "gives": "conditions",
}  # fmt: skip
_ROWS: dict[str, type[models.Data]] = {
    "skills": models.Skill, "initiative": models.Pairing, "bands": models.Band, "conditions": models.ConditionRule,
    "qualities": models.Quality, "actions": models.ActionRule, "injuries": models.InjuryRow,
    "adversaries": models.Entry, "characters": models.Entry,
}  # fmt: skip


def shipped_text(name: str) -> str:
    return (files("data") / "universes" / f"{name}.toml").read_text("utf-8")


@cache
def base(game: str) -> Universe:
    return Universe.model_validate(tomllib.loads(shipped_text(game)))


def deleted_from_copy(text: str) -> list[str]:
    """If the file is an edited copy of a whole game, which of the game's things it no longer has.

    A file holds only what differs, so one that leaves something out inherits it. That is seldom meant by deleting it.
    """
    document = _normalised(_parse(text), [])
    game = str(document.get("extends", DEFAULT_GAME)).strip().lower()
    if game not in GAMES:
        return []
    start = _starting_point(game, document, [], terse=True)
    stated = {section: _by_name(document.get(section)) for section in _REMOVABLE}
    own = [(section, name, row) for section in _REMOVABLE for name, row in _by_name(start.get(section)).values()]
    if 2 * sum(stated[section].get(fold(name), ("", None))[1] == row for section, name, row in own) <= len(own):
        return []
    deleted = []
    for section, name, row in own:
        kept = stated[section].get(fold(name), ("", None))[1]
        if kept is None:
            deleted.append(f"{section}.{name}")
        elif isinstance(row, dict) and isinstance(kept, dict):
            deleted += [f"{section}.{name}.{field}" for field in row if field not in kept]
    return deleted


def kept_anyway(text: str, game: str) -> list[str]:
    """The game's characteristics that are missing from a file that lists most of them. They can't be removed."""
    stated, own = _by_name(_normalised(_parse(text), []).get("characteristics")), base(game).characteristics
    missing = [name for name in own if fold(name) not in stated]
    return missing if 2 * len(missing) < len(own) else []


def _by_name(section: Any) -> dict[str, tuple[str, Any]]:
    if isinstance(section, list):
        section = dict.fromkeys(map(str, section), True)
    return {fold(name): (name, row) for name, row in section.items()} if isinstance(section, dict) else {}


def read_universe(text: str, deleted: Iterable[str] = ()) -> Universe:
    """Raises Problems, with all of them. What deleted_from_copy lists can be left out."""
    problems = Faults()
    document = _normalised(_parse(text), problems)
    game = str(document.get("extends", DEFAULT_GAME)).strip().lower()
    if game not in GAMES:
        raise Problems([f"extends: “{game}” is not a game. Choose {' or '.join(GAMES)}."])
    for key in [key for key in document if key not in GAMES[game].sections]:
        if owners := [name for name, other in GAMES.items() if key in other.sections]:
            problems.append(f"{key}: only a Universe that extends {' or '.join(owners)} has this.")
            del document[key]
    if "name" not in document:
        problems.append('name: this is missing. Start the file with a line such as: name = "My Setting"')
    start = _starting_point(game, document, problems)
    _delete(start, document, deleted)
    merged = _merged(start, document)
    universe = _validated(merged, game, problems)
    if found := problems + (universe_check.problems(universe) if universe else []):
        raise Problems(found)
    assert universe
    return universe


def _delete(start: Document, document: Document, deleted: Iterable[str]) -> None:
    for section, name, *field in (path.split(".", 2) for path in deleted):
        if field:
            del start[section][name][field[0]]
            continue
        start[section].remove(name) if isinstance(start[section], list) else start[section].pop(name)
        # Recorded as a removal, so that it holds when the Universe is exported and imported again.
        removals = document.get("remove", [])
        document["remove"] = [*removals, name] if isinstance(removals, list) else removals


def write_universe(universe: Universe) -> str:
    whole, terse = universe.model_dump(by_alias=True), universe.model_dump(by_alias=True, exclude_defaults=True)
    start = _starting_point(universe.extends, whole, [])
    differing = _difference(whole, terse, start) if universe != base(universe.extends) else terse
    return tomli_w.dumps({"name": universe.name, "extends": universe.extends} | differing, multiline_strings=True)


def json_schema() -> str:
    schema = Universe.model_json_schema()
    schema["properties"]["extends"]["enum"] = list(GAMES)
    # A file may change one field of the game's own entry and leave the rest.
    for name in ("Skill", "Pairing", "Quality", "ActionRule"):
        del schema["$defs"][name]["required"]
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema, indent=2)


def contents(universe: Universe) -> dict[str, list[str]]:
    """The names of what it holds, by kind."""
    sections = {
        "Characteristics": universe.characteristics,
        "Skills": [f"{name} ({skill.characteristic})" for name, skill in universe.skills.items()],
        "Range bands": [band.name for band in universe.bands],
        "Species": [f"{name} {speed:g} m" for name, speed in universe.speeds.items()],
        "Conditions": list(universe.conditions),
        "Qualities": list(universe.qualities),
        "Actions": list(universe.actions),
        "Weapons": list(universe.weapons),
        "Armor": list(universe.armor),
        "Ready characters": list(universe.characters),
        "Adversaries": list(universe.adversaries),
    }
    return {title: names for title, names in sections.items() if names}


def _parse(text: str) -> Document:
    # Spaces and line ends aren't counted, so that how a file is laid out never decides whether it fits.
    if len(text) - sum(map(text.count, " \r\n")) > MAX_UNIVERSE_CHARACTERS:
        raise Refusal(f"That Universe is over the limit of {MAX_UNIVERSE_CHARACTERS:,} characters.")
    too_deep = Refusal(f"That file nests deeper than the limit of {MAX_NESTING} levels.")
    text = re.sub(r"\r\n?", "\n", text).replace("\u00a0", " ")
    if any(pattern.search("\n" + text) for pattern in _TOO_DEEP):
        raise too_deep
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        hint = ' Text goes in straight quotes ("), not curly ones.' if "“" in text else ""
        raise Problems([f"It is not valid TOML: {error}.{hint}"]) from None


def _normalised(document: Document, problems: list[str]) -> Document:
    """Keys in any letter case, as the model spells them. Names keep theirs."""

    def fields(table: Any, where: str) -> Any:
        return _unique(table, where, problems, lambda key: fold(key).replace(" ", "_"))

    document = dict(fields(document, ""))
    for section, value in document.items():
        where = f"{section}."
        value = fields(value, where) if section in _FIXED_KEYS else _unique(value, where, problems, str.strip)
        if section in _ROWS and isinstance(value, dict):
            value = {name: fields(row, f"{where}{name}.") for name, row in value.items()}
        elif section in _ROWS and isinstance(value, list):
            value = [fields(row, where) for row in value]
        document[section] = value
    models.renew_prone(document)
    return document


def _unique(table: Any, where: str, problems: list[str], spell: Any) -> Any:
    if not isinstance(table, dict):
        return table
    seen: Document = {}
    for key, value in table.items():
        if fold(key) in seen:
            problems.append(f"{where}{key}: this is given twice, in different spellings.")
        seen.setdefault(fold(key), (spell(key), value))
    return dict(seen.values())


def _starting_point(game: str, document: Document, problems: list[str], terse: bool = False) -> Document:
    """The game's own data, after the file's renames and removals."""
    start: Document = base(game).model_dump(by_alias=True) | {"description": ""}
    if terse:
        start |= base(game).model_dump(by_alias=True, exclude_defaults=True)
    renames, removals = document.get("rename"), document.get("remove")
    if isinstance(renames, dict):
        known = {fold(name): name for section in _RENAMABLE for name in start[section]}
        for old in [old for old in renames if fold(old) not in known]:
            near = suggestion(old, known.values())
            problems.append(f"rename.{old}: the game has no such skill, condition or quality.{near}")
        renames = {known[fold(old)]: str(new).strip() for old, new in renames.items() if fold(old) in known}
        document["rename"] = renames
        for section in _RENAMABLE:
            kept = {renames.get(name, name): row for name, row in start[section].items()}
            if len(kept) < len(start[section]):
                problems.append(f"rename: two {section} would share one name.")
            start[section] = kept
        _resolve_references(start, renames)
    for name in map(str, removals) if isinstance(removals, list) else ():
        found = [(start[section], key) for section in _REMOVABLE for key in start[section] if fold(key) == fold(name)]
        for holder, key in found:
            holder.remove(key) if isinstance(holder, list) else holder.pop(key)
        if not found:
            near = suggestion(name, [key for section in _REMOVABLE for key in start[section]])
            problems.append(f"remove: the game has nothing called “{name}”.{near}")
    return start


def _merged(start: Document, document: Document) -> Document:
    for section, value in document.items():
        inherited = start.get(section)
        if isinstance(inherited, dict) and isinstance(value, dict):
            spelt = {fold(name): name for name in inherited}
            for name, row in value.items():
                name = spelt.get(fold(name), name)
                both = isinstance(row, dict) and isinstance(inherited.get(name), dict)
                inherited[name] = inherited[name] | row if both else row
        elif section in _GROWING_LISTS and isinstance(inherited, list) and isinstance(value, list):
            known = {fold(name) for name in inherited}
            inherited += [name for name in value if fold(str(name)) not in known]
        else:
            start[section] = value
    _resolve_references(start, start["rename"] if isinstance(start["rename"], dict) else {})
    return start


def _resolve_references(document: Document, renames: dict[str, str]) -> None:
    """Spells each name that refers to something as that thing is spelt, following renames."""
    known = {
        section: {fold(old): new for old, new in renames.items() if new in document[section]}
        | {fold(str(name)): name for name in document[section]}
        for section in set(_REFERS_TO.values())
        if isinstance(document[section], dict | list)
    }
    for section in _ROWS:
        rows = document[section]
        for row in rows.values() if isinstance(rows, dict) else rows if isinstance(rows, list) else ():
            for field in _REFERS_TO.keys() & row if isinstance(row, dict) else ():
                spelt, value = known.get(_REFERS_TO[field], {}), row[field]
                names = value if isinstance(value, list) else [value]
                resolved = [spelt.get(fold(str(name)), name) for name in names]
                row[field] = resolved if isinstance(value, list) else resolved[0]


def _validated(document: Document, game: str, problems: list[str]) -> Universe | None:
    """What is left once the faulty parts are set aside, so that the rest can be checked in the same go."""
    try:
        return Universe.model_validate(document)
    except ValidationError as error:
        faults = error.errors(include_url=False)
    inherited = base(game).model_dump(by_alias=True)
    for fault in faults:
        problems.append(_described(fault))
        section, *inner = fault["loc"]
        holder = document.get(str(section))
        with suppress(KeyError, IndexError, TypeError):
            if len(inner) == 2 and fault["type"] not in ("missing", "string_pattern_mismatch") and inner[1] != "[key]":
                del holder[inner[0]][inner[1]]  # type: ignore[index]
            elif inner and isinstance(holder, dict):
                del holder[inner[0]]
            elif section in inherited:
                document[str(section)] = inherited[str(section)]
            else:
                del document[str(section)]
    for section, model in _ROWS.items():
        needed = {field.alias or name for name, field in model.model_fields.items() if field.is_required()}
        if isinstance(rows := document[section], dict):
            document[section] = {name: row for name, row in rows.items() if needed <= set(row)}
    document["faces"] = inherited["faces"]
    try:
        return Universe.model_validate(document)
    except ValidationError:
        return None


def _described(fault: Any) -> str:
    path = [part for part in fault["loc"] if part != "[key]"]
    where = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in path)[1:200]
    if fault["type"] == "extra_forbidden":
        model = _ROWS[path[0]] if len(path) > 1 else Universe
        known = [field.alias or name for name, field in model.model_fields.items()]
        return f"{where}: there is no such key.{suggestion(str(path[-1]), known)}"
    if fault["type"] == "missing":
        return f"{where}: this is missing."
    if fault["type"] == "string_pattern_mismatch":
        face = "a face is up to three of the letters S, B, T, F, N and C, or empty for a blank"
        return f"{where}: {face if path[0] == 'faces' else 'a key here is up to 20 plain letters and digits'}."
    allowed = re.findall("'([^']+)'", fault["msg"]) if fault["type"] == "literal_error" else []
    return f"{where}: {fault['msg']}.{suggestion(str(fault['input']), allowed)}"


def _difference(whole: Document, terse: Document, start: Document) -> Document:
    differing = {}
    for key, value in whole.items():
        if key in start and value == start[key]:
            continue
        nested = key in start and isinstance(value, dict)
        differing[key] = _difference(value, terse.get(key, {}), start[key]) if nested else terse.get(key, value)
    return differing
