"""Posting, editing and deleting outside an immediate reply, each by the cheapest way that works.

An interaction's token posts follow-ups and edits its own messages. That needs no access to the channel, and doesn't
count against Discord's global limit.
"""

import logging
from collections.abc import Callable
from contextlib import suppress

import aiohttp
import discord
from cachetools import LRUCache
from msgspec import json

from bot.delivery.rate_limit import GlobalRateLimit
from bot.delivery.responder import SEND_ERRORS, Responder, Token
from bot.play.saved_data import SavedData
from bot.render.message import Message
from bot.store.documents import Player

UNKNOWN_MESSAGE, TOO_MANY_OLD_EDITS, THREAD_ARCHIVED = 10008, 30046, 50083
# Posting a new message gets round all three, and even reopens an archived thread.
REPOST_CODES = (UNKNOWN_MESSAGE, TOO_MANY_OLD_EDITS, THREAD_ARCHIVED)
TOKEN_EDITS_PER_REQUEST = 3
"""Discord doesn't count these, but on a saturated bot they must not crowd out the replies."""
ADVICE = (
    "I can only answer commands here, so the tracker may be unpinned or out of date, and reminders can't be sent."
    " The fight itself is saved. `/doctor` names what is missing."
)

log = logging.getLogger(__name__)


class Messages:
    def __init__(
        self, client: discord.Client, saved_data: SavedData, per_second: float | None, now: Callable[[], float]
    ) -> None:
        self._client = client
        self._saved_data = saved_data
        self._global_limit = GlobalRateLimit(per_second)
        self._token_limit = GlobalRateLimit(per_second and per_second * TOKEN_EDITS_PER_REQUEST)
        self._now = now
        self._fingerprints: LRUCache[int, int] = LRUCache(8192)
        self._by_message: LRUCache[int, Token] = LRUCache(16384)
        self._by_channel: LRUCache[int, Token] = LRUCache(4096)
        self._advised: LRUCache[int, bool] = LRUCache(4096)

    def answered(self, channel_id: int, token: Token) -> None:
        """Keeps the channel's latest token, for when the channel itself refuses."""
        self._by_channel[channel_id] = token

    def remember(self, message_id: int, shown: Message | None = None, token: Token | None = None) -> None:
        """Notes what a message shows, to skip needless edits, and a token that can edit it."""
        if shown:
            self._fingerprints[message_id] = shown.fingerprint
        if token:
            self._by_message[message_id] = token

    def token_of(self, message_id: int, seconds_left: float = 0) -> Token | None:
        return self._alive(self._by_message.get(message_id), seconds_left)

    async def wait_to_edit(self, message_id: int) -> None:
        """For before the message is drawn, so that under load one edit covers several steps."""
        await (self._token_limit.acquire() if self.token_of(message_id) else self._global_limit.wait_until_free())

    async def without_muted_pings(self, message: Message) -> Message:
        message.pings = [user for user in message.pings if not (await self._saved_data.read(Player, user)).quiet]
        return message

    async def answer(self, responder: Responder, message: Message, under: int = 0, nonce: str = "") -> int:
        """A public message for an interaction: its own response or follow-up, unless it began privately."""
        if not await responder.can_show_publicly():
            self.answered(responder.origin.channel_id, responder.token)
            return await self.post(responder.origin.channel_id, message, under, nonce)
        message_id = await responder.send(message)
        self.remember(message_id, token=responder.token)
        return message_id

    async def post(self, channel_id: int, message: Message, under: int = 0, nonce: str = "") -> int:
        """Follows up the message `under` if it can. Discord shows a follow-up as a reply to its first response."""
        if (token := self.token_of(under)) and token.public:
            try:
                return await self._follow_up(token, message)
            except discord.HTTPException as error:
                if error.status not in (401, 403, 404):
                    raise
                self._by_message.pop(under, None)
        await self._global_limit.acquire()
        fields = message.to_send()
        fields["nonce"] = nonce or None
        try:
            return int((await self._client.get_partial_messageable(channel_id).send(**fields)).id)
        except discord.Forbidden, discord.NotFound:
            if not (token := self._alive(self._by_channel.get(channel_id))):
                raise
        message_id = await self._follow_up(token, message)
        await self.advise(channel_id)
        return message_id

    async def edit(self, channel_id: int, message_id: int, message: Message) -> bool:
        """False if the message can no longer be edited, and has to be posted anew."""
        fingerprint = message.fingerprint
        if self._fingerprints.get(message_id) == fingerprint:
            return True
        await self.without_muted_pings(message)
        if not await self._edit_by_token(message_id, message):
            await self._global_limit.acquire()
            try:
                await self._partial(channel_id, message_id).edit(**message.to_edit())
            except discord.HTTPException as error:
                can_follow_up = error.status == 403 and self._alive(self._by_channel.get(channel_id))
                if error.code not in REPOST_CODES and not can_follow_up:
                    raise
                return False
        self._fingerprints[message_id] = fingerprint
        return True

    async def delete(self, channel_id: int, message_id: int) -> None:
        if token := self.token_of(message_id):
            with suppress(*SEND_ERRORS):
                return await self._webhook(token).delete_message(message_id)
        with suppress(*SEND_ERRORS):
            if message_id:
                await self._global_limit.acquire()
                await self._partial(channel_id, message_id).delete()

    async def set_pinned(self, channel_id: int, message_id: int, pinned: bool) -> bool:
        """False if Discord won't have it."""
        message = self._partial(channel_id, message_id)
        await self._global_limit.acquire()
        try:
            await (message.pin() if pinned else message.unpin())
        except discord.HTTPException as error:
            if error.status >= 500:
                raise
            log.info("The tracker in channel %d stays as it is pinned or not: %s", channel_id, error.text)
            return False
        return True

    async def reach(self, channel_id: int) -> None:
        """Raises if the bot can't."""
        await self._global_limit.acquire()
        await self._client.http.get_channel(channel_id)

    async def since(self, channel_id: int, after: int, most: int = 100) -> list[discord.Message]:
        """The bot's own next messages, oldest first. Empty where it may not read the history."""
        await self._global_limit.acquire()
        channel = self._client.get_partial_messageable(channel_id)
        with suppress(discord.Forbidden, discord.NotFound):
            found = [message async for message in channel.history(limit=most, after=discord.Object(after))]
            return [message for message in found if message.author == self._client.user]
        return []

    async def first_response(self, token: str) -> int:
        """The id of the public message that answered an interaction, or 0 if none is known."""
        path = "/webhooks/{webhook_id}/{webhook_token}/messages/@original"
        route = discord.http.Route("GET", path, webhook_id=self._client.application_id, webhook_token=token)
        try:
            message = await self._client.http.request(route)
        except discord.HTTPException as error:
            if error.status not in (401, 403, 404):
                raise
            return 0
        return 0 if message.get("flags", 0) & discord.MessageFlags.ephemeral.flag else int(message["id"])

    async def advise(self, channel_id: int) -> None:
        """Tells the latest user, once, that the channel refuses the bot."""
        if (token := self._alive(self._by_channel.get(channel_id))) and channel_id not in self._advised:
            with suppress(*SEND_ERRORS):
                await self._webhook(token).send(ADVICE, ephemeral=True)
                self._advised[channel_id] = True

    async def _follow_up(self, token: Token, message: Message) -> int:
        sent: discord.WebhookMessage = await self._webhook(token).send(**message.to_send(), wait=True)
        self._by_message[sent.id] = token
        return sent.id

    async def _edit_by_token(self, message_id: int, message: Message) -> bool:
        if token := self.token_of(message_id):
            with suppress(discord.HTTPException):
                await self._webhook(token).edit_message(message_id, **message.to_edit())
                return True
            self._by_message.pop(message_id, None)
        return False

    def _alive(self, token: Token | None, seconds_left: float = 0) -> Token | None:
        return token if token and token.expires_at > self._now() + seconds_left else None

    def _webhook(self, token: Token) -> discord.Webhook:
        webhook = discord.Webhook.partial(self._client.application_id or 0, token.text, client=self._client)
        webhook.type = discord.WebhookType.application
        return webhook

    def _partial(self, channel_id: int, message_id: int) -> discord.PartialMessage:
        return self._client.get_partial_messageable(channel_id).get_partial_message(message_id)


async def raise_on_old_edits(session: object, context: object, params: aiohttp.TraceRequestEndParams) -> None:
    """The cap on edits of old messages arrives as a 429, on which discord.py would sleep for as long as it is told."""
    response = params.response
    if response.status == 429 and response.content_type == "application/json":
        error = json.decode(await response.read())
        if error.get("code") == TOO_MANY_OLD_EDITS:
            raise discord.HTTPException(response, error)
