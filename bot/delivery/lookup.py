"""Finding out whether a step reached Discord, after a crash or a send that ended in an error."""

import re
from datetime import UTC, datetime

import discord

from bot.delivery.messages import Messages
from bot.delivery.plan import NEEDS_OWN_MESSAGE
from bot.render.message import Message
from bot.store.steps import Step
from bot.store.store import Store

_CLOCK_ERROR_SECONDS = 60


async def message_showing(messages: Messages, store: Store, step: Step, drawn: Message, card: int) -> int:
    """Its id, or 0 if none is found. The token works for 15 minutes, and the history wherever the bot may read it."""
    interaction_id, token = await store.replies.interaction(step.id) or (0, "")
    if token and (response := await messages.first_response(token)):
        # An older message is the one that was tapped. A short step is told by editing its card, or its roll's message.
        about = await store.steps.get(step.channel_id, step.about)
        is_short = not any(isinstance(event, NEEDS_OWN_MESSAGE) for event in step.events)
        if response > interaction_id or (is_short and response in (card, about and about.message_id)):
            return response
    earliest = discord.utils.time_snowflake(datetime.fromtimestamp(step.at - _CLOCK_ERROR_SECONDS, UTC))
    for found in await messages.since(step.channel_id, interaction_id or earliest):
        answers_it = found.interaction_metadata and found.interaction_metadata.id == interaction_id
        if (answers_it or is_alike(found, drawn)) and not await store.replies.is_taken(step.channel_id, found.id):
            return found.id
    return 0


def is_alike(found: discord.Message, drawn: Message) -> bool:
    return _heading(found) == _heading(drawn)


def _heading(message: discord.Message | Message) -> object:
    """What stays the same however often a step is drawn. An embed's author line holds the roll's number."""
    return re.sub(r"<@[0-9]+>", "", message.content).split(), [embed.author.name for embed in message.embeds]
