"""/recap, /waiting, /log and /reveal: what has happened, as each viewer may see it."""

import discord
from discord import app_commands

from bot.render.tracker import ViewRecap
from bot.rules.model.requests import RevealRoll
from bot.rules.model.table_requests import ViewLog, ViewWaiting
from cogs.base import Topic, describe


class Record(Topic):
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
