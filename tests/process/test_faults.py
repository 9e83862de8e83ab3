"""Discord and the disk misbehave."""

import math
import re
import resource
import sqlite3
import sys
from contextlib import closing

import pytest

from benchmarks.fights import Fight
from benchmarks.loopback import GUILD, Fault
from benchmarks.process import BotProcess, until
from tests.support.process import harm, is_public, shown, text, tracker_shows


def blow(fight):
    return fight.command("damage", target="Hero0", wounds=1)


async def test_rate_limits_server_errors_an_expired_interaction_and_a_dropped_gateway(host, fight):
    discord = host.discord
    discord.faults = [Fault("*", "/(interactions|channels)", 429, times=3), Fault("PATCH", "/", 502)]
    await discord.ask(blow(fight))
    await tracker_shows(fight, "Wounds 1/999")
    discord.faults = [Fault("POST", "/interactions", 404, 10062)]
    await discord.send(fight.command("roll", dice="d6", label="late"))
    await until(lambda: shown(fight, "late · #7"))
    await discord.sockets[0].close(code=4000)
    await until(lambda: discord.resumes and discord.sockets)
    await discord.ask(blow(fight))
    assert await harm(fight) == (2, 0) and len(shown(fight, "late · #7")) == 1


async def test_the_reply_never_waits_for_the_tracker(host, fight):
    stuck = []
    host.discord.delay = lambda method, path: (stuck.append(path) or 600) if method == "PATCH" else 0
    await host.discord.ask(blow(fight))
    await until(lambda: stuck)
    assert is_public(await host.discord.ask(fight.next())) and is_public(await host.discord.ask(blow(fight)))


async def test_a_locked_or_damaged_database_gives_a_clear_message_and_changes_nothing(host, fight):
    with closing(sqlite3.connect(host.database, isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        refused = await host.discord.ask(blow(fight))
        await until(lambda: "locked" in text(refused.message))
    assert "Nothing has changed" in text(refused.message) and not is_public(refused)
    assert re.search("`(.+)`", refused.message["content"])[1] in host.output
    assert await harm(fight) == (0, 0) and is_public(await host.discord.ask(blow(fight)))
    host.process.terminate()
    await host.process.wait()
    host.database.write_bytes(damaged := b"garbage!" * 12 + host.database.read_bytes()[96:])
    await host.spawn("run")
    assert await host.process.wait() == 78 and "boonbane restore" in host.output
    assert host.database.read_bytes() == damaged


@pytest.mark.skipif(sys.platform == "win32", reason="an open file can't be deleted")
async def test_a_deleted_database_is_noticed_rescued_and_restored(host, fight):
    await host.discord.ask(blow(fight))
    for file in host.folder.glob("boonbane.db*"):
        file.unlink()
    assert "deleted or emptied" in text((await host.discord.ask(blow(fight))).message)
    host.process.terminate()
    await host.process.wait()
    await host.spawn("run")
    assert await host.process.wait() == 78
    await host.spawn("restore", re.findall(r"boonbane restore (\S+rescued\S+)", host.output)[-1])
    assert await host.process.wait() == 0
    await host.start()
    assert await harm(fight) == (1, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
async def test_a_full_disk_gives_a_clear_message_changes_nothing_and_passes(host, fight):
    limits = resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, (50_000, limits[1]))
    refused = await host.discord.ask(blow(fight))
    assert "full" in text(refused.message) and "Nothing has changed" in text(refused.message)
    resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, limits)
    await host.discord.ask(blow(fight))
    assert await harm(fight) == (1, 0)


async def test_several_shards_and_direct_messages_play_even_when_no_art_can_be_uploaded(host):
    discord = host.discord
    discord.shards, discord.faults = 3, [Fault("POST", "/applications/.*/emojis", 403, 50013, math.inf)]
    await host.start()
    for guild in (0, *(GUILD + (shard << 22) for shard in range(3))):
        rolled = await discord.ask(discord.command("roll", guild + 1, 5, guild=guild, dice="yyp"))
        assert "Mastery: " in text(rolled.message)
    assert "to succeed" in text((await discord.ask(discord.command("odds", 1, 5, guild=0, dice="yyp"))).message)
    assert "ERROR" not in host.output


async def test_a_second_process_and_a_restore_are_refused_but_a_backup_and_the_doctor_work(host, fight):
    async def run(*arguments):
        other = BotProcess(host.discord, host.folder)
        await other.spawn(*arguments)
        return await other.process.wait(), other.output

    await host.discord.ask(blow(fight))
    assert (await run("backup", "copy.db"))[0] == 0
    await host.discord.ask(blow(fight))
    for arguments in (["run"], ["restore", "copy.db"]):
        code, output = await run(*arguments)
        assert code == 1 and "already running" in output
    code, output = await run("doctor")
    assert code == 0 and "is sound" in output and "accepts the token" in output and "daily-" in output
    assert await harm(fight) == (2, 0) and host.database.stat().st_mode & 0o077 == 0
    await host.kill()
    assert (await run("restore", "copy.db"))[0] == 0
    await host.start()
    assert await harm(Fight(host.discord, 1)) == (1, 0)
    await tracker_shows(fight, "Wounds 1/999")


async def test_a_refused_token_gets_advice_and_too_many_logins_get_a_wait(host):
    for program in ("run", "doctor"):
        wrong = BotProcess(host.discord, host.folder, DISCORD_TOKEN="not-the-token")
        await wrong.spawn(program)
        assert await wrong.process.wait() and "Reset Token" in wrong.output and "not-the-token" not in wrong.output
    host.discord.logins_left = 20
    await host.spawn("run")
    await until(lambda: "waits 60 minutes" in host.output)
    assert "discord.com/oauth2/authorize" in host.output and not host.discord.sockets


async def test_a_deleted_channel_or_thread_is_given_up_on_and_its_fight_is_kept(host, fight):
    discord = host.discord
    discord.faults = [Fault("*", "/(channels|interactions|webhooks)", 404, 10003, math.inf)]
    await discord.send(blow(fight))

    def outstanding():
        with closing(sqlite3.connect(host.database)) as db:
            return db.execute(
                "SELECT count(*) + (SELECT unshown FROM encounters) FROM steps WHERE message_id IS NULL"
            ).fetchone()[0]

    await until(lambda: "can't be delivered" in host.output and not outstanding())
    discord.faults = []
    assert await harm(fight) == (1, 0) and "ERROR" not in host.output


async def test_a_reply_that_went_through_despite_its_error_is_not_posted_again(host, fight):
    host.discord.faults = [Fault("POST", "/interactions", 502, after_processing=True)]
    await host.discord.ask(blow(fight))
    await tracker_shows(fight, "Wounds 1/999")
    assert len(shown(fight, "takes 1 Wound")) == 1
