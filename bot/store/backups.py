"""Copies of the database: taking, rotating, checking and restoring them."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from bot.store.errors import StoreError, explained

APPLICATION_ID = int.from_bytes(b"Boon")
DAILY = "daily"
_STEPS_A_SECOND = 100


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
            yield connection
    except (sqlite3.Error, OSError) as error:
        raise explained(error) from error


def folder_of(database: Path) -> Path:
    return database.with_name(f"{database.stem}-backups")


def new_path(database: Path, kind: str) -> Path:
    return folder_of(database) / f"{kind}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db"


def dailies(database: Path) -> list[Path]:
    """Oldest first."""
    return sorted(folder_of(database).glob(f"{DAILY}-*.db"))


def inspect(path: Path) -> int:
    """The format version of a sound Boonbane database."""
    if not path.is_file():
        raise StoreError(f"There is no database at {path}.")
    with _reading(path) as connection:
        if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise StoreError(f"{path} is not a Boonbane database.")
        if (verdict := connection.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise StoreError(f"{path} is damaged: {verdict}")
        return int(connection.execute("PRAGMA user_version").fetchone()[0])


def take(database: Path, destination: Path) -> Path:
    """One consistent moment, even while the bot writes. The file appears only once it is whole and sound."""
    if not database.is_file():
        raise StoreError(f"There is no database at {database}.")
    if destination.exists():
        raise StoreError(f"{destination} already exists, and has been left as it is.")
    unfinished = destination.with_name(f"{destination.name}.part")
    try:
        with _reading(database) as connection:
            destination.parent.mkdir(parents=True, exist_ok=True)
            unfinished.unlink(missing_ok=True)
            connection.execute("VACUUM INTO ?", (str(unfinished),))
        inspect(unfinished)
        return unfinished.replace(destination)
    finally:
        unfinished.unlink(missing_ok=True)


def take_daily(database: Path, keep: int) -> Path:
    """Older copies go only once the new one is known to be sound."""
    taken = take(database, new_path(database, DAILY))
    for old in dailies(database)[:-keep]:
        old.unlink()
    return taken


def restore(backup: Path, database: Path) -> Path | None:
    """Needs the database's lock. Returns where the data that it replaced is kept."""
    # Beside the database, since a file can be moved into place only from the same disk.
    staged = database.with_name(f"{database.name}.restoring")
    staged.unlink(missing_ok=True)
    take(backup, staged)
    with closing(sqlite3.connect(staged)) as connection, connection:
        # Ids issued after the backup are on buttons that are still in Discord, so new ones start from the clock.
        connection.execute("DELETE FROM sqlite_sequence")
        connection.execute(
            "INSERT INTO sqlite_sequence SELECT 'steps', max(coalesce(max(id), 0), ?) FROM steps",
            (int(datetime.now(UTC).timestamp() * _STEPS_A_SECOND),),
        )
        connection.execute("UPDATE encounters SET unshown = 1 WHERE NOT ended")
    kept = new_path(database, "before-restore") if database.exists() else None
    # Copied as files, since what is being replaced may be too damaged to read.
    for suffix in ("", "-wal", "-shm"):
        if kept and (part := Path(f"{database}{suffix}")).exists():
            kept.parent.mkdir(exist_ok=True)
            shutil.copy2(part, f"{kept}{suffix}")
    for suffix in ("-wal", "-shm"):
        Path(f"{database}{suffix}").unlink(missing_ok=True)
    staged.replace(database)
    return kept
