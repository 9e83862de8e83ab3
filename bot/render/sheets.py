"""A sheet, in the same lines that would create it."""

import discord

from bot.render.lines import gauge_words
from bot.render.message import PLAYER, embed
from bot.render.text import escape
from bot.rules.encounter import lasting
from bot.rules.encounter.game import Game
from bot.rules.model.sheet import Harm, Sheet


def sheet_embed(game: Game, sheet: Sheet, harm: Harm) -> discord.Embed:
    entry = game.parser.entry(sheet)
    lines = [" · ".join(gauge_words(gauge) for gauge in game.gauges(sheet, harm))]
    lines += [f"**Critical Injury** {escape(injury.name)} ({injury.total})" for injury in harm.injuries]
    if still := lasting.describe(game.universe, harm):
        lines.append(f"**From the last fight** {escape(', '.join(still))}")
    lines.append(f"**Stats** {escape(entry.stats) or 'none stated'}")
    lines += [f"**Weapon** {escape(weapon)}" for weapon in entry.weapons]
    if entry.armor:
        lines.append(f"**Armor** {escape(entry.armor)}")
    lines += [f"**Roll** {escape(name)}: {escape(dice)}" for name, dice in entry.rolls.items()]
    if entry.notes:
        lines += ["", escape(entry.notes)]
    return embed(escape(sheet.name), lines, PLAYER).set_thumbnail(url=sheet.portrait or None)


def assumed(game: Game, sheet: Sheet) -> str:
    """A sentence on what a fight would assume about the sheet, with a leading space; empty if nothing."""
    return f" {escape(sheet.name)} {escape(words)}." if (words := game.assumptions(sheet)) else ""
