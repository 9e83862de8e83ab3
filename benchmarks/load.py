"""Mixed play in a thousand channels: throughput, the slowest reply, memory, and how far the tracker lags."""

import asyncio
import random
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from time import monotonic

from benchmarks.fights import Fight
from benchmarks.loopback_messages import Exchange
from benchmarks.process import running
from benchmarks.report import duration, table
from benchmarks.tracker import TrackerEdits

CHANNELS = 1000
COMBATANTS = 10
IN_FLIGHT = 32
SECONDS = 15


class Players:
    """40% rolls, 25% attacks, 25% turn changes and 10% autocomplete."""

    def __init__(self, fights: list[Fight]) -> None:
        self.fights = fights
        self._random = random.Random(1)
        self._attacked: set[int] = set()

    def request(self, fight: Fight) -> Exchange:
        pick = self._random.random()
        if pick < 0.5:
            return fight.command("roll", dice="yygpp", focused="dice" if pick < 0.1 else "")
        return self.turn_step(fight)

    def turn_step(self, fight: Fight) -> Exchange:
        self._attacked ^= {fight.channel}
        return fight.attack() if fight.channel in self._attacked else fight.next()

    def in_rotation(self, start: int = 0, step: int = 1) -> Iterator[Fight]:
        while True:
            yield from self.fights[start::step]

    async def flat_out(self) -> float:
        stop, done = monotonic() + SECONDS, 0

        async def keep_asking(fights: Iterator[Fight]) -> None:
            nonlocal done
            while monotonic() < stop:
                fight = next(fights)
                await fight.play(self.request(fight))
                done += 1

        await asyncio.gather(*(keep_asking(self.in_rotation(worker, IN_FLIGHT)) for worker in range(IN_FLIGHT)))
        return done / SECONDS

    async def steadily(self, per_second: float, turns_only: bool = False) -> list[Exchange]:
        """Sends on schedule, however far behind the bot is."""
        start, fights, sent, replies = monotonic(), self.in_rotation(), [], []
        for number in range(int(per_second * SECONDS)):
            await asyncio.sleep(max(0, start + number / per_second - monotonic()))
            fight = next(fights)
            sent.append(self.turn_step(fight) if turns_only else self.request(fight))
            replies.append(asyncio.create_task(unless_too_late(fight, sent[-1])))
        await asyncio.gather(*replies)
        return sent


async def unless_too_late(fight: Fight, exchange: Exchange) -> None:
    """Discord takes no answer after 3 seconds."""
    with suppress(TimeoutError):
        await fight.play(exchange)


async def run(folder: Path) -> None:
    results, lag_rows, edits = {}, [], None
    for program in ("floor", "run"):
        (folder / program).mkdir()
        async with running(folder / program, program) as bot:
            players, discord = Players([Fight(bot.discord, n + 1, COMBATANTS) for n in range(CHANNELS)]), bot.discord
            if program == "run":
                for start in range(0, CHANNELS, IN_FLIGHT):
                    await asyncio.gather(*(fight.set_up() for fight in players.fights[start : start + IN_FLIGHT]))
                await TrackerEdits(discord).quiet()
                discord.on_request = lambda method, path, body: None
            rate = await players.flat_out()
            sent = await players.steadily(0.8 * rate)
            late = sum(not exchange.answered_at for exchange in sent)
            slowest = f"{late} too late" if late else duration(max(exchange.seconds for exchange in sent))
            results[program] = rate, slowest, bot.megabytes
            for steps_a_second in (20, 40, 100, 200) if program == "run" else ():
                edits = edits or TrackerEdits(discord)
                await edits.quiet()
                before = len(discord.requests)
                sent = await players.steadily(steps_a_second, turns_only=True)
                await edits.quiet()
                per_turn = (len(discord.requests) - before) / (len(sent) / 2)
                lag_rows.append([f"{steps_a_second // 2}", f"{per_turn:.2f}", *edits.lags(sent)])
    (floor_rate, floor_slowest, floor_memory), (rate, slowest, memory) = results.values()
    rows = [
        ["Interactions a second", f"{floor_rate:.0f}", f"{rate:.0f}", f"{rate / floor_rate:.2f}×"],
        ["Slowest reply at four fifths of that", floor_slowest, slowest, ""],
        ["Memory afterwards", f"{floor_memory:.0f} MB", f"{memory:.0f} MB", f"{memory / floor_memory:.2f}×"],
    ]
    table(f"Mixed play in {CHANNELS:,} channels", ["", "Floor", "Boonbane", "Of the floor"], rows)
    headings = ["Turns a second", "Counted requests a turn", "Median lag", "Worst lag"]
    table(
        f"The tracker, with 50 requests a second enforced and {discord.over_limit} refused in all", headings, lag_rows
    )
