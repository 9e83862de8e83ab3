"""/adversary and /weapon: what GMs save to use again."""

import discord
from discord import app_commands

from bot.interactions import suggest
from bot.rules.model import saved_requests as r
from cogs.base import Topic, describe

_UNIVERSE = "Whose rules it follows; by default this channel's"


class Libraries(Topic):
    adversary = app_commands.Group(name="adversary", description="Saved stat blocks, private from players")
    weapon = app_commands.Group(name="weapon", description="Saved weapons")

    @adversary.command(name="save")
    @app_commands.autocomplete(weapon=suggest.listed_weapons, armor=suggest.armor)
    @describe(
        "stats", "weapon", "armor", name="What /init add will call it", notes="For your eyes only", universe=_UNIVERSE
    )
    async def save_adversary(
        self, interaction: discord.Interaction, name: str, stats: str = "", weapon: str = "", armor: str = "",
        notes: str = "", universe: str = "",
    ) -> None:  # fmt: skip
        """Save a stat block, or replace the one of that name"""
        await self.run(interaction, r.SaveAdversary(0, universe, name, stats, weapon, armor=armor, notes=notes))

    @weapon.command(name="save")
    @describe(weapon="Such as: Pistol damage 5 crit 3 range medium; several with ;", universe=_UNIVERSE)
    async def save_weapon(self, interaction: discord.Interaction, weapon: str, universe: str = "") -> None:
        """Save a weapon, so that its name is enough"""
        await self.run(interaction, r.SaveWeapons(universe=universe, weapons=weapon))

    @adversary.command(name="show")
    @app_commands.autocomplete(name=suggest.saved_adversaries)
    @describe(name="One stat block; by default a list of them all", universe=_UNIVERSE)
    async def show_adversary(self, interaction: discord.Interaction, name: str = "", universe: str = "") -> None:
        """Read saved stat blocks"""
        await self.run(interaction, r.ShowLibrary("adversaries", universe, name))

    @weapon.command(name="show")
    @app_commands.autocomplete(name=suggest.listed_weapons)
    @describe(name="One weapon; by default all of them", universe=_UNIVERSE)
    async def show_weapon(self, interaction: discord.Interaction, name: str = "", universe: str = "") -> None:
        """Read the saved weapons and the Universe's"""
        await self.run(interaction, r.ShowLibrary("weapons", universe, name))

    @adversary.command(name="delete")
    @app_commands.autocomplete(name=suggest.saved_adversaries)
    @describe(name="Which stat block", universe=_UNIVERSE)
    async def delete_adversary(self, interaction: discord.Interaction, name: str, universe: str = "") -> None:
        """Delete a saved stat block, after asking"""
        await self.run(interaction, r.DeleteFromLibrary("adversaries", universe, name))

    @weapon.command(name="delete")
    @app_commands.autocomplete(name=suggest.saved_weapons)
    @describe(name="Which weapon", universe=_UNIVERSE)
    async def delete_weapon(self, interaction: discord.Interaction, name: str, universe: str = "") -> None:
        """Delete a saved weapon, after asking"""
        await self.run(interaction, r.DeleteFromLibrary("weapons", universe, name))

    @adversary.command(name="import")
    @describe(file="A CSV file with a row for each adversary", universe=_UNIVERSE)
    async def import_adversaries(
        self, interaction: discord.Interaction, file: discord.Attachment, universe: str = ""
    ) -> None:
        """Add or replace stat blocks from a spreadsheet, after a preview"""
        await self.run_with_file(interaction, file, lambda text: r.ImportToLibrary("adversaries", universe, text))

    @weapon.command(name="import")
    @describe(file="A CSV file with a row for each weapon", universe=_UNIVERSE)
    async def import_weapons(
        self, interaction: discord.Interaction, file: discord.Attachment, universe: str = ""
    ) -> None:
        """Add or replace weapons from a spreadsheet, after a preview"""
        await self.run_with_file(interaction, file, lambda text: r.ImportToLibrary("weapons", universe, text))

    @adversary.command(name="export")
    @describe(universe=_UNIVERSE)
    async def export_adversaries(self, interaction: discord.Interaction, universe: str = "") -> None:
        """Get the saved stat blocks as a spreadsheet"""
        await self.run(interaction, r.ExportLibrary("adversaries", universe))

    @weapon.command(name="export")
    @describe(universe=_UNIVERSE)
    async def export_weapons(self, interaction: discord.Interaction, universe: str = "") -> None:
        """Get the saved weapons as a spreadsheet"""
        await self.run(interaction, r.ExportLibrary("weapons", universe))
