"""What a host does besides running the bot: backing up and restoring."""

import asyncio
import logging
import time
from contextlib import suppress
from pathlib import Path

from bot.store import backups
from bot.store.errors import StoreError
from bot.store.lock import exclusive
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
    """Keeps the database small, and makes even an idle bot notice if the file has gone."""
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
