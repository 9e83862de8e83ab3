"""/data: exporting and erasing what is stored about a user or a server."""

import discord
from discord import app_commands

from bot.rules.model.saved_requests import DataScope, EraseData, ExportData
from cogs.base import Topic, describe

_SCOPE = "Your own data or, with Manage Server, this server's"


class Data(Topic):
    data = app_commands.Group(
        name="data",
        description="What the bot stores about you or this server",
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=True),
        allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
    )

    @data.command()
    @describe(scope=_SCOPE)
    async def export(self, interaction: discord.Interaction, scope: DataScope = "me") -> None:
        """Get everything that is stored, as JSON"""
        await self.run(interaction, ExportData(scope))

    @data.command()
    @describe(scope=_SCOPE)
    async def erase(self, interaction: discord.Interaction, scope: DataScope = "me") -> None:
        """Erase everything that is stored, after asking"""
        await self.run(interaction, EraseData(scope))
