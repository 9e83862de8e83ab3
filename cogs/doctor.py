"""/doctor: what the bot lacks in this channel."""

import discord
from discord import app_commands

from bot.client import PERMISSIONS
from bot.rules.model.table_requests import CheckPermissions
from cogs.base import Topic


class Doctor(Topic):
    @app_commands.command()
    async def doctor(self, interaction: discord.Interaction) -> None:
        """Name any permission that the bot lacks in this channel"""
        await self.run(interaction, CheckPermissions(PERMISSIONS))
