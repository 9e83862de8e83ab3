import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from bot.cli import main
from bot.store import backups, holdings
from bot.store.lock import exclusive
from tests.store.upgraded import copy_database


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return copy_database(tmp_path)


def forget(path, *arguments, answer=None):
    return CliRunner().invoke(main, ["forget", *map(str, arguments)], answer, {"BOONBANE_DATABASE": str(path)})


def column(path, query):
    with closing(sqlite3.connect(path)) as db:
        return [value for (value,) in db.execute(query)]


def test_a_server_is_shown_and_goes_only_after_a_yes(path):
    (server,) = holdings.servers(path)
    steps = len(column(path, f"SELECT id FROM steps WHERE guild_id = {server}"))
    for answer in ("n\n", "\n", ""):
        asked = forget(path, "--server", server, answer=answer)
        assert asked.exit_code == 1 and f"Steps and rolls: {steps}" in asked.output and "Encounters: " in asked.output
    with exclusive(path):
        assert "The bot is running" in forget(path, "--server", server, "--yes").output
    assert len(column(path, f"SELECT id FROM steps WHERE guild_id = {server}")) == steps
    erased = forget(path, "--server", server, answer="y\n")
    assert erased.exit_code == 0 and str(backups.own(path)[0]) in erased.output
    assert not holdings.servers(path) and column(path, "SELECT id FROM players")
    assert "Nothing is stored" in forget(path, "--server", server, "--yes").output


def test_a_user_goes_and_their_fights_trackers_are_edited_at_the_next_start(path):
    user, *others = column(path, "SELECT id FROM players")
    erased = forget(path, "--user", user, "--yes")
    assert erased.exit_code == 0 and "Saved characters" in erased.output and "that they are in" in erased.output
    assert column(path, "SELECT id FROM players") == others and -1 in column(path, "SELECT unshown FROM encounters")
    assert "Nothing is stored" in forget(path, "--user", user, "--yes").output


def test_a_slip_erases_and_creates_nothing(path):
    before, id = path.read_bytes(), 10**17
    for arguments in ([], ["--server", 0], ["--user", 5], ["--user", 2**63], ["--user", id, "--server", id]):
        assert forget(path, *arguments, "--yes").exit_code == 2
    assert "There is no database" in forget(path.with_name("other.db"), "--user", id, "--yes").output
    assert list(path.parent.iterdir()) == [path] and path.read_bytes() == before
