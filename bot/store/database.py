"""The connection: one transaction at a time, each durable before it returns."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Concatenate, cast

from bot.store import backups
from bot.store.errors import StoreError, explained
from bot.store.loss import LossWatch
from bot.store.migrate import migrate

type Work[**P, T] = Callable[Concatenate[sqlite3.Connection, P], T]

BUSY_SECONDS = 1.5
LARGEST_BATCH = 64
PAGES_FREED_AT_ONCE = 256
LOG_BYTES = 5_000_000
"""What the write-ahead log shrinks to. It is a little over its usual size, since a file that grows syncs slower."""
log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Job:
    work: Callable[[sqlite3.Connection], object]
    result: object = None
    error: Exception | None = None
    done: asyncio.Future[None] | None = None


def _transaction(
    watch: LossWatch,
    deferred: list[Callable[[sqlite3.Connection], object]],
    jobs: list[_Job],
    connection: sqlite3.Connection,
) -> None:
    watch.check(connection)
    with connection:
        connection.execute("BEGIN")
        for write in deferred:
            write(connection)
        if len(jobs) == 1:
            jobs[0].result = jobs[0].work(connection)
            return
        for job in jobs:
            # Savepoints of one name nest, and the commit releases them all.
            connection.execute("SAVEPOINT job")
            try:
                job.result = job.work(connection)
            except sqlite3.Error:
                raise
            except Exception as error:
                connection.execute("ROLLBACK TO job")
                job.error = error


def _free_pages(connection: sqlite3.Connection) -> bool:
    """Returns whether there may be more."""
    (free,) = connection.execute("PRAGMA freelist_count").fetchone()
    for _ in range(min(free, PAGES_FREED_AT_ONCE)):
        # One at a time, since Python stops this pragma after its first page.
        connection.execute("PRAGMA incremental_vacuum(1)").close()
    return bool(free > max(PAGES_FREED_AT_ONCE, connection.execute("PRAGMA freelist_count").fetchone()[0]))


class Database:
    def __init__(self, path: Path, deferred_write_delay: float) -> None:
        self.path = path
        self._deferred_write_delay = deferred_write_delay
        self._thread: ThreadPoolExecutor
        self._connection: sqlite3.Connection
        self._watch: LossWatch
        self._deferred: list[Callable[[sqlite3.Connection], object]] = []
        self._flush: asyncio.Task[None] | None = None
        self._queue: list[_Job] = []
        self._drain: asyncio.Task[None] | None = None
        self._busy = False
        self._open = False
        self._log_holds_erased = False

    async def open(self) -> None:
        if not self._open:
            self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="database")
            try:
                self._connection = await asyncio.get_running_loop().run_in_executor(self._thread, self._connect)
            except BaseException:
                self._thread.shutdown(wait=False)
                raise
            self._open = True

    async def close(self) -> None:
        if self._open:
            if self._flush:
                self._flush.cancel()
            await self._write_deferred()
            if self._drain:
                await self._drain
            self._open = False
            with suppress(StoreError):
                await self._on_thread(self._watch.check)
            await self._on_thread(sqlite3.Connection.close)
            self._thread.shutdown()

    def _on_thread[T](self, work: Callable[[sqlite3.Connection], T]) -> asyncio.Future[T]:
        """One thread runs each function to its end, so transactions can never interleave."""
        return asyncio.get_running_loop().run_in_executor(self._thread, work, self._connection)

    async def run[**P, T](self, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """All of the work or, if it raises, none of it."""
        job = _Job(lambda connection: work(connection, *args, **kwargs))
        if self._busy:
            job.done = asyncio.get_running_loop().create_future()
            self._queue.append(job)
            await job.done
        else:
            self._busy = True
            try:
                await self._commit([job])
            finally:
                self._busy = bool(self._queue)
                self._drain = asyncio.create_task(self._commit_queue()) if self._queue else None
        if job.error:
            raise job.error
        return cast(T, job.result)

    async def _commit_queue(self) -> None:
        """Work that arrived during one commit shares the next, so a busy bot needs far fewer disk syncs."""
        try:
            while self._queue:
                jobs, self._queue = self._queue[:LARGEST_BATCH], self._queue[LARGEST_BATCH:]
                await self._commit(jobs)
                for job in jobs:
                    if job.done and not job.done.done():
                        job.done.set_result(None)
        finally:
            self._busy = False

    async def _commit(self, jobs: list[_Job], with_deferred: bool = True) -> None:
        deferred: list[Callable[[sqlite3.Connection], object]] = []
        if with_deferred:
            deferred, self._deferred = self._deferred, []
        for job in jobs:
            job.error = None
        try:
            await self._on_thread(partial(_transaction, self._watch, deferred, jobs))
        except Exception as error:
            self._deferred[:0] = deferred
            failed_to_store = isinstance(error, sqlite3.Error)
            if deferred and failed_to_store and getattr(error, "sqlite_errorcode", 0) != sqlite3.SQLITE_BUSY:
                # On a full disk the deferred writes fail, but reads must still work.
                return await self._commit(jobs, with_deferred=False)
            for job in jobs:
                job.error = explained(error) if isinstance(error, sqlite3.Error) else error
            if deferred and not failed_to_store and not isinstance(error, StoreError):
                self._flush_soon()

    async def empty_log(self) -> None:
        """Truncates the write-ahead log, which still holds erased text. If a backup blocks that, `maintain` retries."""
        self._log_holds_erased = True
        await self.run(lambda connection: None)
        await self._checkpoint()

    async def maintain(self) -> None:
        """Gives free pages back to the disk, and empties the log if it still holds erased text."""
        try:
            while await self.run(_free_pages):
                pass
        finally:
            await self._checkpoint()

    async def _checkpoint(self) -> None:
        """The file shrinks only when the log is written back to it."""
        erased, self._log_holds_erased = self._log_holds_erased, False
        pragma, busy = f"PRAGMA wal_checkpoint({'TRUNCATE' if erased else 'PASSIVE'})", True
        try:
            busy = await self._on_thread(lambda db: db.execute(pragma).fetchone()[0])
        except sqlite3.Error as error:
            log.warning("The write-ahead log could not be emptied, and will be later: %s", error)
        finally:
            self._log_holds_erased |= erased and bool(busy)

    def later[**P](self, work: Work[P, object], *args: P.args, **kwargs: P.kwargs) -> None:
        """Defers a write that is safe to lose. It shares the next transaction, to save a disk sync."""
        self._deferred.append(lambda connection: work(connection, *args, **kwargs))
        self._flush_soon()

    def _flush_soon(self) -> None:
        if not self._flush:
            self._flush = asyncio.create_task(self._wait_then_write())

    async def _wait_then_write(self) -> None:
        await asyncio.sleep(self._deferred_write_delay)
        self._flush = None
        await self._write_deferred()

    async def _write_deferred(self) -> None:
        try:
            if self._deferred:
                await self.run(lambda connection: None)
        except StoreError as error:
            log.warning("Delivery records are waiting to be saved: %s", error)

    def _connect(self) -> sqlite3.Connection:
        try:
            backups.require_not_lost(self.path)
            self.path.parent.mkdir(parents=True, exist_ok=True)
            connection = connect(self.path)
        except (OSError, sqlite3.Error) as error:
            raise explained(error) from error
        try:
            migrate(connection, self.path)
            for pragma in (
                "journal_mode = WAL",
                "synchronous = FULL",
                "foreign_keys = ON",
                "temp_store = MEMORY",
                "secure_delete = ON",
                f"journal_size_limit = {LOG_BYTES}",
            ):
                connection.execute(f"PRAGMA {pragma}")
            self._watch = LossWatch(self.path)
        except BaseException as error:
            connection.close()
            raise (explained(error) if isinstance(error, sqlite3.Error) else error) from None
        return connection


connect = partial(sqlite3.connect, isolation_level=None, timeout=BUSY_SECONDS)
