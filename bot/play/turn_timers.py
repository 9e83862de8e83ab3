"""Turn clocks and reminders. They live in the database, and one timer waits for the earliest."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from bot.play.saved_data import Origin
from bot.rules.encounter.clock import DOWNTIME_SECONDS, THE_CLOCK
from bot.rules.errors import Refusal
from bot.rules.model.requests import RemindCall, Request, Tick
from bot.store.errors import StoreError
from bot.store.store import Store

RETRY_SECONDS = 60

log = logging.getLogger(__name__)


class TurnTimers:
    def __init__(
        self,
        store: Store,
        play: Callable[[Origin, Request], Awaitable[None]],
        now: Callable[[], float],
        longest_sleep: float,
    ) -> None:
        self._store = store
        self._play = play
        self._now = now
        self._longest_sleep = longest_sleep
        self._timer: asyncio.TimerHandle | None = None
        self._wake_at = 0.0
        self._latest_time = 0.0
        self._tasks: set[asyncio.Task[None]] = set()
        self._one_at_a_time = asyncio.Lock()

    def expect(self, due_at: float | None) -> None:
        """Makes sure that the timer wakes by this time."""
        if due_at is not None and (not self._timer or due_at < self._wake_at):
            self._wake_at = due_at
            self._sleep()
        elif self._timer and self._wake_at < self._now():
            self._sleep()

    async def resume(self) -> None:
        if await self._store.encounters.ahead_of_clock(self._now() + DOWNTIME_SECONDS):
            self.expect(self._now())
        await self._expect_earliest()

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    async def _expect_earliest(self) -> None:
        self.expect(await self._store.encounters.earliest_due())
        self.expect(await self._store.group_checks.earliest_due())

    def _sleep(self) -> None:
        """Sleeps in short spells, because the system clock may jump and the event loop's timers wouldn't notice."""
        self.stop()
        self._latest_time = now = self._now()
        seconds = min(self._longest_sleep, max(0, self._wake_at - now))
        self._timer = asyncio.get_running_loop().call_later(seconds, self._wake)

    def _wake(self) -> None:
        self._timer = None
        if self._latest_time - DOWNTIME_SECONDS < self._now() < self._wake_at:
            self._sleep()
            return
        task = asyncio.create_task(self._play_due())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _play_due(self) -> None:
        try:
            async with self._one_at_a_time:
                for id, guild_id, channel_id in await self._store.encounters.ahead_of_clock(
                    self._now() + DOWNTIME_SECONDS
                ):
                    await self._attempt(guild_id, channel_id, Tick(fight=id))
                for id, guild_id, channel_id, due_at in await self._store.encounters.due(self._now()):
                    if not await self._attempt(guild_id, channel_id, Tick(fight=id)):
                        await self._store.encounters.drop_timer(id, due_at)
                for id, guild_id, channel_id in await self._store.group_checks.due(self._now()):
                    if not await self._attempt(guild_id, channel_id, RemindCall(id)):
                        await self._store.group_checks.drop_reminder(id)
                await self._expect_earliest()
        except Exception:
            log.exception("The turn clocks could not be run, and will be tried again")
            self.expect(self._now() + RETRY_SECONDS)

    async def _attempt(self, guild_id: int, channel_id: int, request: Request) -> bool:
        """One channel that fails must not keep the others' timers from running."""
        try:
            await self._play(Origin(THE_CLOCK, guild_id, channel_id), request)
        except StoreError:
            raise
        except Exception as error:
            if not isinstance(error, Refusal):
                log.exception("A clock in channel %d broke, and has been stopped", channel_id)
            return False
        return True
