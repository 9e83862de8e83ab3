"""Storage failures, in words that tell a host what to do."""

import sqlite3

_DAMAGED = "The bot's database is damaged. Its host can bring back a backup with “boonbane restore”."
_ADVICE = {
    sqlite3.SQLITE_FULL: "The bot's disk is full. Its host needs to free some space.",
    sqlite3.SQLITE_BUSY: "Another program has locked the bot's database. Try again in a moment.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_READONLY: "The bot may not write to its database. Its host needs to check the file's permissions.",
    sqlite3.SQLITE_IOERR: "The bot can't write to its disk, which may be full or failing. Its host needs to check.",
}
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
# SQLite's other read-only codes tell of a recovery or a lock, which pass.
_FORBIDDEN = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_READONLY_DIRECTORY, sqlite3.SQLITE_PERM)
_WRONG_PATH = (PermissionError, NotADirectoryError, IsADirectoryError, FileExistsError)


class StoreError(Exception):
    """It may pass by itself, as a lock or a full disk does."""


class Unusable(StoreError):
    """It lasts until the host mends the file, its permissions or the setting that names it."""


def explained(error: sqlite3.Error | OSError) -> StoreError:
    code = getattr(error, "sqlite_errorcode", 0)
    primary_code = code & 0xFF
    lasting = primary_code in _DAMAGE or code in _FORBIDDEN or isinstance(error, _WRONG_PATH)
    kind = Unusable if lasting else StoreError
    return kind(_ADVICE.get(primary_code, f"The bot can't use its database: {error}."))
