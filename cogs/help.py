"""/help, by example."""

import tomllib
from functools import cache
from importlib.resources import files

import discord
from discord import app_commands

from bot.client import Boonbane
from bot.delivery.responder import Responder
from bot.interactions.dispatcher import Handler
from bot.render.message import Message, button, embed
from bot.rules.model.requests import Request
from cogs.base import Topic, anywhere, describe


class ShowHelp(Request, tag="ShowHelp"):
    topic: str = ""


@cache
def topics() -> dict[str, str]:
    return tomllib.loads((files("data") / "help.toml").read_text("utf-8"))


class Help(Topic):
    def handlers(self) -> dict[type[Request], Handler]:
        return {ShowHelp: self._show}

    @app_commands.command()
    @anywhere
    @describe(topic="What to read about")
    @app_commands.choices(topic=[app_commands.Choice(name=name, value=name) for name in topics()])
    async def help(self, interaction: discord.Interaction, topic: str = "") -> None:
        """Learn the bot by example"""
        await self.run(interaction, ShowHelp(topic))

    async def _show(self, responder: Responder, request: ShowHelp) -> None:
        name = request.topic if request.topic in topics() else next(iter(topics()))
        others = [button(other, ShowHelp(other)) for other in topics() if other != name]
        await responder.tell(Message(embeds=[embed(name, [topics()[name].strip()])], buttons=others))


async def setup(bot: Boonbane) -> None:
    await bot.add_cog(Help(bot))
