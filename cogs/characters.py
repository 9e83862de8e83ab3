"""/character: a player's saved sheets."""

import discord
from discord import app_commands

from bot.interactions import suggest
from bot.rules.model import saved_requests as r
from cogs.base import Topic, describe

_WHICH = "Which character; by default the one you play here"
_EXTRAS = {"portrait": "A link to a picture", "notes": "Anything you want to keep with the sheet"}


class Characters(Topic):
    character = app_commands.Group(name="character", description="Your saved characters")

    @character.command()
    @app_commands.autocomplete(weapon=suggest.listed_weapons, armor=suggest.armor)
    @describe("stats", "weapon", "armor", name="The character's name", universe="By default this channel's", **_EXTRAS)
    async def create(
        self, interaction: discord.Interaction, name: str = "", stats: str = "", weapon: str = "", armor: str = "",
        universe: str = "", portrait: str = "", notes: str = "",
    ) -> None:  # fmt: skip
        """Save a character from a stat line or, with no options, a form"""
        request = r.CreateCharacter(0, universe, name, stats, weapon, armor, notes=notes, portrait=portrait)
        await self.run(interaction, request)

    @character.command()
    @describe(character=_WHICH)
    async def show(self, interaction: discord.Interaction, character: str = "") -> None:
        """Read a character's sheet"""
        await self.run(interaction, r.ShowCharacter(character))

    @character.command()
    @app_commands.autocomplete(weapon=suggest.listed_weapons, armor=suggest.armor)
    @describe(
        "stats", "weapon", "armor", character=_WHICH, name="A new name", **_EXTRAS,
        roll="A roll to save, such as: Snipe: ranged hard +1 boon",
        universe="Move the sheet to another Universe of the same game",
        remove="A weapon, armor, stat or saved roll to drop",
    )  # fmt: skip
    async def edit(
        self, interaction: discord.Interaction, character: str = "", stats: str = "", weapon: str = "", armor: str = "",
        name: str = "", portrait: str = "", notes: str = "", roll: str = "", remove: str = "", universe: str = "",
    ) -> None:  # fmt: skip
        """Change part of a sheet or, with no options, all of it in a form"""
        request = r.EditCharacter(character=character, universe=universe, name=name, stats=stats, weapons=weapon,
                                  armor=armor, notes=notes, portrait=portrait, roll=roll, remove=remove)  # fmt: skip
        await self.run(interaction, request)

    @character.command()
    @describe(character="Whom you play in this channel")
    async def switch(self, interaction: discord.Interaction, character: str) -> None:
        """Choose which character you play in this channel"""
        await self.run(interaction, r.SwitchCharacter(character))

    @character.command()
    @describe(character="Whom to delete")
    async def delete(self, interaction: discord.Interaction, character: str) -> None:
        """Delete a character, after asking"""
        await self.run(interaction, r.DeleteCharacter(character))

    @character.command(name="import")
    @describe(file="A CSV file with a row for each character")
    async def import_file(self, interaction: discord.Interaction, file: discord.Attachment) -> None:
        """Add or replace characters from a spreadsheet, after a preview"""
        await self.run_with_file(interaction, file, r.ImportCharacters)

    @character.command()
    @describe(character="One character; by default all of yours")
    async def export(self, interaction: discord.Interaction, character: str = "") -> None:
        """Get your characters as a spreadsheet"""
        await self.run(interaction, r.ExportCharacters(character))
