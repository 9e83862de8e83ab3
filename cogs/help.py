"""/help and /doctor."""

import discord
from discord import app_commands

from bot.render.help import topics
from bot.rules.model.table_requests import CheckPermissions, ShowHelp
from cogs.base import Topic, anywhere, describe


class Help(Topic):
    @app_commands.command()
    @anywhere
    @describe(topic="What to read about")
    @app_commands.choices(topic=[app_commands.Choice(name=name, value=name) for name in topics()])
    async def help(self, interaction: discord.Interaction, topic: str = "") -> None:
        """Learn the bot by example"""
        await self.run(interaction, ShowHelp(topic))

    @app_commands.command()
    async def doctor(self, interaction: discord.Interaction) -> None:
        """Name any permission that the bot lacks in this channel"""
        await self.run(interaction, CheckPermissions())
