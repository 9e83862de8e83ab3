"""Plays script.txt on format 1, and writes this folder's other files. It runs only on commit 3144da0:

git worktree add ../format-1 3144da0
PYTHONPATH=../format-1 python tests/store/formats/running/make.py
"""

import asyncio
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import simcord
from bot.playground.club import Club, controls, new_bot
from simcord.results import ResponseMessage

from tests.support.dice import LoadedDice
from tests.support.table import Table

FOLDER = Path(__file__).parent


async def play(table, line, channels):
    word, _, rest = line.partition(" ")
    if word == "in":
        table.channel = channels[rest]
    elif word == "dice":
        loads = (load.split("=") for load in rest.split())
        table.dice.load(**{kind: [int(f) if f.isdigit() else f for f in faces.split(",")] for kind, faces in loads})
    elif word == "wait":
        await table.env.advance_time(int(rest[:-1]) * {"m": 60, "h": 3600}[rest[-1]])
    elif word == "save":
        (FOLDER / rest).write_bytes(await table.download("GM: /init export"))
    else:
        print(line, await table(line), sep="\n", end="\n\n")
        assert not any(table.dice.loaded.values()), "a loaded die was not rolled"


def note_controls(club, channel, posted):
    """Also keeps those that a later edit removes, since a client may still show them."""
    names = {str(member.id): member.name for member in club.members.values()}
    for message in club.env.backend.messages.get(channel.id, {}).values():
        user = (message.interaction_metadata or {}).get("user", {}).get("id")
        about = {"channel": channel.name, "user": names.get(str(user), "GM"), "private": message.is_ephemeral}
        known = posted.setdefault(message.id, {"id": message.id, **about, "controls": []})
        known["pinned"] = message.pinned
        shown = controls(ResponseMessage(club.env, message).message)
        known["controls"] += [control for control in shown if control not in known["controls"]]


async def main(database):
    dice, posted = LoadedDice(), {}
    bot = new_bot(database, dice)
    async with simcord.run(bot) as env:
        # From a fresh instant, the server's ids don't depend on how many commands and emojis the bot has made.
        await env.settle()
        await env.advance_time(1)
        club = Club(env, lambda: bot)
        await env.settle()
        table = Table(club, dice, FOLDER)
        others = {name: club.guild.create_text_channel(name) for name in ("dock", "shoals", "watch", "bar")}
        channels = {"table": table.channel} | others
        club.member("Mira"), club.member("Ssek")
        for line in (FOLDER / "script.txt").read_text("utf-8").splitlines():
            if line and not line.startswith("#"):
                await play(table, line, channels)
                for channel in channels.values():
                    note_controls(club, channel, posted)
    await bot.database.close()
    rows = [json.dumps(message, ensure_ascii=False) for message in posted.values() if message["controls"]]
    (FOLDER / "messages.jsonl").write_text("\n".join(rows) + "\n", "utf-8")
    (FOLDER / "1.sqlite").unlink(missing_ok=True)
    with closing(sqlite3.connect(database)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (1,)
        db.execute("VACUUM INTO ?", (str(FOLDER / "1.sqlite"),))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder) / "boonbane.db"))
