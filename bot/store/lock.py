"""One process for each database, since the bot keeps what it has read in memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bot.store.errors import StoreError, explained


class InUse(StoreError):
    pass


def lock_of(database: Path) -> Path:
    return Path(f"{database.resolve()}.lock")


@contextmanager
def exclusive(database: Path) -> Iterator[None]:
    """The operating system lets go of the lock when its holder dies, however it dies."""
    lock = FileLock(lock_of(database))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise InUse(f"Another Boonbane is already running on {database}. Stop it first.") from None
    except OSError as error:
        raise explained(error) from error
    try:
        yield
    finally:
        lock.release()
