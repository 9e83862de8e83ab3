"""For play-by-post: being away, pings, roll requests and rolling the dice in a post."""

import re

import discord
from discord import app_commands

from bot.interactions import suggest
from bot.rules.model.requests import Away, CallForCheck, RollPost
from bot.rules.model.saved_requests import SetPings
from bot.rules.words import tidy
from cogs.base import SECRECY, Topic, describe, secrecy

_WHICH = "Which character; by default all of yours here"


class PlayByPost(Topic):
    away = app_commands.Group(name="away", description="Keep the fight going without you")

    async def cog_load(self) -> None:
        self.bot.tree.add_command(app_commands.ContextMenu(name="Roll my post", callback=self._roll_post))

    @away.command()
    @describe(to="Who plays them until you are back", who=_WHICH)
    async def lend(self, interaction: discord.Interaction, to: discord.User, who: str = "") -> None:
        """Lend your character to another player"""
        await self.run(interaction, Away(who, to.id, tidy(to.display_name)))

    @away.command()
    @describe(order="What the GM should do with your turns; it shows on the turn card", who=_WHICH)
    async def order(self, interaction: discord.Interaction, order: str, who: str = "") -> None:
        """Leave a standing order for the GM"""
        await self.run(interaction, Away(who, order=order))

    @away.command()
    @describe(who=_WHICH)
    async def back(self, interaction: discord.Interaction, who: str = "") -> None:
        """Take your character back, and drop your standing order"""
        await self.run(interaction, Away(who))

    @app_commands.command()
    @describe(on="Whether turns, reminders and requests notify you")
    async def pings(self, interaction: discord.Interaction, on: bool) -> None:
        """Turn your pings on or off, everywhere"""
        await self.run(interaction, SetPings(on))

    @app_commands.command()
    @app_commands.autocomplete(skill=suggest.skills)
    @describe(
        "difficulty", "modifiers", "secret", skill="What everyone rolls", label="What it is for",
        players="Mention who should roll; by default the encounter's players, or anyone",
    )  # fmt: skip
    @app_commands.choices(secret=SECRECY)
    async def request(
        self, interaction: discord.Interaction, skill: str, difficulty: str = "", modifiers: str = "",
        players: str = "", label: str = "", secret: str = "",
    ) -> None:  # fmt: skip
        """GM: post a check for each player to roll with one tap"""
        await self.run(interaction, CallForCheck(skill, difficulty, modifiers, players, label, secrecy(secret)))

    async def _roll_post(self, interaction: discord.Interaction, message: discord.Message) -> None:
        """Rolls each `[[yyg hard]]` in your own post, once"""
        if message.author.id != interaction.user.id:
            await self.refuse(interaction, "You can only roll the dice in your own post.")
            return
        await self.run(interaction, RollPost(re.findall(r"\[\[([^\[\]]*)\]\]", message.content), message.id))
