"""Keeping an encounter's tracker and turn card in step with its state."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

import discord
from cachetools import LRUCache, TTLCache
from msgspec import json

from bot.delivery.rate_limit import GlobalRateLimit
from bot.delivery.responder import SEND_ERRORS, TOKEN_SECONDS
from bot.play.channels import Fight
from bot.play.saved_data import SavedData
from bot.render.card import card, closed
from bot.render.message import Message
from bot.render.tracker import tracker
from bot.rules.model.state import Encounter
from bot.store.documents import Player
from bot.store.store import Store

UNKNOWN_MESSAGE, TOO_MANY_OLD_EDITS, THREAD_ARCHIVED = 10008, 30046, 50083
# Posting a new message gets round all three, and even reopens an archived thread.
REPOST_CODES = (UNKNOWN_MESSAGE, TOO_MANY_OLD_EDITS, THREAD_ARCHIVED)
log = logging.getLogger(__name__)

Post = Callable[[Message], Awaitable[int]]


class LiveMessages:
    def __init__(
        self,
        client: discord.Client,
        store: Store,
        saved_data: SavedData,
        global_limit: GlobalRateLimit,
        now: Callable[[], float],
    ) -> None:
        self._client = client
        self._store = store
        self._saved_data = saved_data
        self.global_limit = global_limit
        self._fingerprints: LRUCache[int, int] = LRUCache(8192)
        self._webhooks: TTLCache[int, discord.Webhook] = TTLCache(4096, TOKEN_SECONDS, timer=now)

    def remember(self, message_id: int, message: Message, webhook: discord.Webhook | None = None) -> None:
        """Notes what a message shows, to skip needless edits. Edits by webhook escape Discord's global limit."""
        self._fingerprints[message_id] = message.fingerprint
        if webhook:
            self._webhooks[message_id] = webhook

    async def without_muted_pings(self, message: Message) -> Message:
        message.pings = [user for user in message.pings if not (await self._saved_data.read(Player, user)).quiet]
        return message

    async def edit(self, channel_id: int, message_id: int, message: Message) -> bool:
        """False if the message can no longer be edited, and has to be posted anew."""
        fingerprint = message.fingerprint
        if self._fingerprints.get(message_id) == fingerprint:
            return True
        if webhook := self._webhooks.get(message_id):
            try:
                await webhook.edit_message(message_id, **message.to_edit())
            except discord.HTTPException:
                self._webhooks.pop(message_id, None)
            else:
                self._fingerprints[message_id] = fingerprint
                return True
        await self.global_limit.acquire()
        try:
            await self._partial(channel_id, message_id).edit(**message.to_edit())
        except discord.HTTPException as error:
            if error.code not in REPOST_CODES:
                raise
            return False
        self._fingerprints[message_id] = fingerprint
        return True

    async def post_card(
        self, fight: Fight, state: Encounter, post: Post, webhook: discord.Webhook | None = None, ping: bool = True
    ) -> int:
        message = await self.without_muted_pings(card(fight.game, state))
        if not ping:
            message.pings = []
        message_id = await post(message)
        self.remember(message_id, message, webhook)
        # A quicker step may have posted the next card while this one was on its way.
        if fight.window == state.window:
            fight.record.message_ids.card, fight.record.message_ids.window = message_id, state.window
            self._save(fight)
        else:
            await self.edit(fight.record.channel_id, message_id, closed(fight.game, state, []))
        return message_id

    async def post_tracker(self, fight: Fight, state: Encounter, post: Post) -> int:
        message, message_ids = tracker(fight.game, state), fight.record.message_ids
        message_id = await post(message)
        self.remember(message_id, message)
        old, message_ids.tracker, message_ids.pinned = message_ids.tracker, message_id, False
        self._save(fight)
        await self.delete(fight, old)
        return message_id

    async def delete(self, fight: Fight, message_id: int) -> None:
        if message_id:
            await self.global_limit.acquire()
            with suppress(*SEND_ERRORS):
                await self._partial(fight.record.channel_id, message_id).delete()

    async def refresh_card(self, fight: Fight, state: Encounter, post: Post) -> None:
        message_ids = fight.record.message_ids
        if state.window and message_ids.window != state.window:
            await self.post_card(fight, state, post)
        elif state.window and not await self.edit(fight.record.channel_id, message_ids.card, card(fight.game, state)):
            await self.post_card(fight, state, post, ping=False)

    async def refresh_tracker(self, fight: Fight, post: Post) -> None:
        """Waits for the rate limit before drawing, so that under load one edit covers several steps."""
        await self.global_limit.wait_until_free()
        state, message_ids, ended = fight.state, fight.record.message_ids, fight.ended
        drawn = tracker(fight.game, state)
        edited = message_ids.tracker and await self.edit(fight.record.channel_id, message_ids.tracker, drawn)
        if not edited and (message_ids.tracker or not ended):
            await self.post_tracker(fight, state, post)
        if message_ids.tracker and message_ids.pinned == ended:
            message = self._partial(fight.record.channel_id, message_ids.tracker)
            await self.global_limit.acquire()
            try:
                await (message.unpin() if ended else message.pin())
            except discord.HTTPException as error:
                if error.status >= 500:
                    raise
                log.info(
                    "The tracker in channel %d stays as it is pinned or not: %s", fight.record.channel_id, error.text
                )
            message_ids.pinned = not ended
            self._save(fight)

    def _save(self, fight: Fight) -> None:
        self._store.encounters.save_message_ids(fight.record.id, json.encode(fight.record.message_ids))

    def _partial(self, channel_id: int, message_id: int) -> discord.PartialMessage:
        return self._client.get_partial_messageable(channel_id).get_partial_message(message_id)
