"""Numbering combatants who share a name. The numbers that the table sees never change, and have no gaps."""

from msgspec.structs import replace

from bot.rules.encounter.resolution import Resolution
from bot.rules.model.outcomes import Renumbered
from bot.rules.model.state import Combatant, Encounter
from bot.rules.words import MAX_NAME, fold

MAX_NAMES = 1000
"""How many names' latest numbers an encounter remembers."""


def public_names(encounter: Encounter, name: str, count: int) -> list[str]:
    """Names that nobody whom the table knows has or, within this group, ever had."""
    key, taken = fold(name), {fold(who.name) for who in encounter.combatants if not who.unnumbered}
    names, number = _numbered(name, count, encounter.numbered.pop(key, int(key in taken)), taken)
    encounter.numbered[key] = number or 1
    if len(encounter.numbered) > MAX_NAMES:
        del encounter.numbered[next(iter(encounter.numbered))]
    return names


def provisional_names(encounter: Encounter, name: str, count: int) -> list[str]:
    """For concealed adversaries: the next numbers, without using them up."""
    key, taken = fold(name), {fold(who.name) for who in encounter.combatants}
    namesakes = any(key in (fold(who.name), fold(who.group)) for who in encounter.combatants)
    return _numbered(name, count, encounter.numbered.get(key, int(namesakes)), taken)[0]


def number_publicly(resolution: Resolution, revealed: list[Combatant]) -> None:
    """Names them as if they had been added just now."""
    groups: dict[str, list[Combatant]] = {}
    for who in revealed:
        if who.unnumbered:
            groups.setdefault(who.group, []).append(who)
    for group, members in groups.items():
        for who, name in zip(members, public_names(resolution.encounter, group, len(members)), strict=True):
            who.unnumbered = False
            _rename(resolution, who, name)
    make_way(resolution)


def make_way(resolution: Resolution) -> None:
    """Gives a new number to each concealed adversary whose name someone else has come to have."""
    encounter = resolution.encounter
    if provisional := [who for who in encounter.combatants if who.unnumbered]:
        public = {fold(who.name) for who in encounter.combatants if not who.unnumbered}
        for who in provisional:
            if fold(who.name) in public:
                _rename(resolution, who, provisional_names(encounter, who.group, 1)[0])


def _rename(resolution: Resolution, who: Combatant, name: str) -> None:
    if name != who.name:
        resolution.did(who, Renumbered(who.name, name))
        who.sheet = replace(who.sheet, name=name)


def _numbered(name: str, count: int, number: int, taken: set[str]) -> tuple[list[str], int]:
    names = [name] if count == 1 and not number else []
    while len(names) < count:
        number += 1
        candidate = f"{name[: MAX_NAME - len(str(number)) - 1].rstrip()} {number}"
        if fold(candidate) not in taken:
            names.append(candidate)
    return names, number
