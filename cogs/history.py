"""/undo, /redo and /amend."""

import discord
from discord import app_commands

from bot.client import Boonbane
from bot.rules.requests import Amend, Undo
from cogs.base import Topic, describe


class History(Topic):
    @app_commands.command()
    async def undo(self, interaction: discord.Interaction) -> None:
        """Take back the encounter's latest step"""
        await self.run(interaction, Undo())

    @app_commands.command()
    async def redo(self, interaction: discord.Interaction) -> None:
        """Bring back the step that was undone"""
        await self.run(interaction, Undo(redo=True))

    @app_commands.command()
    @describe("modifiers")
    async def amend(self, interaction: discord.Interaction, modifiers: str) -> None:
        """GM: add a forgotten die to the latest roll, keeping the other faces"""
        await self.run(interaction, Amend(modifiers))


async def setup(bot: Boonbane) -> None:
    await bot.add_cog(History(bot))
