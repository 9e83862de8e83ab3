"""Turning stat lines into sheets, weapons and armor for one Universe, and back."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence, Sized
from functools import cached_property
from itertools import islice

from msgspec.structs import replace

from bot.rules.content.statline import MAX_STATS, Grammar, item_line, split_name, stat_pattern, stats_line
from bot.rules.content.universe import MAX_NOTES, MAX_WEAPONS, Entry, Universe
from bot.rules.errors import Refusal
from bot.rules.model import glossary
from bot.rules.model.glossary import Glossary
from bot.rules.model.sheet import Armor, Library, Sheet, Weapon
from bot.rules.words import MAX_NAME, leading, matches, pick, tidy

_ATTACHMENT = re.compile(
    r"https://(cdn\.discordapp\.com|media\.discordapp\.net)/(?P<path>(?P<ephemeral>ephemeral-)?attachments/[^?#]+)",
    re.IGNORECASE,
)
_PORTRAIT = re.compile(r"https://[\w-]+(\.[\w-]+)+(:[0-9]{1,5})?(/[!-~]*)?", re.ASCII)
_NONE: Mapping[str, Weapon] = {}


class SheetParser(ABC):
    """A game's parser sets all of these attributes."""

    stats: Grammar
    armor_stats: Grammar
    first_weapon_stat: re.Pattern[str]
    """Finds where a weapon's name ends. Make it with stat_pattern."""
    weapon_flags: list[str]
    """The words of a weapon's line that take no number."""
    weapon_words: dict[str, str]
    """All the words of that line, made with phrases."""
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

    def weapon(self, text: str, library: Library, own: Mapping[str, Weapon] = _NONE) -> Weapon:
        """A weapon from its stat line or, by name, from those carried, the library or the Universe."""
        listed = {**self.universe.weapons, **library.weapons}
        # A name that looks like a stat line is still a name.
        name, stats = (text, "") if text in own or text in listed else self.split_weapon(text)
        if stats:
            return self.read_weapon(name or "Weapon", stats)
        if matches(name, own, whole=bool(matches(name, listed, whole=True))):
            return own[pick(name, own, "weapon")]
        name = self._listed(name, listed, "weapon", self.weapon_example)
        if name in library.weapons:
            return self._adopted_weapon(library.weapons[name], library.glossaries)
        return self.read_weapon(name, self.universe.weapons[name])

    def armor(self, text: str, worn: Armor | None = None) -> Armor:
        if worn and matches(text, [worn.name], whole=True):
            return worn
        listed = self.universe.armor
        name, stats = (text, "") if text in listed else split_name(text, self._first_armor_stat, self.armor_stats.tags)
        if not stats:
            name = self._listed(name, listed, "armor", self.armor_stats.example)
            stats = listed[name]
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
            weapon = self.weapon(line, library, {weapon.name: weapon for weapon in sheet.weapons})
            arms[weapon.name.casefold()] = weapon
        require_room(arms, MAX_WEAPONS, "weapons")
        merged = replace(
            sheet,
            stats=sheet.stats | stated.stats,
            links=sheet.links | stated.links,
            kind=stated.kind or sheet.kind,
            speed=sheet.speed if stated.speed is None else stated.speed,
            tags=list(dict.fromkeys(sheet.tags + stated.tags)),
            weapons=list(arms.values()),
            armor=self.armor(armor, sheet.armor) if armor.strip() else sheet.armor,
        )
        if len(sheet.stats) <= MAX_STATS:
            require_room(merged.stats, MAX_STATS, "stats")
        return self.checked(self.adopted(merged, library.glossaries) if weapons else merged)

    def typed_over(self, sheet: Sheet, stats: str, weapons: list[str], armor: str, library: Library) -> Sheet:
        """Like `edited`, for lines that are typed by hand, so it also refuses what is probably a mistake."""
        edited = self.edited(sheet, stats, weapons, armor, library)
        self.refuse_doubts(sheet, edited)
        return edited

    def refuse_doubts(self, before: Sheet, after: Sheet) -> None:  # noqa: B027
        """Refuses a change that is valid, but probably not what was meant."""

    def adopted(self, sheet: Sheet, glossaries: Sequence[Glossary]) -> Sheet:
        """A saved sheet under this Universe's names. A skill that it lacks becomes the sheet's own."""
        if not self.unknown_words(sheet) and not self.universe.rename and not sheet.rolls:
            return sheet
        stats: dict[str, int] = {}
        for name, value in sheet.stats.items():
            here = self._adopted_skill(name, glossaries)
            stats[here] = max(value, stats.get(here, value))
        weapons = [self._adopted_weapon(weapon, glossaries) for weapon in sheet.weapons]
        links = {self._adopted_skill(name, glossaries): linked for name, linked in sheet.links.items()}
        rolls, used = dict(sheet.rolls), [*stats, *(weapon.skill for weapon in weapons)]
        foreign = {skill for known in glossaries for skill in known.skills} - self.stats.numbers.keys() if rolls else ()
        for roll, dice in rolls.items():
            if found := leading(dice, foreign):
                used.append(skill := self._adopted_skill(found[0], glossaries))
                rolls[roll] = dice if skill == found[0] else f"{skill.lower()} {found[1]}".strip()
        for name in used:
            if name not in self.stats.numbers and (linked := glossary.characteristic_of(name, glossaries)):
                links.setdefault(name, linked)
        return replace(sheet, stats=stats, links=links, weapons=weapons, rolls=rolls)

    def _adopted_skill(self, name: str, glossaries: Sequence[Glossary]) -> str:
        return glossary.translated(name, self.stats.numbers, self.universe.rename, glossaries)

    def _adopted_weapon(self, weapon: Weapon, glossaries: Sequence[Glossary]) -> Weapon:
        known, rename = self.universe.qualities, self.universe.rename
        bands = glossary.translated_bands(weapon.bands, [band.name for band in self.universe.bands], glossaries)
        qualities = {glossary.translated(name, known, rename, glossaries): x for name, x in weapon.qualities.items()}
        return replace(weapon, skill=self._adopted_skill(weapon.skill, glossaries), bands=bands, qualities=qualities)

    def readable(self, sheet: Sheet) -> tuple[Sheet, Sheet]:
        """The sheet in two parts: what this Universe's stat lines can say, and what only another's could."""
        unknown = set(self.unknown_words(sheet))
        unknown |= {skill for skill, linked in sheet.links.items() if linked not in self.universe.characteristics}
        unwritable = {skill for skill in sheet.links if skill not in self.universe.skills} | unknown

        def part(foreign: bool) -> Sheet:
            armor = sheet.armor
            return replace(
                sheet,
                stats={name: value for name, value in sheet.stats.items() if (name in unknown) == foreign},
                links={name: value for name, value in sheet.links.items() if (name in unknown) == foreign},
                kind=sheet.kind if (sheet.kind in unknown) == foreign else "",
                tags=[tag for tag in sheet.tags if (tag in unknown) == foreign],
                weapons=[w for w in sheet.weapons if bool(unwritable & set(_words_of(w))) == foreign],
                armor=armor if armor and bool(unknown & set(armor.tags)) == foreign else None,
            )

        return part(foreign=False), part(foreign=True)

    @abstractmethod
    def check_weapon(self, weapon: Weapon) -> None:
        """Refuses a weapon that no stat line could have made."""

    def unknown_words(self, sheet: Sheet) -> list[str]:
        """What a sheet from another Universe mentions that means nothing in this one."""
        used = [*sheet.stats, *sheet.tags, sheet.kind, *(word for w in sheet.weapons for word in _words_of(w))]
        used += sheet.armor.tags if sheet.armor else []
        return [word for word in dict.fromkeys(used) if word not in self._known_words and word not in sheet.links]

    def inert_words(self, sheet: Sheet) -> list[str]:
        """The unknown words that have no effect. An unknown characteristic still serves the sheet's own skills."""
        return [word for word in self.unknown_words(sheet) if word not in sheet.links.values()]

    @cached_property
    def _known_words(self) -> set[str]:
        universe, stats = self.universe, self.stats
        return {*stats.numbers, *stats.tags, *stats.kinds, *universe.qualities, *(b.name for b in universe.bands), ""}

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


def _words_of(weapon: Weapon) -> list[str]:
    return [*weapon.qualities, *weapon.bands, *weapon.tags, weapon.skill]


def rejoined(sheet: Sheet, foreign: Sheet, old: Sheet) -> Sheet:
    """Puts back the part that SheetParser.readable set aside, each weapon in its old place."""
    weapons, places = list(sheet.weapons), {weapon.name: place for place, weapon in enumerate(old.weapons)}
    for weapon in foreign.weapons:
        if not matches(weapon.name, [other.name for other in weapons], whole=True):
            weapons.insert(places.get(weapon.name, len(weapons)), weapon)
    require_room(weapons, MAX_WEAPONS, "weapons")
    return replace(
        sheet,
        stats=sheet.stats | {name: value for name, value in foreign.stats.items() if name not in sheet.stats},
        links=foreign.links | sheet.links,
        kind=sheet.kind or foreign.kind,
        tags=list(dict.fromkeys(sheet.tags + foreign.tags)),
        weapons=weapons,
        armor=sheet.armor or foreign.armor,
    )


def require_room(held: Sized, limit: int, what: str) -> None:
    if len(held) > limit:
        raise Refusal(f"A sheet holds at most {limit} {what}.")


def items(text: str, what: str, limit: int) -> list[str]:
    """The items in one option or cell, which semicolons or line ends keep apart."""
    found = list(islice(filter(None, (line[0].strip() for line in re.finditer(r"[^;\n]+", text))), limit + 1))
    require_room(found, limit, what)
    return found


def weapon_lines(text: str) -> list[str]:
    return items(text, "weapons", MAX_WEAPONS)


def clean_name(text: str) -> str:
    if not (name := tidy(text, "name", MAX_NAME)):
        raise Refusal("The name is empty.")
    return name


def portrait(link: str) -> str:
    link = link.strip().removeprefix("<").removesuffix(">")
    if link and not _PORTRAIT.fullmatch(link):
        raise Refusal("A portrait must be a link that starts with https://.")
    return link


def typed_portrait(link: str) -> str:
    """As `portrait`, but refuses a link that will soon die. A file that holds one is still read."""
    if (found := _ATTACHMENT.match(link := portrait(link))) and found["ephemeral"]:
        raise Refusal(
            "That picture is in a temporary upload, which Discord soon deletes. "
            "Post it as an ordinary message, and use that picture's link."
        )
    if re.match(r"(?i)https://(\w+\.)?discord(app)?\.com/channels/", link):
        raise Refusal("That is a link to a message. Open the picture in it, and copy the picture's own link.")
    return link


def lasting_link(link: str) -> str:
    """The signature on an attachment's link expires. Given the CDN's link without it, Discord keeps it fresh."""
    found = _ATTACHMENT.match(link)
    return f"https://cdn.discordapp.com/{found['path']}" if found and not found["ephemeral"] else link


def notes(text: str) -> str:
    if len(text) > MAX_NOTES:
        raise Refusal(f"Those notes have {len(text)} characters; the limit is {MAX_NOTES}.")
    return "\n".join(tidy(line, limit=MAX_NOTES) for line in text.strip().splitlines())
