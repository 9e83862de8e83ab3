"""/universe: a server's own settings for the games."""

from typing import Literal

import discord
from discord import app_commands

from bot.interactions import suggest
from bot.rules.model import saved_requests as r
from cogs.base import Topic, describe


class Universes(Topic):
    universe = app_commands.Group(name="universe", description="Settings that extend the games")

    @universe.command(name="import")
    @describe(file="A TOML file; /universe export gives one to start from")
    async def import_file(self, interaction: discord.Interaction, file: discord.Attachment) -> None:
        """Add or replace one of this server's Universes, after a preview"""
        await self.run_with_file(interaction, file, r.ImportUniverse)

    @universe.command()
    @app_commands.autocomplete(name=suggest.universes)
    @describe(name="By default this channel's")
    async def export(self, interaction: discord.Interaction, name: str = "") -> None:
        """Get a Universe as a TOML file"""
        await self.run(interaction, r.ExportUniverse(name))

    @universe.command()
    @app_commands.autocomplete(name=suggest.universes)
    @describe(name="By default this channel's")
    async def show(self, interaction: discord.Interaction, name: str = "") -> None:
        """See what a Universe holds, and which ones this server has"""
        await self.run(interaction, r.ShowUniverse(name))

    @universe.command()
    @app_commands.autocomplete(name=suggest.universes)
    @describe(name="Which Universe", scope="Where it is the default; a channel's threads follow it")
    async def use(
        self, interaction: discord.Interaction, name: str, scope: Literal["channel", "server"] = "channel"
    ) -> None:
        """Make a Universe the default for new encounters and for rolls"""
        await self.run(interaction, r.UseUniverse(name, scope))

    @universe.command()
    @app_commands.autocomplete(name=suggest.universes)
    @describe(name="Which of this server's Universes")
    async def delete(self, interaction: discord.Interaction, name: str) -> None:
        """Delete one of this server's Universes, after asking"""
        await self.run(interaction, r.DeleteUniverse(name))

    @universe.command()
    @describe(role="Its members may change Universes and share saved adversaries; leave it out for none")
    async def role(self, interaction: discord.Interaction, role: discord.Role | None = None) -> None:
        """With Manage Server: name this server's GM role"""
        await self.run(interaction, r.SetGmRole(role.id, role.name) if role else r.SetGmRole())
