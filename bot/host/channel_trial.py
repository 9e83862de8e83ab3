"""`boonbane doctor --channel`: doing in a channel what play does there, and then removing the traces."""

from collections.abc import Awaitable
from io import BytesIO

import discord

from bot.delivery.responder import SEND_ERRORS
from bot.host.report import Report
from bot.render.help import permission_name

TEXT = "A test by this bot's host. It will be removed in a moment."
NO_ACCESS, NO_PERMISSION = 50001, 50013


async def try_channel(client: discord.Client, id: int, report: Report) -> None:
    try:
        channel = await client.fetch_channel(id)
    except discord.Forbidden:
        report.problem(
            f"The bot can't see channel {id}. It lacks View Channel there, is not in that server,"
            " or has not been added to that private thread, which an @mention of it there does."
        )
    except discord.NotFound:
        report.problem(f"There is no channel {id}. With Developer Mode on, right-click one and choose Copy Channel ID.")
    except (*SEND_ERRORS, discord.InvalidData) as error:
        report.problem(f"Channel {id} could not be looked up: {error}")
    else:
        if isinstance(channel, discord.TextChannel | discord.Thread | discord.VoiceChannel | discord.StageChannel):
            report.ok(f"The bot can see #{channel.name} ({id}).")
            await _Trial(channel, report).run()
        else:
            report.problem(f"{id} is no server channel that takes messages. For a forum, give the ID of a post.")


class _Trial:
    def __init__(
        self,
        channel: discord.TextChannel | discord.Thread | discord.VoiceChannel | discord.StageChannel,
        report: Report,
    ) -> None:
        self._channel = channel
        self._report = report
        self._sent: list[discord.Message] = []
        self._thread: discord.Thread | None = None
        self._pinned = False

    async def run(self) -> None:
        try:
            await self._try_messages()
            await self._try_thread()
        finally:
            await self._clean_up()

    async def _try_messages(self) -> None:
        channel = self._channel
        sending = "send_messages_in_threads" if isinstance(channel, discord.Thread) else "send_messages"
        if not (message := await self._step("Sending a message", sending, self._send())):
            self._report.note("Editing, pinning and uploading need a message, so they are untried.")
            return
        await self._step("Editing it to show an embed", "embed_links", self._edit(message))
        await self._step("Reading it back", "read_message_history", channel.fetch_message(message.id))
        await self._step("Pinning it", "pin_messages", self._pin(message))
        await self._step("Uploading a file", "attach_files", self._send(discord.File(BytesIO(b"test"), "test.txt")))

    async def _try_thread(self) -> None:
        if not isinstance(self._channel, discord.TextChannel):
            self._report.note("Only a text channel can hold a thread, so opening one is untried.")
            return
        opening = self._channel.create_thread(
            name="Boonbane test", type=discord.ChannelType.public_thread, auto_archive_duration=60
        )
        self._thread = await self._step("Opening a thread", "create_public_threads", opening)
        if self._thread:
            await self._step("Sending in the thread", "send_messages_in_threads", self._send(to=self._thread))

    async def _send(self, *files: discord.File, to: discord.Thread | None = None) -> discord.Message:
        self._sent.append(await (to or self._channel).send(TEXT, files=files, silent=True))
        return self._sent[-1]

    async def _edit(self, message: discord.Message) -> bool:
        # Without Embed Links, Discord may drop the embed instead of refusing.
        return bool((await message.edit(embed=discord.Embed(description=TEXT))).embeds)

    async def _pin(self, message: discord.Message) -> bool:
        await message.pin()
        self._pinned = True
        return True

    async def _step[T](self, doing: str, permission: str, work: Awaitable[T]) -> T | None:
        try:
            if result := await work:
                self._report.ok(f"{doing} works.")
                return result
            cause = _lacks(permission)
        except SEND_ERRORS as error:
            cause = _cause(error, permission)
            if not isinstance(error, discord.HTTPException) or error.status >= 500:
                cause += ". If it went through all the same, remove it by hand"
        self._report.problem(f"{doing} failed: {cause}.")
        return None

    async def _clean_up(self) -> None:
        notices = await self._notices()
        removed = [await self._delete(message) for message in (*(notices or ()), *self._sent)]
        if self._thread:
            removed.append(await self._delete_thread(self._thread))
        if removed and all(removed) and notices is not None:
            self._report.ok("Everything that the test made has been removed.")

    async def _notices(self) -> list[discord.Message] | None:
        """Discord's own messages about the pin and the thread, or None if they can't be found."""
        made = [each.id for each in (*self._sent, self._thread) if each]
        if not self._pinned and not self._thread:
            return []
        try:
            # Without Read Message History the list is empty.
            if recent := [message async for message in self._channel.history(after=discord.Object(min(made) - 1))]:
                return [message for message in recent if _is_notice_of(message, made)]
            cause = _lacks("read_message_history")
        except SEND_ERRORS as error:
            cause = _cause(error, "read_message_history")
        self._report.note(f"Any notice of the pin or the thread is left, since {cause}. Delete it by hand.")
        return None

    async def _delete(self, message: discord.Message) -> bool:
        try:
            await message.delete()
        except SEND_ERRORS as error:
            if not isinstance(error, discord.NotFound):
                what = "Discord's notice" if message.is_system() else "A test message"
                cause = _cause(error, "manage_messages")
                self._report.note(f"{what} is left, since {cause}. Delete it by hand: {message.jump_url}")
                return False
        return True

    async def _delete_thread(self, thread: discord.Thread) -> bool:
        try:
            await thread.delete()
            return True
        except SEND_ERRORS as error:
            cause = _cause(error, "manage_threads")
        try:
            # Whoever opened a thread may close it.
            await thread.edit(archived=True)
            state = "closed"
        except SEND_ERRORS:
            state = "open"
        self._report.note(
            f"The thread “{thread.name}” is left, {state}, since {cause}. Play never deletes a thread."
            f" Delete it by hand: {thread.jump_url}"
        )
        return False


def _is_notice_of(message: discord.Message, made: list[int]) -> bool:
    """Only the test's own, as the running bot may be pinning a tracker here."""
    about = message.reference
    if message.type is discord.MessageType.pins_add:
        return bool(about and about.message_id in made)
    return message.type is discord.MessageType.thread_created and bool(about and about.channel_id in made)


def _lacks(permission: str) -> str:
    return f"the bot lacks {permission_name(permission)}"


def _cause(error: Exception, permission: str) -> str:
    if not isinstance(error, discord.HTTPException):
        return f"Discord can't be reached ({error})"
    return _lacks(permission) if error.code in (NO_ACCESS, NO_PERMISSION) else f"Discord answered {error}"
