"""Copies of the database: taking, rotating, checking and restoring them."""

import re
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from bot.store import ownership, restored, unfinished
from bot.store.errors import StoreError, Unusable, explained
from bot.store.lock import lock_of

APPLICATION_ID = int.from_bytes(b"Boon")
DAILY = "daily"
_OWN_NAME = re.compile(r"([a-z0-9-]+)-([0-9]{8}-[0-9]{6}-[0-9]{6})\.db")


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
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
        with reading(database) as connection:
            if connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                return
    raise Unusable(
        f"{database} is missing or empty, although it has backups. Bring back the latest with: boonbane restore"
        f" {kept[-1]}\nTo start afresh instead, move {folder_of(database)} away."
    )


def inspect(path: Path) -> int:
    """The format version of a sound Boonbane database."""
    if not path.is_file():
        raise StoreError(f"There is no database at {path}.")
    with reading(path) as connection:
        if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise Unusable(f"{path} is not a Boonbane database.")
        if (verdict := connection.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise Unusable(f"{path} is damaged: {verdict}")
        return int(connection.execute("PRAGMA user_version").fetchone()[0])


def require_database(database: Path) -> None:
    if not database.is_file() or not database.stat().st_size:
        raise StoreError(f"There is no database at {database}. BOONBANE_DATABASE names another.")


def take(database: Path, destination: Path) -> Path:
    """One consistent moment, even while the bot writes. The file appears only once it is whole and sound."""
    require_database(database)
    if destination.resolve() in unfinished.with_companions(database.resolve())[1:]:
        raise StoreError(f"SQLite needs the name {destination} for itself. Choose another.")
    if destination.exists():
        raise StoreError(f"{destination} already exists, and has been left as it is.")
    with reading(database) as connection:
        return copy(connection, destination)


def copy(connection: sqlite3.Connection, destination: Path) -> Path:
    try:
        with unfinished.writing(destination) as part:
            connection.execute("VACUUM INTO ?", (str(part),))
            inspect(part)
    except (sqlite3.Error, OSError) as error:
        raise explained(error) from error
    return destination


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
    files, staged = unfinished.with_companions(database.resolve()), _staged(database)
    if backup.resolve() == staged or backup.name.endswith(unfinished.PART):
        raise StoreError(f"{backup} is named like an unfinished copy, which a restore clears away. Rename it first.")
    remove_unfinished(database)
    try:
        take(backup, staged)
        with closing(sqlite3.connect(staged)) as connection, connection:
            restored.prepare(connection, time.time())
        ownership.hand_over([staged], ownership.other_owner(database))
        # Copied as files, since what is being replaced may be too damaged to read.
        for file, destination in zip(files, unfinished.with_companions(kept) if kept else (), strict=False):
            if file.exists():
                with unfinished.writing(destination) as part:
                    shutil.copy2(file, part)
        for file in files[1:]:
            file.unlink(missing_ok=True)
        staged.replace(files[0])
    except sqlite3.Error as error:
        raise explained(error) from error
    finally:
        unfinished.remove(staged)
    return kept


def _staged(database: Path) -> Path:
    """Beside the database, since a file can be moved into place only from the same disk."""
    return Path(f"{database.resolve()}.restoring")


def remove_unfinished(database: Path) -> None:
    """What a killed backup or restore left. Needs the database's lock, which shows that no restore is under way."""
    unfinished.remove(_staged(database))
    for folder in (database.resolve().parent, folder_of(database)):
        unfinished.sweep(folder)
    # As 0.1.0 named them.
    for part in folder_of(database).glob("*.db.part"):
        if _OWN_NAME.fullmatch(part.stem):
            with suppress(OSError):
                unfinished.remove(part)


@contextmanager
def keeping_owner(database: Path) -> Iterator[None]:
    """Whatever root makes meanwhile of the database, its lock and its backups goes to the account that owns them."""
    owner = ownership.other_owner(database)
    try:
        yield
    finally:
        if owner:
            folder = folder_of(database)
            # A linked folder may hold anything, so there only the bot's own backups change hands.
            kept = own(database) if folder.is_symlink() else folder.glob("*")
            files = unfinished.with_companions(database.resolve())
            ownership.hand_over([*files, lock_of(database), folder, *kept], owner)
