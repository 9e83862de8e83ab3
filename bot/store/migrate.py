"""Bringing a database up to this release's format."""

import sqlite3
from importlib.resources import files
from pathlib import Path

from bot.store import backups, format_1
from bot.store.errors import Unusable

_INCREMENTAL = 2
_AFTER_SCRIPT = {2: format_1.convert_json}


def migrations() -> list[str]:
    scripts = sorted((files("bot.store") / "migrations").iterdir(), key=lambda script: script.name)
    return [script.read_text("utf-8") for script in scripts if script.name.endswith(".sql")]


def require_known(version: int, path: Path) -> None:
    if version > len(migrations()):
        raise Unusable(f"{path} was written by a newer Boonbane, and has been left untouched. Upgrade the bot.")


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    scripts = migrations()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    require_known(version, path)
    ours = connection.execute("PRAGMA application_id").fetchone()[0] == backups.APPLICATION_ID
    if not ours and connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise Unusable(f"{path} is another program's database, and has been left untouched.")
    if 0 < version < len(scripts):
        backups.take(path, backups.new_path(path, f"before-format-{len(scripts)}"))
    # The vacuum below leaves nothing of what a migration deletes, so that need not be overwritten first.
    connection.execute("PRAGMA secure_delete = OFF")
    for number, script in enumerate(scripts[version:], version + 1):
        marks = f"PRAGMA application_id = {backups.APPLICATION_ID}; PRAGMA user_version = {number};"
        connection.executescript(f"BEGIN;\n{script}\n{marks}")
        if convert := _AFTER_SCRIPT.get(number):
            convert(connection)
        connection.execute("COMMIT")
    # Asked at every start, since a stop may come between the commit and this.
    if version < len(scripts) or connection.execute("PRAGMA auto_vacuum").fetchone()[0] != _INCREMENTAL:
        # Each of these can leave a write-ahead log as large as the data.
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        # Without this, the vacuum itself leaves copies of rows in the pages that it splits.
        connection.execute("PRAGMA secure_delete = ON")
        connection.executescript(f"PRAGMA auto_vacuum = {_INCREMENTAL}; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
