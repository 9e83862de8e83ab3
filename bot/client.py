"""The Discord client, with everything it depends on passed in."""

import asyncio
import logging
from collections.abc import Coroutine
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands

from bot.delivery import command_sync, emojis
from bot.delivery.live_messages import LiveMessages
from bot.delivery.messages import Messages, raise_on_old_edits
from bot.delivery.outbox import Outbox
from bot.delivery.rate_limit import REQUESTS_PER_SECOND
from bot.delivery.reply import Replier
from bot.delivery.responder import Responder
from bot.interactions.dispatcher import Dispatcher
from bot.interactions.fair_share import COMMANDS_PER_SECOND, FairShare
from bot.interactions.handlers.registry import register_handlers
from bot.play.channels import Channels
from bot.play.erase import Eraser
from bot.play.saved_data import Origin, SavedData
from bot.play.service import PlayService
from bot.play.turn_timers import TurnTimers
from bot.render.help import PERMISSIONS
from bot.rules.dice.source import Dice
from bot.rules.model.requests import Request
from bot.store.store import Store

STOP_SECONDS = 5
_TAPS = (discord.InteractionType.component, discord.InteractionType.modal_submit)
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Tuning:
    tracker_delay: float = 0.75
    """How long changes gather before the tracker is edited."""
    deferred_write_delay: float = 0.05
    """How long a delivery record waits for another transaction to share its disk sync."""
    requests_per_second: float | None = REQUESTS_PER_SECOND
    commands_per_second: float | None = COMMANDS_PER_SECOND
    """For one user, after a burst."""
    longest_sleep: float = 60
    """How soon the turn clocks notice a jump of the system's clock."""
    shards: int | None = None
    """None takes Discord's recommendation."""


class Boonbane(commands.AutoShardedBot):
    def __init__(self, database: Path, dice: Dice, tuning: Tuning) -> None:
        # The bot has no voice, so it needs none of the libraries that discord.py warns about.
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        trace = aiohttp.TraceConfig()
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            http_trace=trace,
            shard_count=tuning.shards,
        )
        self.art: dict[str, str] = {}
        self.store = Store(database, tuning.deferred_write_delay)
        self.saved_data = SavedData(self.store)
        self.channels = Channels(self.store, self.saved_data)
        self.service = PlayService(self.store, self.saved_data, self.channels, dice, now)
        self.messages = Messages(self, self.saved_data, tuning.requests_per_second, now)
        self.live_messages = LiveMessages(self.messages, self.store, now)
        self.outbox = Outbox(
            self.store, self.channels, self.messages, self.live_messages, self.art, tuning.tracker_delay
        )
        self.turn_timers = TurnTimers(self.store, self.play_unprompted, now, tuning.longest_sleep)
        self.eraser = Eraser(self.store, self.saved_data, self.channels, self.outbox.redraw)
        self.replier = Replier(self.store, self.messages, self.live_messages, self.outbox, self.turn_timers)
        self.dispatcher = Dispatcher(
            self.store, self.channels, self.service, self.replier, FairShare(tuning.commands_per_second)
        )
        trace.on_request_end.extend([raise_on_old_edits, self.dispatcher.lateness.compare_clocks])
        register_handlers(self)
        self._background: set[asyncio.Task[None]] = set()
        self.tree.error(self._on_command_error)

    @property
    def invite_link(self) -> str:
        permissions = discord.Permissions(**dict.fromkeys(PERMISSIONS, True))
        return discord.utils.oauth_url(self.application_id or 0, permissions=permissions)

    async def setup_hook(self) -> None:
        await self.store.open()
        await self.service.start()
        await self.add_commands()
        self.start_in_background(command_sync.keep_synced(self, self.store))
        self.start_in_background(emojis.provide(self, self.art))
        await self.eraser.resume()
        await self.outbox.resume()
        await self.turn_timers.resume()

    async def play_unprompted(self, origin: Origin, request: Request) -> None:
        """Plays a step that has no interaction to answer, so that the outbox delivers all of it."""
        await self.replier.give(await self.service.apply(origin, request), None)

    async def add_commands(self) -> None:
        await import_module("cogs.base").add_topics(self)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type in _TAPS:
            await self.dispatcher.tap(interaction)

    async def close(self) -> None:
        self.turn_timers.stop()
        for task in self._background:
            task.cancel()
        await self.dispatcher.finish(STOP_SECONDS)
        await self.outbox.finish(STOP_SECONDS)
        await super().close()
        await self.store.close()

    def start_in_background(self, work: Coroutine[Any, Any, None]) -> None:
        self._background.add(task := asyncio.create_task(work))
        task.add_done_callback(_log_failure)

    async def _on_command_error(self, interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
        async def fail(responder: Responder) -> None:
            raise error

        await self.dispatcher.handle(interaction, fail)


def _log_failure(task: asyncio.Task[None]) -> None:
    if not task.cancelled() and (error := task.exception()):
        log.error("Work in the background broke", exc_info=error)


def now() -> float:
    return discord.utils.utcnow().timestamp()
