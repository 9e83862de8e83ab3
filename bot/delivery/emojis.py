"""The dice art, uploaded once as application emojis."""

import asyncio
import logging
from importlib.resources import files

import discord

from bot.delivery.responder import SEND_ERRORS

RETRY_SECONDS = 3600
log = logging.getLogger(__name__)


def art() -> dict[str, bytes]:
    return {
        file.name[:-4]: file.read_bytes() for file in (files("data") / "art").iterdir() if file.name.endswith(".png")
    }


async def provide(client: discord.Client, emojis: dict[str, str]) -> None:
    """Fills the mapping as each emoji becomes usable. Until then replies spell the faces out."""
    while True:
        try:
            emojis.update({emoji.name: str(emoji) for emoji in await client.fetch_application_emojis()})
            for name, image in art().items():
                if name not in emojis:
                    emojis[name] = str(await client.create_application_emoji(name=name, image=image))
            return
        except SEND_ERRORS as error:
            log.warning("The dice art is not all uploaded, so words stand in for now: %s", error)
            await asyncio.sleep(RETRY_SECONDS)
