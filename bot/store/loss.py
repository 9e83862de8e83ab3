"""Noticing that the database file has gone from under the running bot."""

import logging
import os
import sqlite3
from contextlib import suppress
from pathlib import Path

from bot.store import backups
from bot.store.errors import StoreError

log = logging.getLogger(__name__)


class LossWatch:
    """SQLite goes on writing to a deleted file without complaint, and all of it vanishes when the bot stops."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._opened = path.stat()
        self._lost = False

    def check(self, connection: sqlite3.Connection) -> None:
        if not self._lost and not self._is_there():
            self._lost = True
            self._rescue(connection)
        if self._lost:
            raise StoreError("The bot's database has been deleted or emptied. Its host needs to restore a backup.")

    def _is_there(self) -> bool:
        try:
            found = self._path.stat()
        except FileNotFoundError:
            return False
        return bool(found.st_size) and os.path.samestat(found, self._opened)

    def _rescue(self, connection: sqlite3.Connection) -> None:
        """The open connection can still read a deleted file, up to its last step."""
        with suppress(StoreError):
            backups.copy(connection, backups.new_path(self._path, "rescued"))
        log.error(
            "%s has been deleted, replaced or emptied, so the bot takes no more steps. Stop it, then run: "
            "boonbane restore %s",
            self._path,
            next(reversed(backups.own(self._path)), "FILE"),
        )
