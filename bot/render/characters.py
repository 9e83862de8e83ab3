"""A saved character, and the form that edits one."""

import discord

from bot.render.message import Message, button
from bot.render.refusals import text_field
from bot.render.sheets import assumed, sheet_embed
from bot.render.text import escape
from bot.rules.content.universe import MAX_LINE, MAX_NOTES, MAX_STAT_LINE
from bot.rules.encounter.game import Game
from bot.rules.model.saved_requests import OpenSheetForm, SaveSheet
from bot.rules.model.sheet import Character
from bot.rules.words import MAX_NAME, listed

CREATED = "Saved. `/init join` brings them into a fight."
EDITED = "Saved. Fights under way keep the sheet they were joined with."


def character_message(game: Game, character: Character, saved: list[Character], content: str = "") -> Message:
    others = [other.sheet.name for other in saved if other.id != character.id]
    drawn = sheet_embed(game, character.sheet, character.harm)
    drawn.set_footer(text=game.universe.name + (f" · You also have {listed(others)}" if others else ""))
    content += assumed(game, character.sheet) if content else ""
    if foreign := game.parser.inert_words(character.sheet):
        content += f" {escape(game.universe.name)} has no {escape(listed(foreign, 'or'))}, so that has no effect."
    return Message(content.strip(), [drawn], [button("Edit", OpenSheetForm(character.id))])


def form_fields(game: Game, filled: SaveSheet) -> list[discord.ui.Label[discord.ui.Modal]]:
    parser = game.parser
    return [
        text_field("name", "Name", MAX_NAME, value=filled.name),
        text_field("stats", "Stats", MAX_STAT_LINE, False, parser.stats.example, filled.stats),
        text_field("weapons", "Weapons, one on each line", 4000, False, parser.weapon_example, filled.weapons),
        text_field("armor", "Armor", MAX_LINE, False, parser.armor_stats.example, filled.armor),
        text_field("notes", "Notes", MAX_NOTES, False, value=filled.notes),
    ]
