"""Carrying out an erasure to its end, across a restart if need be."""

import asyncio
import logging

from bot.courier import Courier
from bot.shelf import Shelf
from bot.store import erasure
from bot.store.database import Database
from bot.store.documents import Player, Server
from bot.store.erasure import Scope
from bot.tables import Tables

log = logging.getLogger(__name__)


class Eraser:
    def __init__(self, database: Database, shelf: Shelf, tables: Tables, courier: Courier) -> None:
        self._database = database
        self._shelf = shelf
        self._tables = tables
        self._courier = courier
        self._one_at_a_time = asyncio.Lock()

    async def erase(self, scope: Scope, id: int, prompt: int) -> None:
        await self._database.run(erasure.begin, scope, id, prompt)
        async with self._one_at_a_time:
            if (scope, id) in await self._database.run(erasure.unfinished):
                await self._carry_out(scope, id)

    async def resume(self) -> None:
        async with self._one_at_a_time:
            for scope, id in await self._database.run(erasure.unfinished):
                try:
                    await self._carry_out(scope, id)
                except Exception:
                    log.exception("An erasure is unfinished, and will be taken up again at the next start")
            await self._database.empty_log()

    async def _carry_out(self, scope: Scope, id: int) -> None:
        await (self._erase_user(id) if scope == "me" else self._erase_server(id))
        await self._database.run(erasure.finish, scope, id)
        await self._database.empty_log()

    async def _erase_user(self, user: int) -> None:
        run, tables = self._database.run, self._tables
        await run(erasure.drop_user, user)
        self._shelf.forget(Player, user)
        async for after, up_to in self._database.stretches():
            for id, channel in await run(erasure.encounters_of_user, user, after, up_to):
                async with tables.lock(channel):
                    await run(erasure.leave_encounter, id, user)
                    tables.forget(channel)
                if (fight := (await tables.get(channel)).live) and fight.record.id == id:
                    self._courier.redraw(fight)
            await run(erasure.leave_steps, user, after, up_to)

    async def _erase_server(self, guild: int) -> None:
        run, tables = self._database.run, self._tables
        for id, channel in await run(erasure.encounters_of_server, guild):
            async with tables.lock(channel):
                await run(erasure.drop_encounter, id)
                tables.forget(channel)
        async for after, up_to in self._database.stretches():
            for channel in await run(erasure.drop_steps, guild, after, up_to):
                tables.forget(channel)
        for player in await run(erasure.drop_server, guild):
            self._shelf.forget(Player, player)
        self._shelf.forget(Server, guild)
