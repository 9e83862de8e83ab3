"""Making and changing saved sheets."""

import re

from msgspec.structs import replace

from bot.rules.content.sheet_parser import clean_name, items, require_room
from bot.rules.content.universe import MAX_SAVED_ROLLS, Entry
from bot.rules.dice.notation import read_dice
from bot.rules.encounter.game import Game
from bot.rules.errors import Refusal
from bot.rules.model.sheet import Library, Sheet
from bot.rules.words import pick, tidy

MAX_CHARACTERS = 50
MAX_SAVED_DICE = 100


def make(game: Game, name: str, entry: Entry, library: Library) -> Sheet:
    try:
        return with_rolls(game, game.parser.sheet(name, entry, library), entry.rolls)
    except Refusal as refusal:
        raise game.explained(refusal) from None


def read_rolls(text: str) -> dict[str, str]:
    rolls = {}
    for line in items(text, "saved rolls", MAX_SAVED_ROLLS):
        name, *dice = re.split("[:=]", line, maxsplit=1)
        if not "".join(dice).strip():
            raise Refusal("A saved roll is a name, a colon and its dice.", "Snipe: ranged hard +1 boon")
        rolls[clean_name(name)] = dice[0].strip()
    return rolls


def with_rolls(game: Game, sheet: Sheet, rolls: dict[str, str]) -> Sheet:
    """Refuses dice that /roll would not understand."""
    tidied = {clean_name(name): tidy(dice, "saved roll", MAX_SAVED_DICE) for name, dice in rolls.items()}
    require_room(sheet.rolls | tidied, MAX_SAVED_ROLLS, "saved rolls")
    skills = [*game.universe.characteristics, *game.universe.skills, *sheet.links]
    for name, dice in tidied.items():
        try:
            if typed := game.checks.typed(dice.partition("#")[0], skills):
                game.checks.validate_dice(typed[1])
            else:
                read_dice(dice, game.for_pools.vocabulary.with_skills(sheet.links))
        except Refusal as refusal:
            raise Refusal(f"The saved roll “{name}”: {refusal.message}", refusal.example) from None
    return replace(sheet, rolls=sheet.rolls | tidied)


def without(sheet: Sheet, typed: str) -> Sheet:
    """The sheet less one weapon, stat, saved roll or other part, by name."""
    extras = ["portrait"] * bool(sheet.portrait) + ["notes"] * bool(sheet.notes)
    armor = [sheet.armor.name] if sheet.armor else []
    parts = [*(weapon.name for weapon in sheet.weapons), *armor, *sheet.rolls, *sheet.stats, *sheet.tags, *extras]
    name = pick(typed, dict.fromkeys(parts), "part of the sheet")
    return replace(
        sheet,
        weapons=[weapon for weapon in sheet.weapons if weapon.name != name],
        armor=None if name in armor else sheet.armor,
        rolls={key: dice for key, dice in sheet.rolls.items() if key != name},
        stats={key: value for key, value in sheet.stats.items() if key != name},
        links={key: value for key, value in sheet.links.items() if key != name},
        tags=[tag for tag in sheet.tags if tag != name],
        portrait="" if name == "portrait" else sheet.portrait,
        notes="" if name == "notes" else sheet.notes,
    )
