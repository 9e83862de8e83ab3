"""Every command, button and autocomplete, on small inputs and on the largest allowed."""

import asyncio
import json
from pathlib import Path
from time import monotonic
from typing import Any

from benchmarks.fights import GUN, MINION, PLAYER
from benchmarks.loopback import Loopback, Mention
from benchmarks.loopback_messages import Exchange, Json
from benchmarks.process import BotProcess, running
from benchmarks.report import duration, table

SLOWEST_SHOWN = 12
_DEFERRED = (5, 6)


def universe_file(entries: int) -> bytes:
    def word(number: int) -> str:
        return "Q" + "".join("abcdefghij"[int(digit)] for digit in f"{number:03}")

    rules = range(min(entries, 80))
    lines = ['name = "Vast"', "[skills]", *(f'{word(n)}s = {{ characteristic = "Savvy" }}' for n in rules)]
    lines += ["[conditions]", *(f'{word(n)}c = {{ checks = "+1 bane", summary = "{"slow " * 19}" }}' for n in rules)]
    lines += ["[actions]", *(f'a{n} = {{ label = "Deed {n}", skill = "Stealth", dice = "hard" }}' for n in rules)]
    lines += ["[weapons]", *(f'"Gun {n}" = "damage 5 crit 3 range long pierce 1 blast 2"' for n in range(entries))]
    lines += ["[armor]", *(f'"Suit {n}" = "resistance 1 defense 1"' for n in range(entries))]
    for section in ("adversaries", "characters"):
        for n in range(entries):
            weapons = json.dumps([f"gun {(n + k) % entries}" for k in range(10)])
            lines += [
                f'[{section}."Foe {n}"]',
                f'stats = "{PLAYER}"',
                f"weapons = {weapons}",
                f'notes = "{"word " * 50}"',
            ]
    return "\n".join(lines).encode()


def sheets_file(rows: int) -> bytes:
    weapons = "; ".join(f"Gun{'x' * k} damage 5 range long" for k in range(10))
    return "\n".join(
        ["name,stats,weapons,notes", *(f"Row {n},{PLAYER},{weapons},{'word ' * 199}" for n in range(rows))]
    ).encode()


class Session:
    def __init__(self, bot: BotProcess, channel: int) -> None:
        self.discord, self.channel, self.gm = bot.discord, channel, 10**17 + channel
        self.spans: list[tuple[str, float, float]] = []
        self.used: set[str] = set()
        self._latest: Json = {}

    async def _time(self, label: str, exchange: Exchange) -> None:
        await self.discord.ask(exchange)
        while exchange.answer.result()["type"] in _DEFERRED and not (exchange.message or {}).get("content"):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        self.spans.append((label, exchange.sent_at, monotonic()))
        self._latest = exchange.message or self._latest
        if "went wrong" in self._latest.get("content", ""):
            raise RuntimeError(label)
        await asyncio.sleep(0.06)

    async def __call__(self, command: str, /, **options: Any) -> None:
        self.used.add(command)
        await self._time(f"/{command}", self.discord.command(command, self.channel, self.gm, **options))

    async def tap(self, label: str) -> None:
        await asyncio.sleep(0.8)
        for message in reversed(self.discord.shown_in(self.channel)):
            if any(
                item.get("label", "").startswith(label) for row in message["components"] for item in row["components"]
            ):
                return await self._time(f"[{label}]", self.discord.tap(message, label, self.gm))
        raise RuntimeError(f"No button {label}: {self._latest}")

    async def complete_everything(self) -> None:
        for command, options in self.discord.command_options().items():
            for option in (option["name"] for option in options if option.get("autocomplete")):
                typed = {option: "30y 10d10" if option == "dice" else "o"}
                exchange = self.discord.command(command, self.channel, self.gm, focused=option, **typed)  # type: ignore[arg-type]
                await self._time(f"/{command}, typing {option}", exchange)


async def play(do: Session, large: bool) -> None:
    entries, pool, numbers = (500, "50y 50r", "20x 50d100!kh25") if large else (3, "yygpp", "2d6+3")
    weapons = "\n".join(["name,damage,range,pierce", *(f"Blade {n},5,long,1" for n in range(entries))]).encode()
    for kind, file in (
        ("universe", universe_file(entries)),
        ("adversary", sheets_file(entries)),
        ("weapon", weapons),
        ("character", sheets_file(min(entries, 49))),
    ):
        await do(f"{kind} import", file=file)
        await do.tap("Import")
        for verb in ("export", "show"):
            await do(f"{kind} {verb}", **({"name": "Vast"} if kind == "universe" else {}))
    await do("universe use", name="Vast")
    await do("universe role")
    await do("adversary save", name="Row 1", stats=MINION)
    await do("weapon save", weapon="Blade 1 damage 6 range long")
    await do("character create", name="Hero", stats=PLAYER, weapon=GUN)
    await do("character edit", roll="Snipe: ranged hard")
    await do("character switch", character="Hero")
    for dice in (pool, numbers):
        await do("roll", dice=dice, secret="gm")
    await do.tap("View")
    await do("reveal", roll=1)
    for dice in (pool, "200d100" if large else numbers, "40d6!" if large else "4d6kh3"):
        await do("odds", dice=dice)
    await do("pool")
    await do.tap("+ Mastery")
    await do("help")
    await do("init begin", pace="post", clock="24h")
    await do("init join", result="9 success")
    await do("init add", name="Foe 1", count=99 if large else 2)
    await do("init edit", who="Hero", stats="wounds 999")
    await do("init reorder", slot=2, to=3)
    await do("init reveal")
    await do("init options", player_results=True)
    await do("init gm", user=Mention(5))
    await do("init takeover")
    await do("init start")
    await do("init reserve")
    await do("init claim")
    for label in ("Aim", "GM view", "Recap"):
        await do.tap(label)
    await do("move", toward="Foe 1 1")
    await do("odds", target="Foe 1 2", modifiers="30y 30r" if large else "")
    await do("attack", target="Foe 1 2", modifiers="40y 40r, auto 90 boons" if large else "auto 9 boons")
    await do("amend", modifiers="+1 boon")
    await do("spend", on="condition", detail="Prone")
    await do.tap("Recover Strain")
    await do("act", do="quick", detail="waves", say="word " * (299 if large else 5))
    await do("check", skill="stealth")
    await do("request", skill="stealth", difficulty="hard")
    await do.tap("Roll")
    for command in ("damage", "heal"):
        await do(command, target="Hero", wounds=1)
    for verb in ("add", "remove"):
        await do(f"condition {verb}", target="Hero", condition="Prone")
        await do(f"injury {verb}", target="Hero")
    await do("away lend", to=Mention(5))
    await do("away order", order="Hold the door")
    await do("away back")
    await do.complete_everything()
    await do("init next")
    await do("attack", who="all", target="Hero")
    await do("init next", rest=True)
    await do("init remove", who="Foe 1 2")
    for command in (
        "undo",
        "redo",
        "condition list",
        "init show",
        "init sheet",
        "recap",
        "waiting",
        "log",
        "init story",
        "doctor",
        "data export",
        "init export",
    ):
        await do(command)
    exported = do.discord.shown_in(do.channel)[-1]["files"]["encounter.json"].encode("latin-1")
    await do("pings", on=True)
    await do("init end")
    await do.tap("End encounter")
    await do("init import", file=exported)
    for kind, options in (
        ("adversary", {"name": "Row 1"}),
        ("weapon", {"name": "Blade 1"}),
        ("universe", {"name": "Vast"}),
        ("character", {"character": "Hero"}),
    ):
        await do(f"{kind} delete", **options)
        await do.tap("Delete")
    await do("data export", scope="server")
    await do("data erase", scope="server")
    await do.tap("Erase")


async def run(folder: Path) -> None:
    async with running(folder, discord=Loopback(), WATCH_FOR_STALLS="1") as bot:
        await asyncio.sleep(3)
        for large in (False, True):
            if large:
                # With two GMs the bot would count as shared, and pace these commands.
                await bot.kill()
                await bot.start()
            session = Session(bot, 1 + large)
            await play(session, large)
            if missed := set(bot.discord.command_options()) - session.used:
                raise RuntimeError(f"Not measured: {missed}")
            stalls = [
                tuple(map(float, line.split()[1:])) for line in bot.output.splitlines() if line.startswith("stall")
            ]
            timed = [
                (end - start, max((s for at, s in stalls if start - 0.002 <= at <= end + 0.05), default=0), label)
                for label, start, end in session.spans
            ]
            worst = sorted(timed, reverse=True)[:SLOWEST_SHOWN]
            worst += [row for row in sorted(timed, key=lambda row: -row[1])[:3] if row not in worst]
            middle = sorted(timed)[len(timed) // 2][0]
            rows = [
                [f"`{label}`", duration(took), duration(stall) if stall else "under 2 ms"]
                for took, stall, label in worst
            ]
            size = "the largest" if large else "small"
            title = f"The slowest of {len(timed)} on {size} inputs; the median is {duration(middle)}"
            table(title, ["What", "Reply", "Longest hold on the event loop"], rows)
