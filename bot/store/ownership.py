"""Keeping the files usable by the service's account when root works on them."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

Owner = tuple[int, int]


def other_owner(database: Path) -> Owner | None:
    """If root is running this: the user and group of the database, or else of its folder, unless that is root too."""
    if not hasattr(os, "geteuid") or os.geteuid():
        return None
    for path in (database, database.resolve().parent):
        if path.exists():
            found = path.stat()
            return (found.st_uid, found.st_gid) if found.st_uid else None
    return None


def hand_over(paths: Iterable[Path], owner: Owner | None) -> None:
    """Those that are root's. No link is followed, since the account could point one at any file."""
    for path in paths:
        with suppress(FileNotFoundError):
            if owner and not path.lstat().st_uid:
                os.chown(path, *owner, follow_symlinks=False)
