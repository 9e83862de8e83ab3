"""For play-by-post: being away, pings, roll requests and rolling the dice in a post."""

import re

import discord
from discord import app_commands

from bot.client import Boonbane
from bot.delivery.responder import Responder
from bot.render.message import Message
from bot.rules.errors import Refusal
from bot.rules.model.requests import Away, CallForCheck, RollPost
from bot.rules.words import tidy
from bot.store.documents import Player
from cogs import suggest
from cogs.base import SECRECY, Topic, describe, secrecy

_WHICH = "Which character; by default all of yours here"


class PlayByPost(Topic):
    away = app_commands.Group(name="away", description="Keep the fight going without you")

    async def cog_load(self) -> None:
        self.bot.tree.add_command(app_commands.ContextMenu(name="Roll my post", callback=self._roll_post))

    @away.command()
    @describe(to="Who plays them until you are back", who=_WHICH)
    @app_commands.autocomplete(who=suggest.mine)
    async def lend(self, interaction: discord.Interaction, to: discord.User, who: str = "") -> None:
        """Lend your character to another player"""
        await self.run(interaction, Away(who, to.id, tidy(to.display_name)))

    @away.command()
    @describe(order="What the GM should do with your turns; it shows on the turn card", who=_WHICH)
    @app_commands.autocomplete(who=suggest.mine)
    async def order(self, interaction: discord.Interaction, order: str, who: str = "") -> None:
        """Leave a standing order for the GM"""
        await self.run(interaction, Away(who, order=order))

    @away.command()
    @describe(who=_WHICH)
    @app_commands.autocomplete(who=suggest.mine)
    async def back(self, interaction: discord.Interaction, who: str = "") -> None:
        """Take your character back, and drop your standing order"""
        await self.run(interaction, Away(who))

    @app_commands.command()
    @describe(on="Whether turns, reminders and requests notify you")
    async def pings(self, interaction: discord.Interaction, on: bool) -> None:
        """Turn your pings on or off, everywhere"""

        async def work(responder: Responder) -> None:
            await self.bot.saved_data.change(
                Player, responder.origin.actor.id, lambda player: setattr(player, "quiet", not on)
            )
            await responder.tell(
                Message("Your pings are on." if on else "Your pings are off. `/waiting` lists your turns.")
            )

        await self.bot.dispatcher.handle(interaction, work)

    @app_commands.command()
    @describe(
        "difficulty", "modifiers", "secret", skill="What everyone rolls", label="What it is for",
        players="Mention who should roll; by default the encounter's players, or anyone",
    )  # fmt: skip
    @app_commands.choices(secret=SECRECY)
    @app_commands.autocomplete(skill=suggest.skills, difficulty=suggest.difficulties)
    async def request(
        self, interaction: discord.Interaction, skill: str, difficulty: str = "", modifiers: str = "",
        players: str = "", label: str = "", secret: str = "",
    ) -> None:  # fmt: skip
        """GM: post a check for each player to roll with one tap"""
        await self.run(interaction, CallForCheck(skill, difficulty, modifiers, players, label, secrecy(secret)))

    async def _roll_post(self, interaction: discord.Interaction, message: discord.Message) -> None:
        """Rolls each `[[yyg hard]]` in your own post, once"""

        async def work(responder: Responder) -> None:
            if message.author.id != responder.origin.actor.id:
                raise Refusal("You can only roll the dice in your own post.")
            await self.bot.dispatcher.submit(
                responder, RollPost(re.findall(r"\[\[([^\[\]]*)\]\]", message.content), message.id)
            )

        await self.bot.dispatcher.handle(interaction, work)


async def setup(bot: Boonbane) -> None:
    await bot.add_cog(PlayByPost(bot))
