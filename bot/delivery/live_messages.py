"""Keeping an encounter's tracker and turn card in step with its state."""

from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial

import discord
from cachetools import LRUCache
from msgspec import json

from bot.delivery.lookup import is_alike
from bot.delivery.messages import Messages
from bot.delivery.responder import TOKEN_SECONDS
from bot.play import heavy
from bot.play.channels import Fight
from bot.render.card import card, closed
from bot.render.message import Message
from bot.render.tracker import tracker
from bot.rules.model.state import Encounter
from bot.store.store import Store

BRISK_TURNS = 4
"""So many turns in a token's lifetime repay the four counted requests that posting the tracker afresh takes."""
FRESH_SECONDS = 10 * 60

Post = Callable[[Message], Awaitable[int]]


class LiveMessages:
    def __init__(self, messages: Messages, store: Store, now: Callable[[], float]) -> None:
        self._messages = messages
        self._store = store
        self._now = now
        self._turn_times: LRUCache[int, deque[float]] = LRUCache(4096)

    async def post_card(self, fight: Fight, state: Encounter, post: Post, ping: bool = True) -> int:
        message = await self._messages.without_muted_pings(card(fight.game, state))
        if ping:
            self._turn_times.setdefault(state.id, deque(maxlen=BRISK_TURNS)).append(self._now())
        else:
            message.pings = []
        message_id = await post(message)
        self._messages.remember(message_id, message)
        # A quicker step may have posted the next card while this one was on its way.
        if fight.window == state.window:
            self._note_card(fight, message_id)
        else:
            await self._messages.edit(fight.record.channel_id, message_id, closed(fight.game, state, []))
        return message_id

    async def post_tracker(self, fight: Fight, state: Encounter, post: Post) -> int:
        message, message_ids = await _tracker(fight, state), fight.record.message_ids
        message_id = await post(message)
        self._messages.remember(message_id, message)
        old, message_ids.tracker, message_ids.pinned = message_ids.tracker, message_id, False
        self._save(fight)
        await self._messages.delete(fight.record.channel_id, old)
        return message_id

    async def find_card(self, fight: Fight) -> None:
        """Takes up the open turn's card if it was posted, but the bot never learnt or never stored its id."""
        message_ids, state = fight.record.message_ids, fight.state
        if state.window and message_ids.window != state.window:
            drawn = card(fight.game, state)
            for found in await self._messages.since(fight.record.channel_id, message_ids.card or message_ids.tracker):
                is_open = found.components and is_alike(found, drawn)
                if is_open and fight.window == state.window != message_ids.window:
                    self._note_card(fight, found.id)

    async def refresh_card(self, fight: Fight) -> None:
        message_ids, state, channel_id = fight.record.message_ids, fight.state, fight.record.channel_id
        if state.window and message_ids.window != state.window:
            await self.post_card(fight, state, self._under_card(fight))
        elif state.window and not await self._messages.edit(channel_id, message_ids.card, card(fight.game, state)):
            await self.post_card(fight, state, partial(self._messages.post, channel_id), ping=False)

    async def refresh_tracker(self, fight: Fight) -> None:
        messages, message_ids, channel_id = self._messages, fight.record.message_ids, fight.record.channel_id
        renew = self._is_worth_renewing(fight)
        if not renew:
            await messages.wait_to_edit(message_ids.tracker)
        state, ended = fight.state, fight.ended
        editable = message_ids.tracker and not renew
        edited = editable and await messages.edit(channel_id, message_ids.tracker, await _tracker(fight, state))
        if not edited and (message_ids.tracker or not ended):
            await self.post_tracker(fight, state, self._under_card(fight))
        if (posted := message_ids.tracker) and message_ids.pinned == ended:
            worked = await messages.set_pinned(channel_id, posted, not ended)
            message_ids.pinned = not ended
            self._save(fight)
            for notice in await messages.since(channel_id, posted) if renew and worked else ():
                if notice.type is discord.MessageType.pins_add:
                    await messages.delete(channel_id, notice.id)

    def _is_worth_renewing(self, fight: Fight) -> bool:
        """In brisk play, a tracker whose token has run out is posted afresh under a new one, to be edited for free."""
        message_ids, times = fight.record.message_ids, self._turn_times.get(fight.record.id, ())
        if fight.ended or self._messages.token_of(message_ids.tracker) or len(times) < BRISK_TURNS:
            return False
        fresh = self._messages.token_of(message_ids.card, FRESH_SECONDS)
        brisk = self._now() - next(iter(times)) < TOKEN_SECONDS
        return bool(brisk and fresh and fresh.public and fight.state.options.pace != "post")

    def _under_card(self, fight: Fight) -> Post:
        return partial(self._messages.post, fight.record.channel_id, under=fight.record.message_ids.card)

    def _note_card(self, fight: Fight, message_id: int) -> None:
        fight.record.message_ids.card, fight.record.message_ids.window = message_id, fight.window
        self._save(fight)

    def _save(self, fight: Fight) -> None:
        self._store.encounters.save_message_ids(fight.record.id, json.encode(fight.record.message_ids))


async def _tracker(fight: Fight, state: Encounter) -> Message:
    return await heavy.run_if(heavy.is_large(state), tracker, fight.game, state)
