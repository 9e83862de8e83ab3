"""Each channel's current encounter, held in memory between steps."""

import asyncio
import logging
from dataclasses import dataclass
from weakref import WeakValueDictionary

from cachetools import Cache, LRUCache
from msgspec import DecodeError

from bot.play import universes
from bot.play.saved_data import Origin, SavedData
from bot.play.universes import Ruleset
from bot.rules.encounter.game import Game
from bot.rules.encounter.projection import Viewer, viewer
from bot.rules.errors import Refusal
from bot.rules.model.state import Encounter
from bot.store import encounters
from bot.store.encounters import Record
from bot.store.store import Store

PAST_FIGHTS = 25
log = logging.getLogger(__name__)


@dataclass(slots=True)
class Fight:
    record: Record
    ruleset: Ruleset
    ended: bool
    window: int
    """The id of the open turn, or 0. Like `ended`, it is here to save decoding the state."""
    latest_step: int = 0

    @property
    def game(self) -> Game:
        return self.ruleset.game

    @property
    def state(self) -> Encounter:
        """Decodes a fresh copy each time. Only the encoded form is kept, so that a thousand fights stay small."""
        return encounters.decode_state(self.record.state)


@dataclass(slots=True)
class Channel:
    last_roll: int
    fight: Fight | None = None
    unreadable: bool = False
    """Whether its latest encounter is stored but damaged."""

    @property
    def live(self) -> Fight | None:
        return self.fight if self.fight and not self.fight.ended else None


class Channels:
    def __init__(self, store: Store, saved_data: SavedData) -> None:
        self._store = store
        self._saved_data = saved_data
        self._channels: LRUCache[int, Channel] = LRUCache(4096)
        self._decoded: LRUCache[int, tuple[bytes, Encounter]] = LRUCache(64)
        self._large: LRUCache[str, Ruleset] = LRUCache(universes.CACHE_BYTES, universes.cached_size)
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def keep_decoded(self, record: Record, state: Encounter) -> None:
        """Saves the next step in a busy channel from decoding what this one has just encoded."""
        self._decoded[record.id] = record.state, state
        self._limit_large_universes(self._channels.get(record.channel_id))

    def _limit_large_universes(self, used: Channel | None) -> None:
        """A fight keeps its Universe in memory, so channels go with the large Universe that has been idle longest."""
        if not used or not used.fight or len((ruleset := used.fight.ruleset).data) <= universes.LARGE_BYTES:
            return
        before = set(self._large)
        self._large[ruleset.digest] = ruleset
        if idle := before.difference(self._large):
            # cachetools counts any other way of reading a value as a use.
            for id in list(self._channels):
                if (fight := Cache.__getitem__(self._channels, id).fight) and fight.ruleset.digest in idle:
                    del self._channels[id]

    def shared_state(self, fight: Fight) -> Encounter:
        """The fight's state, which must not be changed."""
        encoded, state = self._decoded.get(fight.record.id, (None, None))
        return state if state and encoded is fight.record.state else fight.state

    def lock(self, channel_id: int) -> asyncio.Lock:
        """Held from reading a channel's state until its next state is committed, and never across Discord."""
        if (lock := self._locks.get(channel_id)) is None:
            lock = self._locks[channel_id] = asyncio.Lock()
        return lock

    async def get(self, channel_id: int) -> Channel:
        if channel := self._channels.get(channel_id):
            return channel
        async with self.lock(channel_id):
            return await self.get_locked(channel_id)

    async def get_locked(self, channel_id: int) -> Channel:
        if channel := self._channels.get(channel_id):
            return channel
        record, last_roll = await self._store.encounters.latest_with_last_roll(channel_id)
        channel = Channel(last_roll, await self.open(record) if record else None)
        channel.unreadable = bool(record and not channel.fight)
        self._channels[channel_id] = channel
        self._limit_large_universes(channel)
        return channel

    async def open(self, record: Record) -> Fight | None:
        try:
            state = encounters.decode_state(record.state)
            ruleset = await self._saved_data.ruleset(record.universe)
        except DecodeError, ValueError, TypeError:
            log.warning("Encounter %d in channel %d can't be read", record.id, record.channel_id, exc_info=True)
            return None
        return Fight(record, ruleset, state.phase == "ended", state.window)

    async def fight(self, channel_id: int) -> Fight:
        """The encounter here, even if it has ended."""
        channel = await self.get(channel_id)
        if not channel.fight:
            raise no_fight(channel)
        return channel.fight

    async def stored(self, encounter_id: int) -> Encounter | None:
        """The latest state of any encounter, in any channel."""
        record = await self._store.encounters.get(encounter_id)
        fight = await self.open(record) if record else None
        return fight.state if fight else None

    async def viewer(self, origin: Origin, encounter_id: int) -> Viewer:
        """An encounter's secrets are its GMs'. Outside one, they are for the server's GMs."""
        if not encounter_id:
            return Viewer(origin.actor.id, await self._saved_data.runs_games(origin))
        return viewer(await self.stored(encounter_id), origin.actor.id)

    async def past(self, channel_id: int, most: int = PAST_FIGHTS) -> list[Fight]:
        """The channel's latest readable encounters, newest first."""
        records = await self._store.encounters.in_channel(channel_id, most)
        return [fight for record in records if (fight := await self.open(record))]

    async def game(self, origin: Origin, universe: str = "") -> Game:
        """That of the Universe named, or of the encounter under way, or else this channel's default."""
        fight = None if universe else (await self.get(origin.channel_id)).live
        return fight.game if fight else (await self._saved_data.universe(origin, universe)).game

    async def pool_game(self, origin: Origin) -> Game:
        return (await self.game(origin)).for_pools

    def forget(self, channel_id: int) -> None:
        self._channels.pop(channel_id, None)
        self._decoded.clear()


def no_fight(channel: Channel) -> Refusal:
    if channel.unreadable:
        return Refusal(
            "This channel's encounter is damaged and can't be read. The bot's host can restore a backup,"
            " or a GM can begin a new one:",
            "/init begin",
        )
    return Refusal("There is no encounter here. A GM begins one with:", "/init begin")
