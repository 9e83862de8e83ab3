"""Each channel's current encounter, held in memory between steps."""

import asyncio
import logging
from dataclasses import dataclass
from sqlite3 import Connection
from weakref import WeakValueDictionary

from cachetools import LRUCache
from msgspec import DecodeError

from bot.play.saved_data import Origin, SavedData
from bot.play.universes import Edition
from bot.rules.encounter.game import Game
from bot.rules.encounter.projection import Viewer, viewer
from bot.rules.errors import Refusal
from bot.rules.model.state import Encounter
from bot.store import encounters, steps
from bot.store.database import Database
from bot.store.encounters import Record

PAST_FIGHTS = 25
log = logging.getLogger(__name__)


@dataclass(slots=True)
class Fight:
    record: Record
    edition: Edition
    ended: bool
    window: int
    latest_step: int = 0

    @property
    def game(self) -> Game:
        return self.edition.game

    @property
    def state(self) -> Encounter:
        """A fresh copy: a thousand fights stay small in memory while they are encoded."""
        return encounters.decode_state(self.record.state)


@dataclass(slots=True)
class Channel:
    last_roll: int
    fight: Fight | None = None
    unreadable: bool = False

    @property
    def live(self) -> Fight | None:
        return self.fight if self.fight and not self.fight.ended else None


class Channels:
    def __init__(self, database: Database, saved_data: SavedData) -> None:
        self._database = database
        self._saved_data = saved_data
        self._channels: LRUCache[int, Channel] = LRUCache(4096)
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def lock(self, channel_id: int) -> asyncio.Lock:
        """Held from reading a channel's state until its next state is committed, and never across Discord."""
        if (lock := self._locks.get(channel_id)) is None:
            lock = self._locks[channel_id] = asyncio.Lock()
        return lock

    async def get(self, channel_id: int) -> Channel:
        if table := self._channels.get(channel_id):
            return table
        async with self.lock(channel_id):
            return await self.get_locked(channel_id)

    async def get_locked(self, channel_id: int) -> Channel:
        if table := self._channels.get(channel_id):
            return table

        def read(db: Connection) -> tuple[int, Record | None]:
            return steps.last_roll(db, channel_id), encounters.latest(db, channel_id)

        last_roll, record = await self._database.run(read)
        table = Channel(last_roll, await self.open(record) if record else None)
        table.unreadable = bool(record and not table.fight)
        self._channels[channel_id] = table
        return table

    async def open(self, record: Record) -> Fight | None:
        try:
            state = encounters.decode_state(record.state)
            edition = await self._saved_data.edition(record.universe)
        except (DecodeError, ValueError, TypeError):
            log.warning("Encounter %d in channel %d can't be read", record.id, record.channel_id, exc_info=True)
            return None
        return Fight(record, edition, state.phase == "ended", state.window)

    async def fight(self, channel_id: int) -> Fight:
        """The encounter here, even if it has ended."""
        table = await self.get(channel_id)
        if not table.fight:
            raise no_fight(table)
        return table.fight

    async def stored(self, encounter_id: int) -> Encounter | None:
        """The latest state of any encounter, in any channel."""
        record = await self._database.run(encounters.get, encounter_id)
        fight = await self.open(record) if record else None
        return fight.state if fight else None

    async def viewer(self, origin: Origin, encounter_id: int) -> Viewer:
        """An encounter's secrets are its GMs'. Outside one, they are for the server's GMs."""
        if not encounter_id:
            return Viewer(origin.actor.id, await self._saved_data.runs_games(origin))
        return viewer(await self.stored(encounter_id), origin.actor.id)

    async def past(self, channel_id: int, most: int = PAST_FIGHTS) -> list[Fight]:
        """The channel's latest readable encounters, newest first."""
        records = await self._database.run(encounters.in_channel, channel_id, most)
        return [fight for record in records if (fight := await self.open(record))]

    async def game(self, origin: Origin, universe: str = "") -> Game:
        """That of the Universe named, or of the encounter under way, or else this channel's default."""
        fight = None if universe else (await self.get(origin.channel_id)).live
        return fight.game if fight else (await self._saved_data.universe(origin, universe)).game

    async def pool_game(self, origin: Origin) -> Game:
        return (await self.game(origin)).for_pools

    def forget(self, channel_id: int) -> None:
        self._channels.pop(channel_id, None)


def no_fight(table: Channel) -> Refusal:
    if table.unreadable:
        return Refusal(
            "This channel's encounter is damaged and can't be read. The bot's host can restore a backup,"
            " or a GM can begin a new one:",
            "/init begin",
        )
    return Refusal("There is no encounter here. A GM begins one with:", "/init begin")
