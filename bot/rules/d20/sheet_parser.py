"""d20 stat lines: characters, weapons and armor."""

import re

from bot.rules.content.sheet_parser import SheetParser
from bot.rules.content.statline import Grammar, Reader, phrases, stat_pattern
from bot.rules.content.universe import Universe
from bot.rules.dice.numeric_notation import parse_numeric
from bot.rules.dice.tree import write
from bot.rules.model.sheet import Weapon

MODIFIER = (-20, 20)
_AC = {"armor class": "ac", "armour class": "ac"}
_SOUNDS_RANGED = re.compile(r"(?i)pistol|rifle|gun|carbine|laser|cannon|bow\b|sling|launcher|phaser")
_DAMAGE = re.compile(
    r"(?i)(?:\b(?:damage|dmg)[\s:=]*|(?=\b[0-9]*d[0-9]))((?:[0-9]*d[0-9]+(?:k[hl]?[0-9]+|!)?|[0-9]+)(?:\s*[-+−]\s*(?:[0-9]*d)?[0-9]+)*)"
)


class D20SheetParser(SheetParser):
    weapon_example = "Blaster Rifle blaster damage 1d10"

    def __init__(self, universe: Universe) -> None:
        super().__init__(universe)
        tags = universe.availability + universe.armor_qualities
        modifiers = dict.fromkeys([*universe.characteristics, *universe.skills], MODIFIER)
        plurals = {f"{species}s": species for species in universe.speeds}
        self.stats = Grammar(
            "erpon strength +1 dexterity +3 ac 14 hp 20",
            numbers=modifiers | {"ac": (0, 99), "hp": (1, 9999)},
            aliases={"hit points": "hp"} | _AC | plurals | universe.former_skills,
            kinds=list(universe.speeds),
            tags=tags,
            characteristics=universe.characteristics,
            skill_range=MODIFIER,
            has_speed=True,
            scores_look_like_modifiers=True,
        )
        self.armor_stats = Grammar("Plated Suit ac 16", {"ac": (0, 99)}, _AC, tags=tags)
        self.weapon_flags = ["melee", "blaster", *universe.availability]
        self.weapon_words = phrases(self.weapon_flags)
        self.weapon_flags.append("ranged")
        self.first_weapon_stat = re.compile(stat_pattern(["damage", "dmg"], "d?[0-9]") + r"|(?<= )[0-9]*d[0-9]+\b")

    def read_weapon(self, name: str, text: str) -> Weapon:
        damage = _DAMAGE.search(text)
        reader = Reader(re.sub(r"(?i)\branged\b", "blaster", _DAMAGE.sub(" ", text, count=1)), self.weapon_example)
        if not damage:
            raise reader.refuse(f"{name} needs its damage dice.")
        words = []
        while reader:
            words.append(reader.keyword(self.weapon_words, "weapon stat"))
        if "melee" in words and "blaster" in words:
            raise reader.refuse(f"{name} can't be both a melee weapon and a blaster.")
        if not {"melee", "blaster"} & {*words, *name.casefold().split()} and _SOUNDS_RANGED.search(name):
            raise reader.refuse(f"Is {name} a blaster or a melee weapon? Add “blaster” or “melee” to its line.")
        melee = "melee" in words or not ("blaster" in words or "blaster" in name.casefold())
        tags = [tag for tag in self.universe.availability if tag in words]
        return Weapon(name, write(parse_numeric(damage[1]).tree).replace(" ", ""), melee, tags=tags)

    def check_weapon(self, weapon: Weapon) -> None:
        parse_numeric(weapon.damage)

    def weapon_stats(self, weapon: Weapon) -> str:
        return " ".join([f"damage {weapon.damage}", "melee" if weapon.melee else "blaster", *weapon.tags]).lower()
