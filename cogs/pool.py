"""/pool: building a pool by thumb."""

import discord
from discord import app_commands

from bot.rules.model.table_requests import BuildPool
from cogs.base import Topic, anywhere


class PoolBuilder(Topic):
    @app_commands.command()
    @anywhere
    async def pool(self, interaction: discord.Interaction) -> None:
        """Build a pool of symbol dice with buttons"""
        await self.run(interaction, BuildPool())
