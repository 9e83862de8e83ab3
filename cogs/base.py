"""What every cog shares."""

from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules

import discord
from discord import app_commands
from discord.ext import commands

import cogs
from bot.client import Boonbane
from bot.delivery.responder import Responder
from bot.interactions import suggest
from bot.rules.errors import Refusal
from bot.rules.model.events import Secrecy
from bot.rules.model.requests import Request

SECRECY: list[app_commands.Choice[str]] = [
    app_commands.Choice(name="gm: only you and the GM see it", value="gm"),
    app_commands.Choice(name="blind: only the GM sees it", value="blind"),
]
DESCRIPTIONS = {
    "who": "Who does it; by default your character, or for the GM whoever is acting",
    "modifiers": "Extra dice, such as +1 boon, upgrade 1, adv or dis",
    "result": "Real dice instead of a roll: 2 success 1 boon, or the natural d20",
    "secret": "Keep the result from the table",
    "say": "Your narration, shown with the character's name",
    "stats": "Such as: might 3 agility 3 ranged 2 wounds 12 strain 10",
    "armor": "A listed name, or such as: Flak Vest resistance 1 defense 1",
    "weapon": "A listed name, or such as: Pistol damage 5 crit 3 range medium; several with ;",
    "surprised": "Roll Willpower + Readiness instead of Savvy + Perception; by default as the GM has said",
    "pay": "How to pay for a second Maneuver; Strain by default",
    "difficulty": "Such as hard, or a target number in the d20 game",
}
_AUTOCOMPLETE = {
    "who": suggest.mine, "character": suggest.characters, "universe": suggest.universes, "range": suggest.ranges,
    "difficulty": suggest.difficulties,
}  # fmt: skip


def describe[T](*common: str, **own: str) -> Callable[[T], T]:
    """Describes options, the common ones by name, and wires _AUTOCOMPLETE. An @autocomplete above this overrides it."""
    options = {name: DESCRIPTIONS[name] for name in common} | own
    complete = app_commands.autocomplete(**{name: _AUTOCOMPLETE[name] for name in options if name in _AUTOCOMPLETE})
    return lambda command: app_commands.describe(**options)(complete(command))


def anywhere[T](command: T) -> T:
    """Offers a command in direct messages and to a user-installed app as well."""
    command = app_commands.allowed_installs(guilds=True, users=True)(command)
    return app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)(command)


def secrecy(value: str) -> Secrecy:
    return "blind" if value == "blind" else "gm" if value else ""


class Topic(commands.Cog):
    def __init__(self, bot: Boonbane) -> None:
        self.bot = bot
        self.run = bot.dispatcher.run

    async def refuse(self, interaction: discord.Interaction, reason: str) -> None:
        """For options that no request can be made of."""

        async def work(responder: Responder) -> None:
            raise Refusal(reason)

        await self.bot.dispatcher.handle(interaction, work)

    async def run_with_file(
        self, interaction: discord.Interaction, file: discord.Attachment, request: Callable[[str], Request]
    ) -> None:
        dispatcher = self.bot.dispatcher
        await dispatcher.handle(interaction, lambda responder: dispatcher.submit_file(responder, file, request))


async def add_topics(bot: Boonbane) -> None:
    """Adds every Topic in this package."""
    for module in iter_modules(cogs.__path__, "cogs."):
        import_module(module.name)
    for topic in Topic.__subclasses__():
        await bot.add_cog(topic(bot))
