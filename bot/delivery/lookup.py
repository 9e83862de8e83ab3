"""Finding out whether a step reached Discord, after a crash or a send that ended in an error."""

import re
from datetime import UTC, datetime

import discord

from bot.delivery.messages import Messages
from bot.delivery.plan import NEEDS_OWN_MESSAGE
from bot.render.message import Message
from bot.store.steps import Step
from bot.store.store import Store

MOST_MESSAGES = 1000
_CLOCK_ERROR_SECONDS = 60


class Lookup:
    """For one channel's undelivered steps, oldest first, so that its history is read once."""

    def __init__(self, messages: Messages, store: Store) -> None:
        self._messages = messages
        self._store = store
        self._history: list[discord.Message] | None = None

    async def message_showing(self, step: Step, drawn: Message, card: int) -> int:
        """Its id, or 0 if none is found. A token works for 15 minutes, and the history wherever the bot may read it."""
        interaction_id, token = await self._store.replies.interaction(step.id) or (0, "")
        if token and (response := await self._messages.first_response(token)):
            # An older message is the one that was tapped. A short step is told by editing its card, or its roll.
            about = await self._store.steps.get(step.channel_id, step.about)
            is_short = not any(isinstance(event, NEEDS_OWN_MESSAGE) for event in step.events)
            if response > interaction_id or (is_short and response in (card, about and about.message_id)):
                return response
        by_clock = discord.utils.time_snowflake(datetime.fromtimestamp(step.at - _CLOCK_ERROR_SECONDS, UTC))
        earliest = interaction_id or by_clock
        if self._history is None:
            self._history = await self._messages.since(step.channel_id, earliest, MOST_MESSAGES)
        for found in (found for found in self._history if found.id > earliest):
            answers_it = found.interaction_metadata and found.interaction_metadata.id == interaction_id
            if (answers_it or is_alike(found, drawn)) and not await self._store.replies.is_taken(step, found.id):
                return found.id
        return 0


def is_alike(found: discord.Message, drawn: Message) -> bool:
    return _heading(found) == _heading(drawn)


def _heading(message: discord.Message | Message) -> object:
    """What stays the same however often a step is drawn. An embed's author line holds the roll's number."""
    return re.sub(r"<@[0-9]+>", "", message.content).split(), [embed.author.name for embed in message.embeds]
