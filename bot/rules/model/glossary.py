"""The words of a Universe, for reading a sheet that was saved under it somewhere else."""

from collections.abc import Container, Iterable

from msgspec import Struct


class _Skill(Struct, frozen=True):
    characteristic: str


class _Band(Struct, frozen=True):
    name: str


class Glossary(Struct, frozen=True):
    """The few fields of a stored Universe that say what its names mean, which are quick to decode."""

    name: str
    extends: str = "exodus"
    rename: dict[str, str] = {}
    skills: dict[str, _Skill] = {}
    bands: list[_Band] = []


def translated(name: str, known: Container[str], rename: dict[str, str], glossaries: Iterable[Glossary]) -> str:
    """What a Universe with these known names and renames calls the thing. Unchanged if it has no such thing."""
    if name in known:
        return name
    own_names = [name, *(old for glossary in glossaries for old, new in glossary.rename.items() if new == name)]
    return next((here for own in own_names if (here := rename.get(own, own)) in known), name)


def characteristic_of(skill: str, glossaries: Iterable[Glossary]) -> str:
    return next((glossary.skills[skill].characteristic for glossary in glossaries if skill in glossary.skills), "")


def translated_bands(bands: list[str], known: list[str], glossaries: Iterable[Glossary]) -> list[str]:
    """Bands go by their place in the list."""
    if not set(bands) <= set(known):
        for theirs in ([band.name for band in glossary.bands] for glossary in glossaries):
            if set(bands) <= set(theirs):
                return list(dict.fromkeys(known[min(theirs.index(band), len(known) - 1)] for band in bands))
    return bands
