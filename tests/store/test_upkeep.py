import asyncio
import logging
import os
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from bot.cli import main
from bot.host import maintenance
from bot.host.run import RedactingFormatter
from bot.store import backups, documents, migrate
from bot.store.database import Database
from bot.store.errors import StoreError

FORMATS = Path(__file__).parent / "formats"


async def opened(path):
    database = Database(path, 0)
    await database.open()
    return database


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(FORMATS / "1.sqlite", tmp_path / "boonbane.db"))


def test_the_released_format_has_its_sample_and_one_migration():
    assert len(migrate.migrations()) == 2
    assert sorted(int(sample.stem) for sample in FORMATS.glob("*.sqlite")) == [1]


async def test_a_migration_takes_a_backup_first_and_a_failed_one_changes_nothing(path, monkeypatch):
    scripts = migrate.migrations()
    monkeypatch.setattr(migrate, "migrations", lambda: [*scripts, "DELETE FROM steps; SELECT * FROM missing;"])
    with pytest.raises(StoreError):
        await opened(path)
    monkeypatch.setattr(migrate, "migrations", lambda: [*scripts, "CREATE TABLE later AS SELECT * FROM steps;"])
    database = await opened(path)
    assert await database.run(lambda db: db.execute("SELECT count(*) FROM later").fetchone()[0]) > 0
    await database.close()
    assert backups.inspect(path) == len(scripts) + 1
    assert {backups.inspect(copy) for copy in backups.folder_of(path).glob("before-format-*")} == {1, len(scripts)}


@pytest.mark.parametrize(
    ("pragma", "words"), [("user_version = 999", "newer"), ("application_id = 1", "another program")]
)
async def test_a_database_that_is_newer_or_not_ours_is_refused_untouched(path, pragma, words):
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA {pragma}")
    before = path.read_bytes()
    with pytest.raises(StoreError, match=words):
        await opened(path)
    assert path.read_bytes() == before


async def test_work_that_shares_a_commit_succeeds_or_fails_alone(tmp_path):
    database = await opened(tmp_path / "x.db")

    def work(db, number):
        documents.save_setting(db, str(number), "x")
        if number % 3 == 1:
            raise ValueError(number)

    results = await asyncio.gather(*(database.run(work, number) for number in range(100)), return_exceptions=True)
    saved = await database.run(lambda db: {int(name) for (name,) in db.execute("SELECT name FROM settings")})
    await database.close()
    assert (
        saved == {number for number in range(100) if number % 3 != 1} == {n for n, r in enumerate(results) if r is None}
    )


def test_daily_backups_rotate_but_a_damaged_database_pushes_out_none(path):
    manual = backups.take(path, backups.new_path(path, "manual"))
    taken = [backups.take_daily(path, keep=3) for _ in range(5)]
    path.write_bytes(path.read_bytes()[:9000])
    with pytest.raises(StoreError, match="damaged"):
        backups.take_daily(path, keep=3)
    assert sorted(backups.folder_of(path).iterdir()) == [*taken[-3:], manual]


async def test_a_hosts_own_files_are_neither_rotated_nor_taken_for_the_latest_backup(path, monkeypatch):
    real = [backups.take_daily(path, keep=3) for _ in range(2)]
    theirs = [backups.folder_of(path) / name for name in ("daily-keep.db", "daily-1.db", f"{real[0].stem}-copy.db")]
    for file in theirs:
        file.write_bytes(b"mine")
        os.utime(file, (0, 0))
    waits = []

    async def sleep(seconds):
        waits.append(round(seconds / 3600))
        if len(waits) == 3:
            raise TimeoutError

    monkeypatch.setattr(maintenance.asyncio, "sleep", sleep)
    with pytest.raises(TimeoutError):
        await maintenance.back_up_daily(path, keep=3)
    assert waits == [24, 24, 24]
    assert all(file.exists() for file in [*theirs, real[1]]) and len(backups.dailies(path)) == 3


def test_a_backup_dated_in_the_future_never_pushes_out_the_new_one(path):
    backups.take(path, backups.folder_of(path) / "daily-29990101-000000-000000.db")
    assert [backups.take_daily(path, keep=1)] == backups.dailies(path)


def drop_tables(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as db:
        db.execute("VACUUM")


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_bytes(b""), drop_tables])
async def test_a_database_lost_before_the_start_is_not_taken_for_a_first_run(path, lose):
    latest = backups.take_daily(path, keep=3)
    lose(path)
    with pytest.raises(StoreError, match=f"boonbane restore {re.escape(str(latest))}"):
        await opened(path)
    maintenance.restore(latest, path)
    await (await opened(path)).close()


@pytest.mark.logs_errors
@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_bytes(b"")], ids=["deleted", "emptied"])
async def test_a_database_lost_while_running_takes_no_more_steps(path, lose, caplog):
    database = await opened(path)
    await database.run(documents.save_setting, "latest", "word")
    lose(path)
    for _ in range(2):
        with pytest.raises(StoreError, match="deleted or emptied"):
            await database.run(documents.save_setting, "later", "word")
    await database.close()
    assert caplog.text.count("boonbane restore") == 1
    if lose is Path.unlink:
        (rescued,) = backups.own(path, "rescued")
        with closing(sqlite3.connect(rescued)) as db:
            assert (documents.setting(db, "latest"), documents.setting(db, "later")) == ("word", "")


def test_restore_checks_the_backup_and_keeps_what_it_replaces(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return CliRunner().invoke(main, arguments, env={"BOONBANE_DATABASE": str(path), "DISCORD_TOKEN": None})

    assert run("backup", "good.db").exit_code == 0 and "already exists" in run("backup", "good.db").output
    path.write_bytes(b"damaged" * 1000)
    Path("bad.db").write_bytes(b"")
    assert "not a Boonbane database" in run("restore", "bad.db").output
    assert run("doctor").output.count("PROBLEM") == 2
    assert run("restore", "good.db").exit_code == 0 and backups.inspect(path) == 1
    (kept,) = backups.folder_of(path).iterdir()
    assert kept.read_bytes() == b"damaged" * 1000


def test_a_restore_goes_through_a_link_and_names_a_file_that_is_no_backup(path, tmp_path):
    (link := tmp_path / "link.db").symlink_to(path)
    backup = backups.take(link, tmp_path / "copy.db")
    path.write_bytes(b"damaged" * 1000)
    with pytest.raises(StoreError, match=r"boonbane\.db is no usable backup"):
        maintenance.restore(path, link)
    maintenance.restore(backup, link)
    assert link.is_symlink() and backups.inspect(path) == 1


def test_the_log_hides_tokens_even_in_a_traceback():
    error = OSError(f"abc.def-secret at /webhooks/123/{'x' * 200}/messages")
    record = logging.LogRecord(
        "x", logging.ERROR, "", 0, "sent %s", args=("abc.def-secret",), exc_info=(OSError, error, None)
    )
    assert RedactingFormatter("abc.def-secret").format(record).count("[token]") == 3
