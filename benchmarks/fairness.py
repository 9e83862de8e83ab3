"""Other tables' replies, and the process's size, while one member does the worst that the limits allow."""

import asyncio
import gc
import re
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import quantiles
from time import monotonic

from benchmarks.fights import Fight
from benchmarks.greedy import LOG_STEPS, Greedy, LightLoopback
from benchmarks.load import Players
from benchmarks.loopback import GUILD
from benchmarks.loopback_messages import Exchange
from benchmarks.process import BotProcess, running
from benchmarks.report import duration, table

TABLES, COMBATANTS = 20, 10
GAP = 0.02
"""Longer than a reply takes, so that each command finds heavy work running."""
WARM_UP_SECONDS, QUIET_SECONDS, LOADED_SECONDS = 0.4, 8, 12


class Bystander(Fight):
    """A table in a server of its own."""

    def command(self, command: str, /, **options: object) -> Exchange:
        return self.discord.command(command, self.channel, self.gm, GUILD + self.channel, **options)  # type: ignore[arg-type]


async def spell(players: Players, seconds: float, gap: float = GAP) -> list[float]:
    """Reply times. Commands go out on schedule, so a stall counts against every one that it delays."""
    start, replies = monotonic(), []
    for number, fight in zip(range(int(seconds / gap)), cycle(players.fights)):
        await asyncio.sleep(max(0, start + number * gap - monotonic()))
        replies.append(asyncio.create_task(fight.play(players.request(fight))))
    return await asyncio.gather(*replies)


def p99(times: list[float]) -> float:
    return quantiles(times, n=100, method="inclusive")[-1]


def peak_megabytes(bot: BotProcess) -> float:
    status = Path(f"/proc/{bot.process.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


async def restart(bot: BotProcess) -> None:
    await bot.kill()
    await bot.start()


async def warmed_up(bot: BotProcess, players: Players) -> None:
    """A backlog outlasts its spell, so each quiet one needs a new process. That renews every allowance too."""
    await restart(bot)
    gc.collect()
    await spell(players, WARM_UP_SECONDS, GAP / 3)


async def run(folder: Path) -> None:
    discord = LightLoopback()
    async with running(folder, discord=discord, BOONBANE_BACKUPS="0") as bot:
        greedy, players = Greedy(discord), Players([Bystander(discord, n + 1, COMBATANTS) for n in range(TABLES)])
        await greedy.set_up(partial(restart, bot))
        await asyncio.gather(*(fight.set_up() for fight in players.fights))
        await asyncio.to_thread(greedy.lengthen_log, bot.database)
        await whole_export(bot, greedy)
        # The generator's own collections would be timed as the bot's.
        gc.disable()
        try:
            await alternate(bot, discord, greedy, players)
        finally:
            gc.enable()


async def whole_export(bot: BotProcess, greedy: Greedy) -> None:
    """An export outlasts a spell, so one is followed to its end."""
    await restart(bot)
    size, start = bot.megabytes, monotonic()
    reply = await greedy.discord.outcome(greedy.long.command("data export", scope="server"))
    row = [reply["content"], duration(monotonic() - start), f"{peak_megabytes(bot) - size:+.0f} MB"]
    table(f"`/data export` of a server with {LOG_STEPS:,} steps", ["Reply", "Time", "Peak memory"], [row])


async def alternate(bot: BotProcess, discord: LightLoopback, greedy: Greedy, players: Players) -> None:
    rows, all_quiet, all_loaded = [], [], []
    for name, rounds in greedy.kinds().items():
        await warmed_up(bot, players)
        quiet, size = await spell(players, QUIET_SECONDS), bot.megabytes
        load = asyncio.create_task(greedy.flat_out(rounds))
        loaded, start = await spell(players, LOADED_SECONDS), monotonic()
        await discord.outcome(players.fights[0].command("odds", dice="yygpp"))
        odds = duration(monotonic() - start)
        if load.done():
            load.result()
        load.cancel()
        all_quiet += quiet
        all_loaded += loaded
        tally = f"{greedy.tally['answered']}, {greedy.tally['refused']}"
        rows.append([name, tally, *compared(quiet, loaded), f"{peak_megabytes(bot) - size:+.0f} MB", odds])
    rows.append(["All spells together", "", *compared(all_quiet, all_loaded), "", ""])
    headings = ["One member's load", "Answered, refused", "Quiet p99", "Loaded p99", "Ratio", "Peak memory"]
    table("Other tables' replies", [*headings, "Another server's `/odds`"], rows)


def compared(quiet: list[float], loaded: list[float]) -> list[str]:
    return [duration(p99(quiet)), duration(p99(loaded)), f"{p99(loaded) / p99(quiet):.1f}×"]
