"""Copies of the database: taking, rotating, checking and restoring them."""

import re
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
_OWN_NAME = re.compile(r"([a-z0-9-]+)-([0-9]{8}-[0-9]{6}-[0-9]{6})\.db")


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


def own(database: Path, kind: str = "") -> list[Path]:
    """The backups that the bot named, oldest first. A host's own files in the folder are not among them."""
    named = {path: _OWN_NAME.fullmatch(path.name) for path in folder_of(database).glob("*.db")}
    times = {path: name[2] for path, name in named.items() if name and kind in ("", name[1])}
    return sorted(times, key=times.__getitem__)


def dailies(database: Path) -> list[Path]:
    return own(database, DAILY)


def require_not_lost(database: Path) -> None:
    """A database that is missing or empty beside its backups has been lost, and is not a first run."""
    if not (kept := own(database)):
        return
    # Not opened if it has no bytes, since SQLite would then delete its write-ahead log.
    if database.exists() and database.stat().st_size:
        with _reading(database) as connection:
            if connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                return
    raise StoreError(
        f"{database} is missing or empty, although it has backups. Bring back the latest with: boonbane restore"
        f" {kept[-1]}\nTo start afresh instead, move {folder_of(database)} away."
    )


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
    if not database.is_file() or not database.stat().st_size:
        raise StoreError(f"There is no database at {database}.")
    if destination.resolve() in (Path(f"{database.resolve()}{suffix}") for suffix in ("-wal", "-shm", "-journal")):
        raise StoreError(f"SQLite needs the name {destination} for itself. Choose another.")
    if destination.exists():
        raise StoreError(f"{destination} already exists, and has been left as it is.")
    with _reading(database) as connection:
        return copy(connection, destination)


def copy(connection: sqlite3.Connection, destination: Path) -> Path:
    unfinished = destination.with_name(f"{destination.name}.boonbane.part")
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        unfinished.unlink(missing_ok=True)
        connection.execute("VACUUM INTO ?", (str(unfinished),))
        inspect(unfinished)
        return unfinished.replace(destination)
    except (sqlite3.Error, OSError) as error:
        raise explained(error) from error
    finally:
        unfinished.unlink(missing_ok=True)


def take_daily(database: Path, keep: int) -> Path:
    """Older copies go only once the new one is known to be sound."""
    taken = take(database, new_path(database, DAILY))
    # The new one is kept by name: after a wrong clock, older ones may be dated later.
    others = [path for path in dailies(database) if path != taken]
    for old in others[: max(0, len(others) - keep + 1)]:
        old.unlink()
    return taken


def restore(backup: Path, database: Path) -> Path | None:
    """Needs the database's lock. Returns where the data that it replaced is kept."""
    kept = new_path(database, "before-restore") if database.exists() else None
    database = database.resolve()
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
    # Copied as files, since what is being replaced may be too damaged to read.
    for suffix in ("", "-wal", "-shm"):
        if kept and (part := Path(f"{database}{suffix}")).exists():
            kept.parent.mkdir(exist_ok=True)
            shutil.copy2(part, f"{kept}{suffix}")
    for suffix in ("-wal", "-shm"):
        Path(f"{database}{suffix}").unlink(missing_ok=True)
    staged.replace(database)
    return kept
