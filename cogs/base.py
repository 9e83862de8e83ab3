"""What every cog shares."""

import asyncio
from collections.abc import Callable, Iterable
from itertools import islice
from typing import TypeVar

import discord
from discord import app_commands
from discord.ext import commands
from msgspec.structs import replace

from bot.client import Boonbane
from bot.delivery.responder import SEND_ERRORS, Responder
from bot.files.doubts import Doubt
from bot.files.text import check_size, decode_text
from bot.interactions.dispatcher import Handler
from bot.rules.errors import Refusal
from bot.rules.model.events import Secrecy
from bot.rules.model.questions import Choice, Question
from bot.rules.model.requests import Request
from bot.rules.words import counted, fold, listed

T = TypeVar("T")
_MOST_NOTES = 3

SECRECY: list[app_commands.Choice[str]] = [
    app_commands.Choice(name="gm: only you and the GM see it", value="gm"),
    app_commands.Choice(name="blind: only the GM sees it", value="blind"),
]
DESCRIPTIONS = {
    "who": "Who does it; by default your character, or for the GM whoever is acting",
    "modifiers": "Extra dice, such as +1 boon, upgrade 1, adv or dis",
    "result": "Real dice instead of a roll: 2 success 1 boon, or the natural d20",
    "secret": "Keep the result from the table",
    "say": "Your narration, shown with the character's name",
    "stats": "Such as: might 3 agility 3 ranged 2 wounds 12 strain 10",
    "armor": "A listed name, or such as: Flak Vest resistance 1 defense 1",
    "weapon": "A listed name, or such as: Pistol damage 5 crit 3 range medium; several with ;",
    "surprised": "Roll Willpower + Readiness instead of Savvy + Perception; by default as the GM has said",
    "pay": "How to pay for a second Maneuver; Strain by default",
    "difficulty": "Such as hard, or a target number in the d20 game",
}


def describe(*common: str, **own: str) -> Callable[[T], T]:
    """Descriptions for a command's options, the common ones by name."""
    return app_commands.describe(**{name: DESCRIPTIONS[name] for name in common}, **own)


def anywhere(command: T) -> T:
    """Offers a command in direct messages and to a user-installed app as well."""
    command = app_commands.allowed_installs(guilds=True, users=True)(command)
    return app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)(command)


def secrecy(value: str) -> Secrecy:
    return "blind" if value == "blind" else "gm" if value else ""


class Topic(commands.Cog):
    def __init__(self, bot: Boonbane) -> None:
        self.bot = bot
        self.run = bot.dispatcher.run
        bot.dispatcher.handlers.update(self.handlers())

    def handlers(self) -> dict[type[Request], Handler]:
        """The requests that this topic answers itself."""
        return {}

    async def run_with_file(
        self, interaction: discord.Interaction, file: discord.Attachment, request: Callable[[str], Request]
    ) -> None:
        async def work(responder: Responder) -> None:
            check_size(file.size)
            try:
                data = await file.read()
            except SEND_ERRORS:
                raise Refusal("Discord would not hand over that file. Try again.") from None
            await self.bot.dispatcher.submit(responder, request(await asyncio.to_thread(decode_text, data)))

        await self.bot.dispatcher.handle(interaction, work)


def preview(
    what: str,
    incoming: Iterable[str],
    existing: Iterable[str],
    request: Request,
    doubt: Doubt | None = None,
    notes: Iterable[str] = (),
) -> Question:
    """Says what an import would do, and offers to do it, in each way that the file can be read."""
    known = {fold(name) for name in existing}
    lines = ["Nothing has changed yet. This file would:"]
    for verb, replacing in (("Add", False), ("Replace", True)):
        if names := [name for name in incoming if (fold(name) in known) == replacing]:
            lines.append(f"{verb} {counted(len(names), what)}: {listed(names, most=18)}")
    if not "".join(lines).isascii():
        lines.append("If a name looks garbled, the file is in an old encoding: save it as UTF-8 and import it again.")
    lines += islice(notes, _MOST_NOTES)
    if not doubt:
        return Question("\n".join(lines), [Choice("Import", replace(request, sure=True))])
    choices = [Choice(label, replace(request, sure=True, **reading)) for label, reading in doubt.readings]
    return Question("\n".join([doubt.question, *lines]), choices)
