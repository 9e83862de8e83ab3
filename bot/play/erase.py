"""Carrying out an erasure to its end, across a restart if need be."""

import asyncio
import logging
from collections.abc import Callable

from bot.play import heavy
from bot.play.channels import Channels, Fight
from bot.play.saved_data import SavedData
from bot.rules.model.saved_requests import DataScope
from bot.store.documents import Player, Server
from bot.store.erasure import without_user
from bot.store.store import Store

log = logging.getLogger(__name__)


class Eraser:
    def __init__(
        self, store: Store, saved_data: SavedData, channels: Channels, redraw: Callable[[Fight], None]
    ) -> None:
        self._store = store
        self._saved_data = saved_data
        self._channels = channels
        self._redraw = redraw
        self._one_at_a_time = asyncio.Lock()

    async def erase(self, scope: DataScope, id: int, prompt: int) -> None:
        await self._store.erasure.begin(scope, id, prompt)
        async with self._one_at_a_time:
            if (scope, id) in await self._store.erasure.unfinished():
                await self._carry_out(scope, id)

    async def resume(self) -> None:
        async with self._one_at_a_time:
            for scope, id in await self._store.erasure.unfinished():
                try:
                    await self._carry_out(scope, id)
                except Exception:
                    log.exception("An erasure is unfinished, and will be taken up again at the next start")
            await self._store.empty_log()

    async def _carry_out(self, scope: DataScope, id: int) -> None:
        await (self._erase_user(id) if scope == "me" else self._erase_server(id))
        await self._store.erasure.finish(scope, id)
        await self._store.empty_log()

    async def _erase_user(self, user: int) -> None:
        channels = self._channels
        await self._store.erasure.drop_user(user)
        self._saved_data.forget(Player, user)
        async for after, up_to in self._store.steps.id_ranges(heavy.part_sizes()):
            for id, channel in await self._store.erasure.encounters_of_user(user, after, up_to):
                async with channels.lock(channel):
                    # Scrubbed between two transactions, since a large fight takes seconds.
                    names, scrubbed = await heavy.run(without_user, user, *await self._store.erasure.undo_stack(id))
                    await self._store.erasure.leave_encounter(id, user, names, scrubbed)
                    channels.forget(channel)
                if (fight := (await channels.get(channel)).live) and fight.record.id == id:
                    self._redraw(fight)
            await self._store.erasure.leave_steps(user, after, up_to)

    async def _erase_server(self, guild: int) -> None:
        channels = self._channels
        for id, channel in await self._store.erasure.encounters_of_server(guild):
            async with channels.lock(channel):
                await self._store.erasure.drop_encounter(id)
                channels.forget(channel)
        async for after, up_to in self._store.steps.id_ranges(heavy.part_sizes()):
            for channel in await self._store.erasure.drop_steps(guild, after, up_to):
                channels.forget(channel)
        for player in await self._store.erasure.drop_server(guild):
            self._saved_data.forget(Player, player)
        self._saved_data.forget(Server, guild)
