"""What a host does besides running the bot: backing up, restoring and checking."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

import discord

from bot.delivery.responder import SEND_ERRORS
from bot.settings import TOKEN_REFUSED, Settings, SetupProblem
from bot.store import backups
from bot.store.errors import StoreError
from bot.store.lock import InUse, exclusive
from bot.store.migrate import require_known
from bot.store.store import Store

DAY, RETRY_SECONDS, WATCH_SECONDS = 86400, 3600, 60
log = logging.getLogger(__name__)


async def back_up_daily(database: Path, keep: int) -> None:
    latest = max(await asyncio.to_thread(_backup_times, database), default=0)
    wait = min(DAY, max(0, latest + DAY - time.time()))
    while keep:
        await asyncio.sleep(wait)
        try:
            log.info("Backed up to %s", await asyncio.to_thread(backups.take_daily, database, keep))
            wait = DAY
        except (StoreError, OSError) as error:
            log.error("The daily backup failed, and will be tried again in an hour: %s", error)
            wait = RETRY_SECONDS


def _backup_times(database: Path) -> list[float]:
    return [path.stat().st_mtime for path in backups.dailies(database)]


async def watch(store: Store) -> None:
    """Every transaction checks that the file is still there. This makes an idle bot notice too."""
    while True:
        await asyncio.sleep(WATCH_SECONDS)
        with suppress(StoreError):
            await store.maintain()


def restore(backup: Path, database: Path) -> Path | None:
    try:
        require_known(backups.inspect(backup), backup)
    except StoreError as error:
        cause = error.__cause__
        raise (
            StoreError(f"{backup} is no usable backup ({cause}), so nothing has changed.") if cause else error
        ) from None
    with exclusive(database):
        return backups.restore(backup, database)


async def examine(settings: Settings) -> AsyncIterator[tuple[bool, str]]:
    """Whether each thing is well, and what was found."""
    yield True, f"The settings can be read. Data is kept in {settings.database}"
    try:
        yield True, _database_report(settings)
    except StoreError as error:
        yield False, str(error)
    try:
        token = settings.usable_token
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        async with discord.Client(intents=discord.Intents.none()) as client:
            await client.login(token)
            yield True, f"Discord accepts the token, for {client.user}."
    except SetupProblem as problem:
        yield False, problem.message
    except discord.LoginFailure:
        yield False, TOKEN_REFUSED
    except SEND_ERRORS as error:
        yield False, f"Discord can't be reached, so the token is unchecked: {error}"


def _database_report(settings: Settings) -> str:
    path = settings.database
    try:
        with exclusive(path):
            running = ""
    except InUse:
        running = " The bot is running on it."
    backups.require_not_lost(path)
    if not path.exists():
        return "There is no database yet. Its folder can be written to, and the first run creates it."
    version = backups.inspect(path)
    require_known(version, path)
    dailies = backups.dailies(path)
    latest = f"The latest daily backup is {dailies[-1]}" if dailies else "There is no daily backup yet"
    return f"The database is sound, in format {version}.{running} {latest}."
