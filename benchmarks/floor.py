"""The floor: a discord.py bot that commits one row as durably as Boonbane does, and answers with a fixed embed."""

import asyncio
import os

import aiosqlite
import discord
from discord import app_commands


async def serve() -> None:
    client = discord.Client(intents=discord.Intents(guilds=True), max_messages=None)
    tree = app_commands.CommandTree(client)
    # In autocommit the row takes one trip to the database's thread, which is as few as there can be.
    async with aiosqlite.connect(os.environ["BOONBANE_DATABASE"], isolation_level=None) as database, client:
        await database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE rows (id, text)"
        )

        async def answer(interaction: discord.Interaction, text: str) -> None:
            await database.execute("INSERT INTO rows VALUES (?, ?)", (interaction.id, text))
            await interaction.response.send_message(embed=discord.Embed(title="SUCCESS", description="2 Successes"))

        async def complete(interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
            return [app_commands.Choice(name="yygpp", value="yygpp")]

        @tree.command()
        @app_commands.autocomplete(dice=complete)
        async def roll(interaction: discord.Interaction, dice: str) -> None:
            await answer(interaction, dice)

        @tree.command()
        async def attack(interaction: discord.Interaction, target: str, who: str) -> None:
            await answer(interaction, target)

        init = app_commands.Group(name="init", description="init")
        tree.add_command(init)

        @init.command()
        async def next(interaction: discord.Interaction) -> None:
            await answer(interaction, "next")

        await client.start(os.environ["DISCORD_TOKEN"])


def main() -> None:
    asyncio.run(serve())
