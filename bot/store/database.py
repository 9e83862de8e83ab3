"""The connection: one transaction at a time, each durable before it returns."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar, cast

import aiosqlite

from bot.store import backups
from bot.store.errors import StoreError, explained
from bot.store.loss import LossWatch
from bot.store.migrate import migrate

P = ParamSpec("P")
T = TypeVar("T")
Work = Callable[Concatenate[sqlite3.Connection, P], T]

BUSY_SECONDS = 1.5
LARGEST_BATCH = 64
log = logging.getLogger(__name__)


class _Connection(aiosqlite.Connection):
    async def call(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Runs a whole function on aiosqlite's thread, so that transactions can never interleave."""
        result: T = await self._execute(work, self._conn)  # type: ignore[no-untyped-call]
        return result


@dataclass(slots=True)
class _Job:
    work: Callable[[sqlite3.Connection], object]
    result: object = None
    error: Exception | None = None
    done: asyncio.Future[None] | None = None


def _transaction(
    watch: LossWatch,
    riders: list[Callable[[sqlite3.Connection], object]],
    jobs: list[_Job],
    connection: sqlite3.Connection,
) -> None:
    watch.check(connection)
    with connection:
        connection.execute("BEGIN")
        for rider in riders:
            rider(connection)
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


class Database:
    def __init__(self, path: Path, linger: float) -> None:
        self.path = path
        self._linger = linger
        self._connection: _Connection
        self._watch: LossWatch
        self._waiting: list[Callable[[sqlite3.Connection], object]] = []
        self._flush: asyncio.Task[None] | None = None
        self._queue: list[_Job] = []
        self._drain: asyncio.Task[None] | None = None
        self._busy = False
        self._open = False
        self._log_holds_erased = False

    async def open(self) -> None:
        if not self._open:
            # Connected apart, because aiosqlite's thread outlives the event loop after a failure to connect.
            connected = await asyncio.to_thread(self._connect)
            self._connection = _Connection(lambda: connected, iter_chunk_size=64)
            await self._connection
            self._open = True

    async def close(self) -> None:
        if self._open:
            if self._flush:
                self._flush.cancel()
            await self._write_waiting()
            if self._drain:
                await self._drain
            self._open = False
            with suppress(StoreError):
                await self._connection.call(self._watch.check)
            await self._connection.close()

    async def run(self, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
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

    async def _commit(self, jobs: list[_Job], with_riders: bool = True) -> None:
        riders: list[Callable[[sqlite3.Connection], object]] = []
        if with_riders:
            riders, self._waiting = self._waiting, []
        for job in jobs:
            job.error = None
        try:
            await self._connection.call(partial(_transaction, self._watch, riders, jobs))
        except Exception as error:
            self._waiting[:0] = riders
            failed_to_store = isinstance(error, sqlite3.Error)
            if riders and failed_to_store and getattr(error, "sqlite_errorcode", 0) != sqlite3.SQLITE_BUSY:
                # On a full disk the bookkeeping can't be written, but reading must go on.
                return await self._commit(jobs, with_riders=False)
            for job in jobs:
                job.error = explained(error) if isinstance(error, sqlite3.Error) else error
            if riders and not failed_to_store and not isinstance(error, StoreError):
                self._flush_soon()

    async def empty_log(self) -> None:
        """Deleted text stays in the write-ahead log until this. If a backup holds it up, maintain tries again."""
        self._log_holds_erased = True
        await self.maintain()

    async def maintain(self) -> None:
        """Checks that the file is still there, and empties the log if that is owed."""
        await self.run(lambda connection: None)
        if self._log_holds_erased:
            try:
                busy = await self._connection.call(
                    lambda db: db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
                )
            except sqlite3.Error as error:
                log.warning("The write-ahead log could not be emptied, and will be later: %s", error)
            else:
                self._log_holds_erased = bool(busy)

    def later(self, work: Work[P, object], *args: P.args, **kwargs: P.kwargs) -> None:
        """Bookkeeping that is safe to lose. It rides with the next transaction, to save a disk sync."""
        self._waiting.append(lambda connection: work(connection, *args, **kwargs))
        self._flush_soon()

    def _flush_soon(self) -> None:
        if not self._flush:
            self._flush = asyncio.create_task(self._linger_then_write())

    async def _linger_then_write(self) -> None:
        await asyncio.sleep(self._linger)
        self._flush = None
        await self._write_waiting()

    async def _write_waiting(self) -> None:
        try:
            if self._waiting:
                await self.run(lambda connection: None)
        except StoreError as error:
            log.warning("Delivery records are waiting to be saved: %s", error)

    def _connect(self) -> sqlite3.Connection:
        try:
            backups.require_not_lost(self.path)
            self.path.parent.mkdir(parents=True, exist_ok=True)
            connection = connect(self.path, check_same_thread=False)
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
            ):
                connection.execute(f"PRAGMA {pragma}")
            self._watch = LossWatch(self.path)
        except BaseException as error:
            connection.close()
            raise (explained(error) if isinstance(error, sqlite3.Error) else error) from None
        return connection


connect = partial(sqlite3.connect, isolation_level=None, timeout=BUSY_SECONDS)
