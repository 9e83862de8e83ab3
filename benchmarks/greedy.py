"""One member, who does the heaviest things that the limits allow, and the Discord that they do them through."""

import asyncio
import json
import re
import sqlite3
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing, suppress
from itertools import count, cycle
from pathlib import Path
from typing import Any

from aiohttp import BodyPartReader, web

from benchmarks.commands import sheets_file, universe_file
from benchmarks.fights import PLAYERS, Fight
from benchmarks.loopback import Loopback, Mention
from benchmarks.loopback_messages import Exchange, Json

LOG_STEPS = 100_000
AT_ONCE = 10
"""More than one user may have waiting."""
AFTER_A_REFUSAL = 0.5
_DEFERRED = (5, 6)
_LIMITED = ("too many commands", "slow commands")
_ODDS = ("50y 50r", "200d100", "40d6!", "12d100*12d50")

Deed = Callable[[], Awaitable[object]]


class LightLoopback(Loopback):
    """Drops uploads as they arrive, since decoding them would delay the very replies that are being timed."""

    def __init__(self) -> None:
        super().__init__()
        self.encounter_file = b""
        self._outcomes: dict[str, asyncio.Event] = {}

    async def outcome(self, exchange: Exchange) -> Json:
        """The reply, also if it is deferred."""
        done = self._outcomes[exchange.payload["token"]] = asyncio.Event()
        await self.send(exchange)
        await done.wait()
        return exchange.message or exchange.answer.result()["data"]

    def route(self, method: str, parts: list[str], body: Any) -> Any:
        answer = super().route(method, parts, body)
        if parts[0] != "channels" and body.get("type") not in _DEFERRED and parts[2] in self._outcomes:
            self._outcomes.pop(parts[2]).set()
        return answer

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        if request.content_type != "multipart/form-data":
            return await super()._handle(request)
        body = {}
        with suppress(ConnectionError):
            async for part in await request.multipart():
                assert isinstance(part, BodyPartReader)
                if part.name == "payload_json":
                    body = json.loads(await part.read())
                elif part.filename == "encounter.json" and not self.encounter_file:
                    self.encounter_file = bytes(await part.read())
                while await part.read_chunk(1 << 16):  # noqa: ASYNC110
                    await asyncio.sleep(0)
        return self._answer(request, body)


class Limited(Exception):
    pass


class Greedy:
    def __init__(self, discord: LightLoopback) -> None:
        self.discord = discord
        self.crowd, self.amended, self.long = (Fight(discord, 1000 + n, size) for n, size in enumerate((100, 100, 20)))
        self.user = self.amended.gm = self.long.gm = self.crowd.gm
        self.tally: Counter[str] = Counter()
        self._universe, self._sheets = universe_file(500), sheets_file(500)
        self._numbers = count(2000)
        self._early_roll = 0
        self._previews: dict[str, Json] = {}

    async def set_up(self, restart: Callable[[], Awaitable[None]]) -> None:
        """A restart between fights keeps the limits from slowing this down."""
        for fight, turns in ((self.crowd, PLAYERS), (self.amended, 45), (self.long, 20)):
            await fight.set_up()
            for _ in range(turns):
                attack = await self.discord.ask(fight.attack())
                if fight is self.amended and not self._early_roll:
                    self._early_roll = int(re.findall(r"#(\d+)", json.dumps(attack.message))[0])
                await fight.play(fight.next())
            if fight is self.crowd:
                await self._do(fight, "init export")
            await restart()
        # A confirmation waits behind the member's other uploads, so none made within a spell would run in it.
        for command, file in (("universe import", self._universe), ("adversary import", self._sheets)):
            self._previews[command] = await self._do(self.crowd, command, file=file)

    def lengthen_log(self, database: Path) -> None:
        with closing(sqlite3.connect(database)) as db, db:
            names = [name for _, name, *_ in db.execute("PRAGMA table_info(steps)")]
            columns = ", ".join(name for name in names if name not in ("id", "interaction_id"))
            theirs = f"FROM steps WHERE channel_id = {self.long.channel} AND message_id NOT NULL"
            while (missing := LOG_STEPS - db.execute(f"SELECT count(*) {theirs}").fetchone()[0]) > 0:
                db.execute(f"INSERT INTO steps ({columns}) SELECT {columns} {theirs} ORDER BY id LIMIT {missing}")
            db.execute(f"INSERT OR IGNORE INTO rolls SELECT channel_id, id, id {theirs} AND rolled = 1")
            for user in (0, self.user):
                db.execute(f"INSERT OR IGNORE INTO rollers SELECT channel_id, {user}, id {theirs} AND rolled")

    def kinds(self) -> dict[str, list[list[Deed]]]:
        """Each is one or more rounds of deeds, which go on side by side."""
        crowd, long = self.crowd, self.long

        def deed(fight: Fight, command: str, /, **options: object) -> Deed:
            return lambda: self._do(fight, command, **options)

        queued = {
            "Universe import and export": [self._import_universe, deed(crowd, "universe export")],
            "Spreadsheet import and export": [
                lambda: self._confirm("Import", "adversary import", file=self._sheets),
                deed(crowd, "adversary export"),
            ],
            "`/init import` and `export`": [self._import_encounter, deed(crowd, "init export")],
            "`/odds`": [deed(crowd, "odds", dice=dice) for dice in _ODDS],
            "`/amend`, 90 steps back": [deed(self.amended, "amend", roll=self._early_roll, modifiers="+1 boon")],
        }
        endless = {
            "`/init story`": [deed(long, "init story")],
            "`/data export`, server": [deed(long, "data export", scope="server")],
            "`/data export`, user": [deed(long, "data export")],
        }
        plain = {
            "`/log`, `/recap`, `/waiting`, `/reveal`": [
                deed(long, "log", player=Mention(5)),
                deed(long, "recap"),
                deed(long, "waiting"),
                deed(long, "reveal", roll=1),
            ],
            "Autocomplete": [
                deed(crowd, "roll", dice="15y 15r", focused="dice"),
                deed(crowd, "attack", target="r", focused="target"),
                deed(crowd, "init story", fight="e", focused="fight"),
            ],
            "Play with 100 combatants": [
                deed(crowd, "attack", who="all", target="Hero0"),
                deed(crowd, "undo"),
                deed(crowd, "init next"),
                deed(crowd, "undo"),
                deed(crowd, "roll", dice="20x 50d100!kh25"),
                deed(crowd, "undo"),
                deed(crowd, "init show"),
                deed(crowd, "log"),
            ],
        }
        # Those that outlast a spell would keep the rest of a mix from their turn. Erasing must come last.
        return {name: [deeds] for name, deeds in (queued | endless | plain).items()} | {
            "Mixed": [[each for deeds in group.values() for each in deeds] for group in (queued, plain)],
            "`/data erase`": [[lambda: self._confirm("Erase", "data erase")]],
        }

    async def flat_out(self, rounds: list[list[Deed]]) -> None:
        async def keep_going(in_turn: Iterator[Deed]) -> None:
            while True:
                try:
                    await next(in_turn)()
                except Limited:
                    await asyncio.sleep(AFTER_A_REFUSAL)

        self.tally.clear()
        await asyncio.gather(*(keep_going(in_turn) for in_turn in map(cycle, rounds) for _ in range(AT_ONCE)))

    async def _send(self, exchange: Exchange) -> Json:
        reply = await self.discord.outcome(exchange)
        text = reply.get("content", "")
        if "went wrong" in text:
            raise RuntimeError(text)
        if reply.get("choices") == [] or any(words in text for words in _LIMITED):
            self.tally["refused"] += 1
            raise Limited
        self.tally["answered"] += 1
        return reply

    async def _do(self, fight: Fight, command: str, /, **options: object) -> Json:
        return await self._send(fight.command(command, **options))

    async def _confirm(self, label: str, command: str, /, **options: object) -> None:
        preview = self._previews.pop(command, None) or await self._do(self.crowd, command, **options)
        await self._send(self.discord.tap(preview, label, self.user))

    async def _import_universe(self) -> None:
        # Each differs, so that none is found in a cache.
        file = self._universe.replace(b"word", b"%d" % next(self._numbers), 1)
        await self._confirm("Import", "universe import", file=file)

    async def _import_encounter(self) -> None:
        channel = next(self._numbers)
        await self._send(self.discord.command("init import", channel, self.user, file=self.discord.encounter_file))
