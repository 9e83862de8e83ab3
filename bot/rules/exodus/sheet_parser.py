"""Exodus stat lines: characters, weapons and armor."""

import re
from typing import Any

from msgspec.structs import replace

from bot.rules.content.sheet_parser import SheetParser
from bot.rules.content.statline import Grammar, Reader, phrases, stat_pattern
from bot.rules.content.universe import Universe
from bot.rules.dice.pool import DIFFICULTIES
from bot.rules.errors import Refusal
from bot.rules.model.sheet import Armor, Sheet, Weapon
from bot.rules.narrative.checks import DEFAULT_CHARACTERISTIC

LESSER_FOES = ("Minion", "Elite")

_DEFENSES = {"defense": (0, 20), "melee defense": (0, 20), "ranged defense": (0, 20)}
_DEFENCE_SPELLINGS = {name.replace("defense", "defence"): name for name in _DEFENSES} | {"def": "defense"}
_DERIVED = {"wounds": (1, 999), "strain": (1, 999), "armor": (0, 99), "resistance": (0, 99)} | _DEFENSES
_STAT_ALIASES = {"armour": "armor", "wound points": "wounds", "strain points": "strain", "wp": "wounds", "sp": "strain"}
_WEAPON_ALIASES = {"dmg": "damage", "critical": "crit", "critical rating": "crit", "crit rating": "crit"}
_DIFFICULTIES = phrases(DIFFICULTIES)
_TO, _ONLY, _AND = phrases(["to"]), phrases(["only"]), phrases(["and", "or"])


class ExodusSheetParser(SheetParser):
    weapon_example = "Pistol damage 5 crit 3 range medium pierce 1"

    def __init__(self, universe: Universe) -> None:
        super().__init__(universe)
        tags = universe.availability + universe.armor_qualities
        self.stats = Grammar(
            "might 3 agility 3 ranged 2 wounds 12 strain 10 defense 1",
            numbers=dict.fromkeys(universe.characteristics, (1, 5)) | dict.fromkeys(universe.skills, (0, 5)) | _DERIVED,
            aliases=_STAT_ALIASES | _DEFENCE_SPELLINGS | universe.former_skills,
            kinds=list(LESSER_FOES),
            tags=tags,
            characteristics=universe.characteristics,
            skill_range=(0, 5),
        )
        self.armor_stats = Grammar(
            "Flak Vest resistance 1 ranged defense 1 bulky",
            {"armor": (0, 99)} | _DEFENSES,
            {"resistance": "armor", "armour": "armor"} | _DEFENCE_SPELLINGS,
            tags=tags,
        )
        self.bands = [band.name for band in universe.bands]
        self._band_words = phrases(self.bands)
        self._skill_words = phrases(universe.skills, universe.former_skills)
        unrated = [name for name, quality in universe.qualities.items() if quality.effect == "overheat"]
        rated = [name for name in universe.qualities if name not in unrated]
        aliases = _WEAPON_ALIASES | {old: new for old, new in universe.rename.items() if new in universe.qualities}
        self.weapon_flags = ["melee", "ranged", *unrated, *universe.availability]
        self.weapon_words = phrases(
            ["damage", "crit", "range", "skill", "difficulty", "instead", *rated, *self.weapon_flags], aliases
        )
        numbers = stat_pattern(["damage", "crit", *aliases, *rated])
        band = "|".join(map(re.escape, self.bands))
        ranges = stat_pattern(["range"], rf"(?:{band})\b")
        self._might = phrases(universe.characteristics[:1])
        by_might = stat_pattern(["damage", "dmg"], re.escape(universe.characteristics[0]))
        self.first_weapon_stat = re.compile(f"{numbers}|{ranges}|{by_might}")
        self._band_span = re.compile(rf"(?i)\b({band})\s*[-–]\s*(?=(?:{band})\b)")

    def read_stats(self, name: str, text: str) -> Sheet:
        sheet = super().read_stats(name, text)
        return replace(sheet, stats=_both_defenses(sheet.stats))

    def read_armor(self, name: str, text: str) -> Armor:
        armor = super().read_armor(name, text)
        return replace(armor, stats=_both_defenses(armor.stats) or {"armor": 0})

    def checked(self, sheet: Sheet) -> Sheet:
        if sheet.kind in LESSER_FOES and "strain" in sheet.stats:
            raise Refusal(f"{sheet.kind}s have no Strain Points: their Strain becomes Wounds. Leave “strain” out.")
        return sheet

    def refuse_doubts(self, before: Sheet, after: Sheet) -> None:
        """A stated Resistance is a total, so armor beside it must be inside it."""
        total, armor = after.stats.get("resistance"), after.protection("armor")
        restated, rearmored = total != before.stats.get("resistance"), armor != before.protection("armor")
        if total is None or not armor or not (restated or rearmored):
            return
        usual = (after.stats.get(self.universe.characteristics[0], DEFAULT_CHARACTERISTIC) + 1) // 2 + armor
        if total < usual or (total > usual and not restated):
            raise Refusal(
                f"“resistance {total}” is a total, so the armor's {armor} would not count. Half"
                f" {self.universe.characteristics[0]} and the armor make {usual}: leave “resistance” out for that,"
                " state a total that includes the armor, or add to it with:",
                f"stats:armor {total}",
            )

    def read_weapon(self, name: str, text: str) -> Weapon:
        reader = Reader(self._band_span.sub(r"\1 to ", text), self.weapon_example)
        stated: dict[str, Any] = {}
        while reader:
            word = reader.keyword(self.weapon_words, "weapon stat or quality")
            value = self._weapon_value(word, reader)
            if stated.setdefault(word, value) != value:
                raise reader.refuse(f"“{word}” is given twice.")
        if "damage" not in stated:
            raise reader.refuse(f"{name} needs its damage.")
        if "melee" in stated and "ranged" in stated:
            raise reader.refuse(f"{name} can't be both melee and ranged.")
        close_only = "melee" in stated or stated["damage"].startswith("+")
        bands = stated.get("range") or (self.bands[:1] if close_only else None)
        if not bands:
            raise reader.refuse(f"{name} needs its range, such as “range {self.bands[1].lower()}”.")
        melee = "melee" in stated or ("ranged" not in stated and bands == self.bands[:1])
        usual_skill = self.universe.current("Melee" if melee else "Ranged")
        if "skill" not in stated and usual_skill not in self.universe.skills:
            raise reader.refuse(f"{name} needs “skill” and a skill's name, since this Universe has no {usual_skill}.")
        return Weapon(
            name,
            stated["damage"],
            melee=melee,
            crit=stated.get("crit", 0),
            bands=bands,
            skill=stated.get("skill", ""),
            difficulty=stated.get("difficulty", ""),
            qualities={word: rating for word, rating in stated.items() if word in self.universe.qualities},
            stun_instead="instead" in stated,
            tags=[word for word in stated if word in self.universe.availability],
        )

    def check_weapon(self, weapon: Weapon) -> None:
        readable = re.fullmatch(r"\+?[0-9]{1,3}", weapon.damage) and weapon.difficulty in ("", *DIFFICULTIES)
        if not readable or not weapon.bands:
            raise Refusal(f"{weapon.name} has no valid damage, range or difficulty.")

    def read_unarmed(self, name: str, text: str) -> Weapon:
        skill = "" if "skill" in text.casefold() else f" skill {self.universe.current('Unarmed')}"
        return self.read_weapon(name, text + skill)

    def weapon_columns(self, weapon: Weapon) -> dict[str, str]:
        columns, bands = super().weapon_columns(weapon), self._range_words(weapon)
        rest = columns.pop("qualities").removeprefix(f"crit {weapon.crit} ").removeprefix(f"range {bands}")
        return columns | {"crit": str(weapon.crit or ""), "range": bands, "qualities": rest.strip()}

    def _range_words(self, weapon: Weapon) -> str:
        if weapon.bands == self.bands[: len(weapon.bands)]:
            return weapon.bands[-1].lower()
        return f"{', '.join(weapon.bands)}{' only' if len(weapon.bands) == 1 else ''}".lower()

    def _weapon_value(self, word: str, reader: Reader) -> object:
        if word == "damage":
            named = bool(reader.take(self._might))
            if named and not reader.at_number:
                return "+0"
            adds_might = named or bool(reader.words and reader.words[0].startswith("+"))
            return f"{'+' if adds_might else ''}{reader.number(word, 0, 999)}"
        if word == "range":
            return self._range(reader)
        if word == "skill":
            return reader.keyword(self._skill_words, "skill of this Universe")
        if word == "difficulty":
            return reader.keyword(_DIFFICULTIES, "difficulty")
        if word == "instead" or word in self.weapon_flags:
            return 1
        return reader.number(word, 1, 20 if word == "crit" else 99)

    def _range(self, reader: Reader) -> list[str]:
        named = [self.bands.index(reader.keyword(self._band_words, "range band"))]
        exact = bool(reader.take(_ONLY))
        while reader:
            if reader.take(_TO):
                ends = named[-1], self.bands.index(reader.keyword(self._band_words, "range band"))
                named += range(min(ends), max(ends) + 1)
            elif band := reader.take(self._band_words):
                named.append(self.bands.index(band))
            elif not reader.take(_AND):
                break
        indexes = sorted(set(named)) if exact or len(named) > 1 else range(named[0] + 1)
        return [self.bands[index] for index in indexes]

    def weapon_stats(self, weapon: Weapon) -> str:
        # A spreadsheet would drop the sign of a bare +2.
        might = self.universe.characteristics[0] if weapon.damage.startswith("+") else ""
        words = [f"damage {might}{weapon.damage}"]
        if weapon.crit:
            words.append(f"crit {weapon.crit}")
        words.append(f"range {self._range_words(weapon)}")
        if weapon.melee != (weapon.bands == self.bands[:1]):
            words.append("melee" if weapon.melee else "ranged")
        words += [f"{key} {name}" for key, name in (("skill", weapon.skill), ("difficulty", weapon.difficulty)) if name]
        words += [name if name in self.weapon_flags else f"{name} {x}" for name, x in weapon.qualities.items()]
        if weapon.stun_instead:
            words.append("instead")
        return " ".join(words + weapon.tags).lower()


def _both_defenses(stats: dict[str, int]) -> dict[str, int]:
    if "defense" not in stats:
        return stats
    stats = dict(stats)
    both = stats.pop("defense")
    return stats | {name: stats.get(name, both) for name in ("melee defense", "ranged defense")}
