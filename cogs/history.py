"""/undo, /redo and /amend."""

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.rules.model.requests import Amend, Undo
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
    @describe("modifiers", roll="The roll's number; by default the latest")
    async def amend(self, interaction: discord.Interaction, modifiers: str, roll: Range[int, 1] | None = None) -> None:
        """Add a forgotten die to a roll, keeping the other faces; in a fight, for the GM"""
        await self.run(interaction, Amend(modifiers, roll or 0))
