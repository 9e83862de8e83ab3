"""The migration from format 1 is backed up first, and is all or nothing."""

import asyncio
import os
import sqlite3
import sys
from contextlib import closing

import pytest

from benchmarks.process import ROOT
from tests.process.killed_migrations import EVEN_KILLS, upgrade
from tests.store.upgraded import copy_database


@pytest.fixture
def original(tmp_path):
    path = copy_database(tmp_path)
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA journal_mode = WAL")
    return path


def contents(path):
    """The format's number, and every table, index and row."""
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        return db.execute("PRAGMA user_version").fetchone()[0], sorted(db.iterdump())


def backups(path):
    return sorted(path.parent.glob("boonbane-backups/before-format-*.db"))


async def test_the_upgrade_keeps_one_whole_backup(original):
    before = contents(original)
    await upgrade(original)
    await upgrade(original)
    assert before[0] == 1 < contents(original)[0]
    assert [contents(backup) for backup in backups(original)] == [before]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and SIGKILL")
async def test_kill_9_in_mid_migration_leaves_a_whole_database_that_then_migrates(original, tmp_path):
    before = contents(original)
    killer = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "tests.process.killed_migrations", original, cwd=ROOT
    )
    assert await killer.wait() == 0
    after, interrupted = contents(tmp_path / "whole" / original.name), 0
    for folder in sorted(tmp_path.glob("killed-*")):
        path = folder / original.name
        log = folder / f"{original.name}-wal"
        had_written = log.exists() and log.stat().st_size > 0
        left = contents(path)
        assert left in (before, after), folder.name
        if had_written:
            assert [contents(backup) for backup in backups(path)] == [before], folder.name
        interrupted += had_written and left == before
        await upgrade(path)
        assert contents(path) == after, folder.name
    assert interrupted >= EVEN_KILLS // 2, "the kills must come while changes are on the disk"
