"""Upgrades copies of a database, killing all but the first part-way: python -m tests.process.killed_migrations FILE

SQLite's trace of statements picks each moment, so nothing depends on timing or on how the migration is written.
"""

import asyncio
import os
import re
import shutil
import signal
import sqlite3
import sys
from pathlib import Path

EVEN_KILLS = 6
statements = []
kill_at = None
_connect = sqlite3.connect


def _trace(statement):
    if len(statements) == kill_at:
        os.kill(os.getpid(), signal.SIGKILL)
    statements.append(statement)


def _traced_connect(*arguments, **options):
    connection = _connect(*arguments, **options)
    # As in a large database, uncommitted pages reach the disk.
    connection.execute("PRAGMA cache_size = 2")
    connection.set_trace_callback(_trace)
    return connection


async def upgrade(path):
    # Imported late, since the store may keep the sqlite3.connect that it first sees.
    from bot.playground.server import new_bot

    store = new_bot(path, None).store
    await store.open()
    await store.close()


def _copy(original, name):
    (folder := original.parent / name).mkdir()
    return Path(shutil.copy(original, folder))


def _moments():
    """Around the backup, evenly through the changes, and on both sides of each commit."""

    def where(pattern):
        return [index for index, statement in enumerate(statements) if re.match(pattern, statement.strip(), re.I)]

    changes = where("INSERT|UPDATE|DELETE|REPLACE|ALTER|DROP")
    spread = [changes[part * (len(changes) - 1) // (EVEN_KILLS - 1)] for part in range(EVEN_KILLS)]
    edges = [index + after for index in where("VACUUM|COMMIT|END")[:4] for after in (0, 1)]
    return sorted({*spread, *edges} - {len(statements)})


def main(original):
    global kill_at
    sqlite3.connect = _traced_connect
    asyncio.run(upgrade(_copy(original, "whole")))
    moments = _moments()
    statements.clear()
    for moment in moments:
        path = _copy(original, f"killed-{moment:06}")
        if not (child := os.fork()):
            kill_at = moment
            asyncio.run(upgrade(path))
            os._exit(0)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL


if __name__ == "__main__":
    main(Path(sys.argv[1]))
