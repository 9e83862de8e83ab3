"""A sheet, in the same lines that would create it."""

import discord

from bot.render.lines import gauge_words
from bot.render.message import PLAYER, embed
from bot.render.phrases import words
from bot.render.text import escape
from bot.render.wording import lasting_words
from bot.rules.content.sheet_parser import lasting_link
from bot.rules.encounter.game import Game
from bot.rules.model.outcomes import Assumed
from bot.rules.model.sheet import Harm, Sheet


def sheet_embed(game: Game, sheet: Sheet, harm: Harm) -> discord.Embed:
    entry = game.parser.entry(sheet)
    lines = [" · ".join(gauge_words(gauge) for gauge in game.harm.gauges(sheet, harm))]
    lines += [f"**Critical Injury** {escape(injury.name)} ({injury.total})" for injury in harm.injuries]
    if still := lasting_words(game.universe, harm.afflictions, harm.shots):
        lines.append(f"**From the last fight** {escape(', '.join(still))}")
    lines.append(f"**Stats** {escape(entry.stats) or 'none stated'}")
    lines += [f"**Weapon** {escape(weapon)}" for weapon in entry.weapons]
    if entry.armor:
        lines.append(f"**Armor** {escape(entry.armor)}")
    lines += [f"**Roll** {escape(name)}: {escape(dice)}" for name, dice in entry.rolls.items()]
    if entry.notes:
        lines += ["", escape(entry.notes)]
    return embed(escape(sheet.name), lines, PLAYER).set_thumbnail(url=lasting_link(sheet.portrait) or None)


def assumed(game: Game, sheet: Sheet) -> str:
    """A sentence on what a fight would assume about the sheet, with a leading space; empty if nothing."""
    assumptions = game.harm.assumptions(sheet)
    return f" {escape(sheet.name)} {escape(words(game.universe, Assumed(assumptions)))}." if assumptions else ""
