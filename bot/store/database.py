"""The connection: one transaction at a time, each durable before it returns."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import aiosqlite

from bot.store.errors import StoreError, explained
from bot.store.migrate import migrate

P = ParamSpec("P")
T = TypeVar("T")
Work = Callable[Concatenate[sqlite3.Connection, P], T]

BUSY_SECONDS = 1.5
log = logging.getLogger(__name__)


class _Connection(aiosqlite.Connection):
    async def call(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Runs a whole function on aiosqlite's thread, so that transactions can never interleave."""
        result: T = await self._execute(work, self._conn)  # type: ignore[no-untyped-call]
        return result


class Database:
    def __init__(self, path: Path, linger: float) -> None:
        self.path = path
        self._linger = linger
        self._connection = _Connection(self._connect, iter_chunk_size=64)
        self._waiting: list[Callable[[sqlite3.Connection], object]] = []
        self._flush: asyncio.Task[None] | None = None
        self._open = False

    async def open(self) -> None:
        if not self._open:
            await self._connection
            self._open = True

    async def close(self) -> None:
        if self._open:
            if self._flush:
                self._flush.cancel()
            await self._write_waiting()
            self._open = False
            await self._connection.close()

    async def run(self, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """One transaction, which any exception rolls back."""
        riders, self._waiting = self._waiting, []

        def transaction(connection: sqlite3.Connection) -> T:
            with connection:
                connection.execute("BEGIN")
                for rider in riders:
                    rider(connection)
                return work(connection, *args, **kwargs)

        try:
            return await self._connection.call(transaction)
        except Exception as error:
            self._waiting[:0] = riders
            if isinstance(error, sqlite3.Error):
                raise explained(error) from error
            if riders:
                self._flush_soon()
            raise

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
            self.path.parent.mkdir(parents=True, exist_ok=True)
            connection = connect(self.path)
        except (OSError, sqlite3.Error) as error:
            raise explained(error) from error
        try:
            migrate(connection, self.path)
            for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
                connection.execute(f"PRAGMA {pragma}")
        except BaseException as error:
            connection.close()
            raise (explained(error) if isinstance(error, sqlite3.Error) else error) from None
        return connection


connect = partial(sqlite3.connect, isolation_level=None, timeout=BUSY_SECONDS)
