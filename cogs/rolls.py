"""/roll, /check, /pool and /odds."""

import discord
from discord import app_commands

from bot.interactions import suggest
from bot.rules.model.requests import Check, Roll
from bot.rules.model.table_requests import BuildPool, ShowOdds
from cogs.base import SECRECY, Topic, anywhere, describe, secrecy


class Rolls(Topic):
    @app_commands.command()
    @anywhere
    @app_commands.autocomplete(dice=suggest.dice)
    @describe(
        "secret", "result", dice="Such as yygpp, 3/2 hard +1 boon, ranged average, or 2d6+3", label="What it is for"
    )
    @app_commands.choices(secret=SECRECY)
    async def roll(
        self, interaction: discord.Interaction, dice: str, label: str = "", secret: str = "", result: str = ""
    ) -> None:
        """Roll symbol dice or numeric dice"""
        if secret == "blind" and not interaction.guild_id:
            await self.refuse(interaction, "A direct message has no GM, so nobody could ever read a blind roll.")
            return
        # Editing a chosen suggestion makes Discord send its whole label.
        await self.run(interaction, Roll(suggest.dice_meant(dice), label, secrecy(secret), result))

    @app_commands.command()
    @app_commands.autocomplete(skill=suggest.skills, characteristic=suggest.characteristics)
    @describe(
        "difficulty", "modifiers", "who", "secret", "result", "say",
        skill="A skill, or a characteristic alone", characteristic="Another characteristic than the skill's own",
    )  # fmt: skip
    @app_commands.choices(secret=SECRECY)
    async def check(
        self, interaction: discord.Interaction, skill: str, difficulty: str = "", characteristic: str = "",
        modifiers: str = "", who: str = "", secret: str = "", result: str = "", say: str = "",
    ) -> None:  # fmt: skip
        """Roll a skill from the character's sheet"""
        request = Check(skill, difficulty, characteristic, modifiers, who, secrecy(secret), result=result, say=say)
        await self.run(interaction, request)

    @app_commands.command()
    @anywhere
    async def pool(self, interaction: discord.Interaction) -> None:
        """Build a pool of symbol dice with buttons"""
        await self.run(interaction, BuildPool())

    @app_commands.command()
    @anywhere
    @app_commands.autocomplete(target=suggest.targets, weapon=suggest.weapons)
    @describe(
        "who", "modifiers", dice="Anything that /roll takes", target="Whom you would attack",
        weapon="By default the one in hand", range="The range, if not the tracker's",
    )  # fmt: skip
    async def odds(
        self, interaction: discord.Interaction, dice: str = "", target: str = "", weapon: str = "", who: str = "",
        range: str = "", modifiers: str = "",
    ) -> None:  # fmt: skip
        """The exact odds of a roll or an attack, for your eyes only"""
        await self.run(interaction, ShowOdds(dice, target, weapon, who, range, modifiers))
