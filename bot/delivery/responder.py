"""One interaction, and the ways to answer it."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

import aiohttp
import discord

from bot.play.saved_data import Origin
from bot.render.message import Message
from bot.rules.encounter.resolution import Actor
from bot.rules.words import MAX_NAME, tidy

DEFER_AFTER, LEAST_PATIENCE = 2.0, 0.5
QUICK_UPLOAD_BYTES = 200_000
ALREADY_ACKNOWLEDGED = 40060
TOKEN_SECONDS = 14 * 60
SEND_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError, TimeoutError)


class Token(NamedTuple):
    """An answered interaction's."""

    text: str
    expires_at: float
    public: bool
    """Whether everyone sees its first response. If not, its follow-ups look like replies to a deleted message."""


def origin_of(interaction: discord.Interaction) -> Origin:
    user, channel = interaction.user, interaction.channel
    actor = Actor(user.id, tidy(user.display_name[:MAX_NAME]) or "Someone", interaction.permissions.manage_guild)
    parent_id = channel.parent_id if isinstance(channel, discord.Thread) else 0
    roles = [role.id for role in user.roles] if isinstance(user, discord.Member) else []
    guild_id, channel_id = interaction.guild_id or 0, interaction.channel_id or 0
    return Origin(actor, guild_id, channel_id, parent_id, interaction.id, roles, token=interaction.token)


class Responder:
    def __init__(self, interaction: discord.Interaction, lateness: float = 0) -> None:
        self.interaction = interaction
        self.origin = origin_of(interaction)
        self.source = interaction.message
        """The message whose button, menu or form this came from."""
        self.on_private = bool(self.source and self.source.flags.ephemeral)
        self.answer_label = ""
        """What was chosen, if this answers a prompt."""
        self.from_menu = False
        self._acknowledged = False
        self._placeholder = False
        self._deferring: asyncio.Task[None] | None = None
        self._began_privately = self.on_private
        self._expires_at = discord.utils.utcnow().timestamp() + TOKEN_SECONDS
        patience = max(LEAST_PATIENCE, DEFER_AFTER - lateness)
        self._timer = asyncio.get_running_loop().call_later(patience, self._start_deferring)

    @property
    def answered(self) -> bool:
        return self._acknowledged or self.interaction.response.is_done()

    @property
    def token(self) -> Token:
        return Token(self.interaction.token, self._expires_at, public=not self._began_privately)

    def close(self) -> None:
        self._timer.cancel()

    async def acknowledge(self) -> bool:
        """Defers now. False if Discord no longer takes an answer."""
        if not self._deferring:
            self._start_deferring()
        await self._ready()
        return self.answered

    async def can_show_publicly(self) -> bool:
        """If not, its private response is left complete, and public messages must go another way."""
        interaction = await self._ready()
        if self._placeholder:
            self._placeholder = False
            await interaction.edit_original_response(content="Done.")
        return not self._began_privately

    async def send(self, message: Message, private: bool = False) -> int:
        """Sends a new message, and returns its id."""
        interaction = await self._ready(message)
        if self.from_menu and not self.answered:
            # Until its message is edited, Discord leaves a menu's entry selected, and it can't be chosen again.
            await interaction.response.edit_message()
        if not self.answered:
            return await self._respond(message, private)
        if self._placeholder:
            self._placeholder = False
            filled = await interaction.edit_original_response(**(message if private else Message("Done.")).to_edit())
            if private:
                return filled.id
        followup: discord.WebhookMessage = await interaction.followup.send(
            **message.to_send(), ephemeral=private, wait=True
        )
        return followup.id

    async def _respond(self, message: Message, private: bool) -> int:
        self._began_privately = private
        try:
            return (
                await self.interaction.response.send_message(**message.to_send(), ephemeral=private)
            ).message_id or 0
        except discord.HTTPException as error:
            if error.code != ALREADY_ACKNOWLEDGED:
                raise
        # discord.py tried again after a server error, but the first try had gone through.
        self._acknowledged = True
        return (await self.interaction.original_response()).id

    async def update(self, message: Message) -> None:
        """Replaces the message that was tapped."""
        interaction = await self._ready(message)
        if self.answered:
            await interaction.edit_original_response(**message.to_edit())
        else:
            await interaction.response.edit_message(**message.to_edit())

    async def tell(self, message: Message) -> None:
        """Answers privately, in place of the private message that was tapped if there is one."""
        if self.on_private:
            await self.update(message)
        else:
            await self.send(message, private=True)

    async def show_form(self, form: discord.ui.Modal) -> None:
        interaction = await self._ready()
        if self.answered:
            await self.tell(Message("The bot was too slow to open the form. Please try again."))
        else:
            await interaction.response.send_modal(form)
            if self.from_menu and self.source and not self.on_private:
                with suppress(*SEND_ERRORS):
                    await self.source.edit()

    async def _ready(self, message: Message | None = None) -> discord.Interaction:
        self._timer.cancel()
        slow_to_upload = message and sum(file.size for file in message.files) > QUICK_UPLOAD_BYTES
        if slow_to_upload and not self._deferring and not self.answered:
            self._start_deferring()
        if self._deferring:
            await self._deferring
        return self.interaction

    def _start_deferring(self) -> None:
        self._deferring = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        # Deferring fixes who sees the reply before we know what it is, so it is always private.
        with suppress(*SEND_ERRORS):
            await self.interaction.response.defer(ephemeral=True, thinking=not self.source)
            self._placeholder = not self.source
            self._began_privately |= self._placeholder
