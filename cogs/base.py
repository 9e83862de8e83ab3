"""What every cog shares."""

from collections.abc import Callable
from typing import TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.call import Call
from bot.client import Boonbane
from bot.desk import Handler
from bot.rules.encounter.projection import Viewer, viewer
from bot.rules.events import Secrecy
from bot.rules.requests import Request
from bot.store import encounters
from bot.store.documents import Server

T = TypeVar("T")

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
    "surprised": "Roll Willpower + Readiness instead of Savvy + Perception",
    "pay": "How to pay for a second Maneuver; Strain by default",
    "difficulty": "Such as hard, or a target number in the d20 game",
}


def describe(*common: str, **own: str) -> Callable[[T], T]:
    """Descriptions for a command's options, the common ones by name."""
    return app_commands.describe(**{name: DESCRIPTIONS[name] for name in common}, **own)


def secrecy(value: str) -> Secrecy:
    return "blind" if value == "blind" else "gm" if value else ""


class Topic(commands.Cog):
    def __init__(self, bot: Boonbane) -> None:
        self.bot = bot
        self.run = bot.desk.run
        bot.desk.handlers.update(self.handlers())

    def handlers(self) -> dict[type[Request], Handler]:
        """The requests that this topic answers itself."""
        return {}

    async def viewer_of(self, call: Call, encounter_id: int) -> Viewer:
        """An encounter's secrets are its GMs'. Outside one, they are for the server's GMs."""
        user = call.origin.actor.id
        if not encounter_id:
            return Viewer(user, await runs_games(self.bot, call.interaction))
        record = await self.bot.database.run(encounters.get, encounter_id)
        fight = await self.bot.tables.open(record) if record else None
        return viewer(fight.state if fight else None, user)


async def runs_games(bot: Boonbane, interaction: discord.Interaction) -> bool:
    """Whether the user has Manage Server or the server's GM role."""
    member = interaction.user
    if not isinstance(member, discord.Member):
        return False
    role = (await bot.shelf.read(Server, member.guild.id)).gm_role
    return interaction.permissions.manage_guild or role == member.guild.id or member.get_role(role) is not None
