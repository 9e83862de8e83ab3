"""What a long live fight costs in requests that count against Discord's global limit, and how far its tracker lags."""

import asyncio
from bisect import bisect_left
from pathlib import Path
from statistics import median
from time import monotonic
from typing import Any

from benchmarks.fights import Fight
from benchmarks.loopback import Loopback
from benchmarks.loopback_messages import Exchange
from benchmarks.process import running
from benchmarks.report import duration, table

QUIET_SECONDS = 3
TABLES, TURNS, TURN_SECONDS = 5, 32, 60
PAUSE = 0.9
"""Real seconds between steps: long enough that no two share an edit."""


class TrackerEdits:
    """Notes when each channel's tracker is edited or posted."""

    def __init__(self, discord: Loopback) -> None:
        self._discord = discord
        self._times: dict[str, list[float]] = {}
        self._latest = 0.0
        discord.on_request = self._note

    def _note(self, method: str, path: str, body: Any) -> None:
        self._latest, parts = monotonic(), path.split("/")
        if parts[1] != "interactions" and "__Players__" in str(body):
            channel = parts[2] if parts[1] == "channels" else self._discord.exchanges[parts[3]].payload["channel_id"]
            self._times.setdefault(channel, []).append(self._latest)

    async def quiet(self) -> None:
        """Waits until the bot has caught up."""
        self._latest = monotonic()
        while monotonic() - self._latest < QUIET_SECONDS:  # noqa: ASYNC110
            await asyncio.sleep(0.5)

    def lags(self, sent: list[Exchange]) -> list[str]:
        """The median and the worst, from a reply to the tracker's next change."""
        lags = []
        for exchange in sent:
            times = self._times.get(exchange.payload["channel_id"], [])
            if (index := bisect_left(times, exchange.answered_at)) < len(times):
                lags.append(times[index] - exchange.answered_at)
        return [duration(median(lags)), duration(max(lags))]


async def _typed_turn(fight: Fight) -> list[Exchange]:
    sent = []
    for make in (fight.attack, fight.next):
        sent.append(await fight.discord.ask(make()))
        await asyncio.sleep(PAUSE)
    return sent


async def _tapped_turn(fight: Fight) -> list[Exchange]:
    """Claim, Attack, a target from the private picker, then End turn under the roll."""
    discord, sent = fight.discord, []

    async def tap(label: str) -> None:
        newest = next(m for m in reversed(discord.shown_in(fight.channel)) if f"'label': '{label}" in str(m))
        sent.append(await discord.ask(discord.tap(newest, label, fight.gm)))

    sent.append(await discord.ask(fight.command("init claim", who=fight.names[fight.turns % len(fight.names)])))
    await asyncio.sleep(PAUSE)
    await tap("Attack")
    await tap("Raider 1" if fight.turns % len(fight.names) < 4 else "Hero0")
    del sent[1]
    await asyncio.sleep(PAUSE)
    await tap("End turn")
    fight.turns += 1
    await asyncio.sleep(PAUSE)
    return sent


async def run(folder: Path) -> None:
    rows = []
    for name, turn in (("Typed: attack, next", _typed_turn), ("Tapped: claim, attack, target, end", _tapped_turn)):
        (folder / turn.__name__).mkdir()
        async with running(folder / turn.__name__, discord=Loopback()) as bot:
            discord, edits, sent = bot.discord, TrackerEdits(bot.discord), []
            fights = [Fight(discord, channel + 1, size=6) for channel in range(TABLES)]
            await asyncio.gather(*(fight.set_up() for fight in fights))
            await edits.quiet()
            before = len(discord.requests)
            for _ in range(TURNS):
                discord.ahead += TURN_SECONDS
                sent += [each for played in await asyncio.gather(*map(turn, fights)) for each in played]
            rows.append([name, f"{(len(discord.requests) - before) / TURNS / TABLES:.2f}", *edits.lags(sent)])
    title = f"{TURNS} turns, {TURN_SECONDS} seconds apart by Discord's clock"
    table(title, ["Turn", "Counted requests a turn", "Median lag", "Worst lag"], rows)
