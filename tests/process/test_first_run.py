"""A new host's troubles: starting, syncing the commands, and the two doctors."""

import sqlite3
from contextlib import closing

from benchmarks.loopback import GUILD, Fault, Loopback
from benchmarks.loopback_messages import Refused
from benchmarks.process import BotProcess, until
from tests.store.upgraded import copy_database
from tests.support.process import text

OPEN, INVITED, STRICT, MUTE, PRIVATE, MISSING = range(1, 7)


async def test_passing_trouble_at_the_start_no_user_install_and_a_private_thread(host):
    discord = host.discord
    copy_database(host.folder)
    with closing(sqlite3.connect(host.database, isolation_level=None)) as db:
        db.execute("BEGIN EXCLUSIVE")
        await host.spawn("run")
        assert await host.process.wait() == 1 and "locked" in host.output
    host.database.unlink()
    discord.faults = [Fault("GET", "/users/@me", 503)]
    await host.spawn("run")
    assert await host.process.wait() == 1 and "can't be reached" in host.output

    discord.user_install, discord.private_threads = False, {PRIVATE}
    await host.start()
    await until(lambda: "User Install is not ticked" in host.output)
    assert "roll" in discord.command_options() and "ERROR" not in host.output

    async def doctor(channel):
        asked = discord.command("doctor", channel, 5)
        asked.payload["app_permissions"] = str(int(asked.payload["app_permissions"]) & ~(1 << 35))
        return text((await discord.ask(asked)).message)

    assert "lacks **Create Public Threads**" in await doctor(OPEN)
    found = await doctor(PRIVATE)
    assert "private thread" in found and "@mention" in found and "lacks" not in found
    discord.threads[PRIVATE] = discord.channel(PRIVATE)
    discord.private_threads.clear()
    assert "every permission" in await doctor(PRIVATE)
    discord.faults = [Fault("GET", "/channels", 503)]
    assert "did not answer" in await doctor(PRIVATE)


class WithPermissions(Loopback):
    """Posts Discord's notices of pins and threads, and refuses something different in each channel."""

    def _in_channel(self, method, channel, parts, body):
        parent = int(self.threads.get(channel, {}).get("parent_id", channel))
        if channel == MISSING:
            raise Refused(404, 10003)
        if (
            (channel == MUTE and method == "POST")
            or (channel == STRICT and (method == "PUT" or "files" in body))
            or (parent == INVITED and (method, parts) == ("DELETE", []))
        ):
            raise Refused(403, 50013)
        if (method, parts) == ("PATCH", []):
            self.archived.add(channel)
            return self.threads[channel]
        result = super()._in_channel(method, channel, parts, {} if channel == STRICT and method == "PATCH" else body)
        if method == "PUT":
            for pinned in (parts[-1], "77"):
                self._post(channel, {"type": 6, "message_reference": {"channel_id": channel, "message_id": pinned}})
        elif parts == ["threads"]:
            self._post(channel, {"type": 18, "message_reference": {"channel_id": result["id"]}})
        return result


async def test_the_doctor_lists_servers_left_and_tries_channels(tmp_path):
    with closing(sqlite3.connect(copy_database(tmp_path))) as db, db:
        (left,) = db.execute("SELECT max(guild_id) FROM steps").fetchone()
        db.execute("INSERT INTO servers VALUES (?, '{}')", (GUILD + 449,))
    async with WithPermissions() as discord:
        discord.guilds, discord.private_threads = [GUILD + n for n in range(450)], {PRIVATE}
        host = BotProcess(discord, tmp_path)
        await host.spawn("doctor", *(f"--channel={id}" for id in range(OPEN, MISSING + 1)))
        assert await host.process.wait() == 1
    servers, open, invited, strict, rest = host.output.split("ok      The bot can see")
    assert f"{left}, last played on 20" in servers and str(GUILD + 449) not in servers and "PROBLEM" not in servers
    assert open.count("works") == invited.count("works") == 7 and "PROBLEM" not in open + invited
    assert "has been removed" in open and "has been removed" in strict and "has been removed" not in invited
    assert "is left, closed, since the bot lacks Manage Threads" in invited
    assert all(f"lacks {name}." in strict for name in ("Embed Links", "Pin Messages", "Attach Files"))
    assert all(f"lacks {name}." in rest for name in ("Send Messages", "Create Public Threads"))
    assert "private thread" in rest and f"There is no channel {MISSING}" in rest
    assert set(discord.threads) == discord.archived and len(discord.archived) == 1
    # Only the notices of someone else's pins stay.
    assert [m["message_reference"]["message_id"] for m in discord.messages.values()] == ["77", "77"]
