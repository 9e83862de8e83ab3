"""/help, by example."""

import discord
from discord import app_commands

from bot.render.help import topics
from bot.rules.model.table_requests import ShowHelp
from cogs.base import Topic, anywhere, describe


class Help(Topic):
    @app_commands.command()
    @anywhere
    @describe(topic="What to read about")
    @app_commands.choices(topic=[app_commands.Choice(name=name, value=name) for name in topics()])
    async def help(self, interaction: discord.Interaction, topic: str = "") -> None:
        """Learn the bot by example"""
        await self.run(interaction, ShowHelp(topic))
