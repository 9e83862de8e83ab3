"""/pool: building a pool by thumb."""

import discord
from discord import ButtonStyle, app_commands

from bot.client import Boonbane
from bot.delivery.responder import Responder
from bot.interactions.dispatcher import Handler
from bot.render.message import Message, button
from bot.render.pools import dice_words
from bot.render.text import escape
from bot.rules.dice.pool import DICE, MAX_POOL
from bot.rules.model.requests import Request, Roll
from cogs.base import Topic, anywhere

_LETTERS = dict(zip(DICE, "ygbrpk", strict=True))


class BuildPool(Request, tag="BuildPool"):
    counts: tuple[int, ...] = (0,) * len(DICE)


class PoolBuilder(Topic):
    def handlers(self) -> dict[type[Request], Handler]:
        return {BuildPool: self._show}

    @app_commands.command()
    @anywhere
    async def pool(self, interaction: discord.Interaction) -> None:
        """Build a pool of symbol dice with buttons"""
        await self.run(interaction, BuildPool())

    async def _show(self, responder: Responder, request: BuildPool) -> None:
        universe = (await self.bot.channels.pool_game(responder.origin)).universe
        dice = dict(zip(DICE, request.counts, strict=True))
        offered = [
            button(f"{sign} {universe.die_name(die)}", BuildPool(tuple((dice | {die: dice[die] + change}).values())))
            for sign, change in (("+", 1), ("−", -1))
            for die in DICE
            if dice[die] + change >= 0 and sum(request.counts) + change <= MAX_POOL
        ]
        if typed := " ".join(f"{count}{_LETTERS[die]}" for die, count in dice.items() if count):
            offered.append(button("Roll", Roll(typed), ButtonStyle.primary))
        await responder.tell(
            Message(f"**Pool:** {escape(dice_words(universe, dice)) or 'tap to add dice'}", buttons=offered)
        )


async def setup(bot: Boonbane) -> None:
    await bot.add_cog(PoolBuilder(bot))
