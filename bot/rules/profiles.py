"""Turning stat lines into sheets, weapons and armor for one Universe, and back."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property

from msgspec.structs import replace

from bot.rules.errors import Refusal
from bot.rules.sheet import Armor, Library, Sheet, Weapon
from bot.rules.statline import Grammar, item_line, split_name, stat_pattern, stats_line
from bot.rules.universe import MAX_NOTES, MAX_WEAPONS, Entry, Universe
from bot.rules.words import MAX_NAME, matches, pick, tidy

_PORTRAIT = re.compile(r"https://[\w-]+(\.[\w-]+)+(:[0-9]{1,5})?(/[!-~]*)?", re.ASCII)


class Profiles(ABC):
    stats: Grammar
    armor_stats: Grammar
    first_weapon_stat: re.Pattern[str]
    weapon_flags: list[str]
    weapon_words: dict[str, str]
    weapon_example: str

    def __init__(self, universe: Universe) -> None:
        self.universe = universe

    @abstractmethod
    def read_weapon(self, name: str, text: str) -> Weapon: ...

    @abstractmethod
    def weapon_stats(self, weapon: Weapon) -> str: ...

    def weapon_columns(self, weapon: Weapon) -> dict[str, str]:
        """The weapon's line, cut up for a spreadsheet."""
        damage, *rest = self.weapon_stats(weapon).split(" ", 2)[1:]
        return {"damage": damage, "qualities": "".join(rest)}

    def read_stats(self, name: str, text: str) -> Sheet:
        return self.stats.read(name, text)

    def checked(self, sheet: Sheet) -> Sheet:
        """Refuses a sheet whose parts contradict each other."""
        return sheet

    @cached_property
    def unarmed(self) -> Weapon:
        name, stats = self.split_weapon(self.universe.unarmed)
        return self.read_unarmed(name or "Unarmed", stats)

    def read_unarmed(self, name: str, text: str) -> Weapon:
        return self.read_weapon(name, text)

    @cached_property
    def _first_armor_stat(self) -> re.Pattern[str]:
        return re.compile(stat_pattern([*self.armor_stats.numbers, *self.armor_stats.aliases]))

    def split_weapon(self, text: str) -> tuple[str, str]:
        return split_name(text, self.first_weapon_stat, self.weapon_flags)

    def weapon(self, text: str, library: Library) -> Weapon:
        """A weapon from its stat line, or from the server's or the Universe's list by name."""
        name, stats = self.split_weapon(text)
        if stats:
            return self.read_weapon(name or "Weapon", stats)
        name = self._listed(name, {**self.universe.weapons, **library.weapons}, "weapon", self.weapon_example)
        return library.weapons.get(name) or self.read_weapon(name, self.universe.weapons[name])

    def armor(self, text: str) -> Armor:
        name, stats = split_name(text, self._first_armor_stat, self.armor_stats.tags)
        if not stats:
            name = self._listed(name, self.universe.armor, "armor", self.armor_stats.example)
            stats = self.universe.armor[name]
        return self.read_armor(name or "Armor", stats)

    def read_armor(self, name: str, text: str) -> Armor:
        read = self.armor_stats.read(name, text)
        return Armor(name, read.stats, read.tags)

    def sheet(self, name: str, entry: Entry, library: Library) -> Sheet:
        sheet = self.edited(Sheet(clean_name(name)), entry.stats, entry.weapons, entry.armor, library)
        return replace(sheet, portrait=portrait(entry.portrait), notes=notes(entry.notes))

    def edited(self, sheet: Sheet, stats: str, weapons: list[str], armor: str, library: Library) -> Sheet:
        """The sheet with these lines laid over it. A weapon replaces the one of its name."""
        stated = self.read_stats(sheet.name, stats)
        arms = {weapon.name.casefold(): weapon for weapon in sheet.weapons}
        for line in weapons:
            weapon = self.weapon(line, library)
            arms[weapon.name.casefold()] = weapon
        if len(arms) > MAX_WEAPONS:
            raise Refusal(f"A sheet holds at most {MAX_WEAPONS} weapons.")
        merged = replace(
            sheet,
            stats=sheet.stats | stated.stats,
            links=sheet.links | stated.links,
            kind=stated.kind or sheet.kind,
            speed=sheet.speed if stated.speed is None else stated.speed,
            tags=list(dict.fromkeys(sheet.tags + stated.tags)),
            weapons=list(arms.values()),
            armor=self.armor(armor) if armor.strip() else sheet.armor,
        )
        return self.checked(merged)

    def adopted(self, sheet: Sheet) -> Sheet:
        """A saved sheet under this Universe's names for things."""
        if not self.universe.rename:
            return sheet
        current = self.universe.current
        weapons = [
            replace(w, skill=current(w.skill), qualities={current(name): x for name, x in w.qualities.items()})
            for w in sheet.weapons
        ]
        stats = {current(name): value for name, value in sheet.stats.items()}
        links = {current(name): value for name, value in sheet.links.items()}
        return replace(sheet, stats=stats, links=links, weapons=weapons)

    @abstractmethod
    def check_weapon(self, weapon: Weapon) -> None:
        """Refuses a weapon that no stat line could have made."""

    def unknown_words(self, sheet: Sheet) -> list[str]:
        """What a sheet from another Universe mentions that means nothing in this one."""
        universe = self.universe
        known = {
            *self.stats.numbers,
            *self.stats.tags,
            *self.stats.kinds,
            *sheet.links,
            *universe.qualities,
            *(band.name for band in universe.bands),
            "",
        }
        used = [
            *sheet.stats,
            *sheet.tags,
            sheet.kind,
            *(word for w in sheet.weapons for word in (*w.qualities, *w.bands, *w.tags, w.skill)),
        ]
        return [word for word in dict.fromkeys(used) if word not in known]

    def weapon_line(self, weapon: Weapon) -> str:
        return item_line(weapon.name, self.weapon_stats(weapon), self.first_weapon_stat, self.weapon_flags)

    def armor_line(self, armor: Armor) -> str:
        stats = stats_line(Sheet(armor.name, armor.stats, tags=armor.tags))
        return item_line(armor.name, stats, self._first_armor_stat, self.armor_stats.tags)

    def entry(self, sheet: Sheet) -> Entry:
        return Entry.model_construct(
            stats=stats_line(sheet),
            weapons=[self.weapon_line(weapon) for weapon in sheet.weapons],
            armor=self.armor_line(sheet.armor) if sheet.armor else "",
            portrait=sheet.portrait,
            notes=sheet.notes,
            rolls=sheet.rolls,
        )

    @staticmethod
    def _listed(name: str, known: Mapping[str, object], what: str, example: str) -> str:
        try:
            return name if name in known else pick(name, known, what)
        except Refusal as refusal:
            hint = "" if matches(name, known) else " To make a new one, give its stats after its name."
            raise Refusal(refusal.message + hint, example) from None


def weapon_lines(text: str) -> list[str]:
    """The weapons in one option or cell, which semicolons or line ends keep apart."""
    return [line.strip() for line in re.split(r"[;\n]", text) if line.strip()]


def clean_name(text: str) -> str:
    name = tidy(text, "name", MAX_NAME)
    if not name:
        raise Refusal("The name is empty.")
    return name


def portrait(link: str) -> str:
    link = link.strip().removeprefix("<").removesuffix(">")
    if link and not _PORTRAIT.fullmatch(link):
        raise Refusal("A portrait must be a link that starts with https://.")
    return link


def notes(text: str) -> str:
    if len(text) > MAX_NOTES:
        raise Refusal(f"Those notes have {len(text)} characters; the limit is {MAX_NOTES}.")
    return "\n".join(tidy(line, limit=MAX_NOTES) for line in text.strip().splitlines())
