"""/odds."""

import discord
from discord import app_commands

from bot.interactions import suggest
from bot.rules.model.table_requests import ShowOdds
from cogs.base import Topic, anywhere, describe


class Odds(Topic):
    @app_commands.command()
    @anywhere
    @describe(
        "who", "modifiers", dice="Anything that /roll takes", target="Whom you would attack",
        weapon="By default the one in hand", range="The range, if not the tracker's",
    )  # fmt: skip
    @app_commands.autocomplete(target=suggest.targets, weapon=suggest.weapons, who=suggest.mine, range=suggest.ranges)
    async def odds(
        self, interaction: discord.Interaction, dice: str = "", target: str = "", weapon: str = "", who: str = "",
        range: str = "", modifiers: str = "",
    ) -> None:  # fmt: skip
        """The exact odds of a roll or an attack, for your eyes only"""
        await self.run(interaction, ShowOdds(dice, target, weapon, who, range, modifiers))
