"""/odds."""

import asyncio

import discord
from discord import app_commands

from bot.client import Boonbane
from bot.delivery.responder import Responder
from bot.interactions.dispatcher import Handler
from bot.render.message import Message
from bot.render.odds import attack_message, dice_odds
from bot.rules.engine import odds
from bot.rules.errors import Refusal
from bot.rules.model.requests import Attack, Request, Who
from cogs import suggest
from cogs.base import Topic, anywhere, describe


class ShowOdds(Request, tag="ShowOdds"):
    dice: str = ""
    target: Who = ""
    weapon: str = ""
    who: Who = ""
    range: str = ""
    modifiers: str = ""


class Odds(Topic):
    def __init__(self, bot: Boonbane) -> None:
        super().__init__(bot)
        # Threads share one interpreter with the replies, so heavy sums take turns.
        self._one_at_a_time = asyncio.Lock()

    def handlers(self) -> dict[type[Request], Handler]:
        return {ShowOdds: self._show}

    @app_commands.command()
    @anywhere
    @describe(
        "who", "modifiers", dice="Anything that /roll takes", target="Whom you would attack",
        weapon="By default the one in hand", range="The range, if not the tracker's",
    )  # fmt: skip
    @app_commands.autocomplete(target=suggest.targets, weapon=suggest.weapons, who=suggest.mine, range=suggest.ranges)
    async def odds(
        self, interaction: discord.Interaction, dice: str = "", target: str = "", weapon: str = "", who: str = "",
        range: str = "", modifiers: str = "",
    ) -> None:  # fmt: skip
        """The exact odds of a roll or an attack, for your eyes only"""
        await self.run(interaction, ShowOdds(dice, target, weapon, who, range, modifiers))

    async def _show(self, responder: Responder, request: ShowOdds) -> None:
        resolution = await self.bot.service.rehearsal(responder.origin, request)
        if request.dice and (request.target or request.weapon or request.range or request.modifiers):
            raise Refusal("Give either dice, or a target with its weapon, range and modifiers.")
        if not request.dice and not resolution.fight:
            raise Refusal("Say which dice. Odds against a target need an encounter.", "/odds dice:yyg hard")
        attack = Attack(request.who, "", request.target, request.weapon, request.range, request.modifiers)

        def work() -> Message:
            if request.dice:
                return dice_odds(resolution.game, odds.rehearsed_roll(resolution, request.dice, request.who))
            return attack_message(resolution.game, *odds.attack_odds(resolution, attack))

        async with self._one_at_a_time:
            message = await asyncio.to_thread(work)
        await responder.tell(message)


async def setup(bot: Boonbane) -> None:
    await bot.add_cog(Odds(bot))
