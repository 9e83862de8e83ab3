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


class StoreError(Exception):
    pass


def explained(error: sqlite3.Error | OSError) -> StoreError:
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return StoreError(_ADVICE.get(primary_code, f"The bot can't use its database: {error}."))
