"""Restoring, and what root or a killed backup leaves behind."""

import errno
import os
import shutil
import sqlite3
import time
from contextlib import closing

import pytest
from click.testing import CliRunner

from bot.cli import main
from bot.host import maintenance
from bot.store import backups, unfinished
from bot.store.errors import Unusable, explained
from bot.store.store import Store
from tests.store.upgraded import copy_database

DAY = 86400
SERVICE = (61234, 61235)


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return copy_database(tmp_path / "data")


def run(path, *arguments):
    return CliRunner().invoke(main, arguments, env={"BOONBANE_DATABASE": str(path), "DISCORD_TOKEN": None})


async def upgrade(path):
    store = Store(path, 0)
    await store.open()
    await store.close()


@pytest.mark.parametrize("format", [1, 2])
async def test_after_a_restore_only_fights_of_the_last_week_are_taken_up(path, tmp_path, format):
    if format == 2:
        await upgrade(path)
    with closing(sqlite3.connect(path)) as db, db:
        live, abandoned, ended = [id for (id,) in db.execute("SELECT id FROM encounters WHERE NOT ended")][:3]
        db.execute("UPDATE encounters SET due_at = 5, unshown = 9, ended = ended OR id = ?", (ended,))
        db.execute("UPDATE steps SET message_id = NULL, at = ?", (time.time() - 8 * DAY,))
        db.execute("UPDATE steps SET at = at + ? WHERE id IN (SELECT max(id) FROM steps WHERE encounter_id IN (?, ?)"
                   " GROUP BY encounter_id)", (2 * DAY, live, ended))  # fmt: skip
        if format == 2:
            db.execute("UPDATE steps SET stale = 1")
            db.execute("INSERT INTO replies SELECT id, 'token' FROM steps")
            db.execute("REPLACE INTO calls SELECT id, guild_id, channel_id, encounter_id, 0, 5, '[1]' FROM steps")
    maintenance.restore(backups.take(path, tmp_path / "copy.db"), path)
    await upgrade(path)
    with closing(sqlite3.connect(path)) as db:
        waiting = db.execute("SELECT id, due_at, unshown FROM encounters WHERE due_at OR unshown").fetchall()
        assert waiting == [(live, 5, -1)] and abandoned
        assert not db.execute("SELECT id FROM steps WHERE message_id IS NULL UNION SELECT 1 FROM replies").fetchall()
        for where in ("calls WHERE remind_at", "steps WHERE stale"):
            assert set(db.execute(f"SELECT encounter_id FROM {where}")) == ({(live,)} if format == 2 else set())


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="needs root")
@pytest.mark.parametrize("lost", [False, True])
def test_root_leaves_every_file_to_the_owner_of_the_database_or_its_folder(path, tmp_path, lost):
    shutil.copy(path, "copy.db")
    os.chown(path.parent if lost else path, *SERVICE)
    if lost:
        path.unlink()
    # As with systemd's DynamicUser, the folder is reached through a link.
    (tmp_path / "link").symlink_to(path.parent)
    forget = ["forget", "--yes", "--user", str(10**17)]
    for arguments in (["restore", "copy.db"], ["backup"], forget, ["doctor"], ["backup", "mine.db"]):
        result = run(tmp_path / "link" / path.name, *arguments)
        assert result.exit_code == 0 or "is sound" in result.output, result.output
        assert {(file.stat().st_uid, file.stat().st_gid) for file in path.parent.rglob("*")} == {SERVICE}
    (backups.folder_of(path) / "elsewhere").symlink_to(tmp_path / "mine.db")
    run(path, "backup")
    assert (tmp_path / "mine.db").stat().st_uid == 0


def test_what_a_killed_backup_left_is_removed_but_not_what_is_being_written(path):
    folder = backups.folder_of(path)
    with unfinished.writing(folder / "slow.db") as written:
        written.write_text("half")
        dead = [
            *(folder / f"a.db.boonbane.part{suffix}" for suffix in ("", "-journal", ".lock")),
            folder / "daily-20260101-000000-000000.db.part",
            *(path.with_name(f"boonbane.db.restoring{suffix}") for suffix in ("", "-journal", ".boonbane.part")),
        ]
        for file in (*dead, folder / "mine.db.part"):
            file.write_text("half")
        backups.take_daily(path, keep=1)
        assert not dead[0].exists() and dead[-3].exists()
        backups.remove_unfinished(path)
        assert not any(file.exists() for file in dead)
    assert {file.name for file in folder.iterdir()} == {"slow.db", "mine.db.part", backups.dailies(path)[0].name}


def sqlite_error(name):
    error = sqlite3.OperationalError(name)
    error.sqlite_errorcode = getattr(sqlite3, f"SQLITE_{name}")
    return error


def test_only_trouble_that_no_restart_cures_is_lasting():
    passing = "BUSY BUSY_RECOVERY LOCKED FULL IOERR_WRITE NOMEM CANTOPEN PROTOCOL READONLY_RECOVERY"
    lasting = [*map(sqlite_error, ["CORRUPT", "CORRUPT_INDEX", "NOTADB", "READONLY"]), OSError(errno.EACCES, "")]
    others = [OSError(code, "") for code in (errno.ENOSPC, errno.EIO, errno.EMFILE, errno.EROFS)]
    errors = [*map(sqlite_error, passing.split()), *others, *lasting]
    assert [error for error in errors if isinstance(explained(error), Unusable)] == lasting
