"""From interaction to reply: beside the floor, and beside itself with a long history or a full database."""

import asyncio
import sqlite3
from contextlib import AsyncExitStack, closing
from pathlib import Path
from statistics import median

from benchmarks.fights import Fight
from benchmarks.process import running
from benchmarks.report import duration, table

FIGHTS = 5
TURNS = 60
HISTORY = 20
"""Turns already played in each fight; ten times as many in the long one."""
STORED = 10_000
POOLS = ("yygpp", "3/2 hard +1 boon", "2d6+3", "2y 2g 1b 3p 1k # leap")
# Each person plays far below the rate limit for one user, and the tracker's edits happen in between as they would.
PAUSE = 0.004


def fill(database: Path) -> None:
    """Copies the first fight, with its steps and its undo stack's top, into other channels."""
    with closing(sqlite3.connect(database)) as db, db:
        db.execute(
            "CREATE TEMP TABLE copies AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)"
            " SELECT i * 1000 AS shift FROM n",
            (STORED,),
        )
        (first,) = db.execute("SELECT min(id) FROM encounters").fetchone()
        db.executescript(f"""
            INSERT INTO encounters SELECT id + shift, guild_id, channel_id + shift, universe, depth, top, ended,
                NULL, 0, board, 0 FROM copies, encounters WHERE id = {first};
            INSERT INTO snapshots SELECT encounter_id + shift, ring, depth, step_id + shift, state
                FROM copies, snapshots WHERE encounter_id = {first} AND depth > 3;
            INSERT INTO steps SELECT id + shift, NULL, guild_id, channel_id + shift, encounter_id + shift, user_id, at,
                events, last_roll, rolled, 0, replay, 0, 0, 0, 0 FROM copies, steps WHERE encounter_id = {first};
            INSERT INTO rolls SELECT channel_id + shift, number, step_id + shift
                FROM copies, rolls WHERE channel_id = 1;
            INSERT INTO rollers SELECT channel_id + shift, user_id, step_id + shift
                FROM copies, rollers WHERE channel_id = 1;
        """)


async def play_turns(fights: list[Fight], turns: int) -> None:
    async def play(fight: Fight) -> None:
        for _ in range(turns):
            await fight.play(fight.attack())
            await fight.play(fight.next())

    await asyncio.gather(*map(play, fights))


async def run(folder: Path) -> None:
    names = ("floor", "bot", "long", "full")
    async with AsyncExitStack() as stack:
        fights: dict[str, list[Fight]] = {}
        for name in names:
            (folder / name).mkdir()
            bot = await stack.enter_async_context(running(folder / name, "floor" if name == "floor" else "run"))
            fights[name] = [Fight(bot.discord, channel) for channel in range(1, FIGHTS + 1)]
            for fight in fights[name] if name != "floor" else ():
                await fight.set_up()
            if name == "full":
                await asyncio.sleep(2)
                await bot.kill()
                fill(bot.database)
                await bot.start()
            await play_turns(fights[name], HISTORY * (10 if name == "long" else 1))
        await asyncio.sleep(6)
        times: dict[tuple[str, str], list[float]] = {}
        for turn in range(TURNS):
            for index in range(FIGHTS):
                for name in names:
                    fight = fights[name][index]
                    roll = fight.command("roll", dice=POOLS[(turn + index) % len(POOLS)])
                    for kind, exchange in (("/roll", roll), ("/attack", fight.attack()), ("/init next", fight.next())):
                        times.setdefault((kind, name), []).append(await fight.play(exchange))
                        await asyncio.sleep(PAUSE)
    rows = []
    for kind in ("/roll", "/attack", "/init next"):
        floor, ours, long, full = (median(times[kind, name]) for name in names)
        rows.append(
            [
                f"`{kind}`",
                duration(floor),
                duration(ours),
                *(f"{r:.2f}×" for r in (ours / floor, long / ours, full / ours)),
            ]
        )
    headings = ["Command", "Floor", "Boonbane", "Of the floor", "10× history", f"{STORED:,} fights stored"]
    table("Replies, in fights of 20", headings, rows)
