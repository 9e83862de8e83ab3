"""Files that appear only once they are whole, and what is left of them when their writer is killed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

PART = ".boonbane.part"
_SQLITE_SUFFIXES = ("-wal", "-shm", "-journal")


def with_companions(database: Path) -> list[Path]:
    """The file, and those that SQLite may keep beside it."""
    return [database, *(Path(f"{database}{suffix}") for suffix in _SQLITE_SUFFIXES)]


def remove(database: Path) -> None:
    for file in with_companions(database):
        file.unlink(missing_ok=True)


@contextmanager
def writing(destination: Path) -> Iterator[Path]:
    """Gives the path to write to, which becomes the destination if nothing is raised."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    sweep(destination.parent)
    with _claimed(Path(f"{destination}{PART}")) as part:
        yield part
        part.replace(destination)


def sweep(folder: Path) -> None:
    """Removes the parts that nobody is writing."""
    for part in list(folder.glob(f"*{PART}")):
        with suppress(OSError), _claimed(part):
            pass


@contextmanager
def _claimed(part: Path) -> Iterator[Path]:
    """A part exists only while its lock is held, unless its writer has died. Raises an OSError if it is held."""
    lock = Path(f"{part}.lock")
    # Open to all, so that the service's account can tell that a backup by root is dead.
    held = FileLock(lock, mode=0o666).acquire(timeout=0)
    try:
        with held:
            try:
                yield part
            finally:
                remove(part)
    finally:
        with suppress(OSError):
            lock.unlink()
