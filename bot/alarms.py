"""Turn clocks. They live in the database; one timer waits for the earliest, and nothing polls."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from bot.rules.encounter.clock import THE_CLOCK
from bot.rules.errors import Refusal
from bot.rules.requests import Request, Tick
from bot.shelf import Origin
from bot.store import encounters
from bot.store.database import Database
from bot.store.errors import StoreError

RETRY_SECONDS = 60
log = logging.getLogger(__name__)


class Alarms:
    def __init__(
        self, database: Database, play: Callable[[Origin, Request], Awaitable[None]], now: Callable[[], float]
    ) -> None:
        self._database = database
        self._play = play
        self._now = now
        self._timer: asyncio.TimerHandle | None = None
        self._wake_at = 0.0
        self._ringing: set[asyncio.Task[None]] = set()
        self._one_at_a_time = asyncio.Lock()

    def expect(self, due_at: float | None) -> None:
        if due_at is not None and (not self._timer or due_at < self._wake_at):
            self.stop()
            self._wake_at = due_at
            self._timer = asyncio.get_running_loop().call_later(max(0, due_at - self._now()), self._wake)

    async def resume(self) -> None:
        self.expect(await self._database.run(encounters.earliest_due))

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    def _wake(self) -> None:
        self._timer = None
        task = asyncio.create_task(self._ring())
        self._ringing.add(task)
        task.add_done_callback(self._ringing.discard)

    async def _ring(self) -> None:
        try:
            async with self._one_at_a_time:
                for id, guild_id, channel_id, due_at in await self._database.run(encounters.due, self._now()):
                    try:
                        await self._play(Origin(THE_CLOCK, guild_id, channel_id), Tick(fight=id))
                    except StoreError:
                        raise
                    except Exception as error:
                        if not isinstance(error, Refusal):
                            log.exception("The turn clock of encounter %d broke, and has been stopped", id)
                        await self._database.run(encounters.drop_alarm, id, due_at)
                await self.resume()
        except Exception:
            log.exception("The turn clocks could not ring, and will try again")
            self.expect(self._now() + RETRY_SECONDS)
