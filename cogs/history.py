"""Correcting what has happened, and looking back at it: /undo, /redo, /amend, /recap, /waiting, /log and /reveal."""

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.rules.model.requests import Amend, RevealRoll, Undo
from bot.rules.model.table_requests import ViewLog, ViewRecap, ViewWaiting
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

    @app_commands.command()
    async def recap(self, interaction: discord.Interaction) -> None:
        """What happened since your last turn, and what you can do now"""
        await self.run(interaction, ViewRecap())

    @app_commands.command()
    async def waiting(self, interaction: discord.Interaction) -> None:
        """The fights and roll requests in this server that are waiting on you"""
        await self.run(interaction, ViewWaiting())

    @app_commands.command()
    @describe(player="Only this player's rolls")
    async def log(self, interaction: discord.Interaction, player: discord.User | None = None) -> None:
        """This channel's rolls, newest first, undone and secret ones included"""
        await self.run(interaction, ViewLog(player.id if player else 0))

    @app_commands.command()
    @describe(roll="The roll's number")
    async def reveal(self, interaction: discord.Interaction, roll: int) -> None:
        """Show a secret or blind roll to the table"""
        await self.run(interaction, RevealRoll(roll))
