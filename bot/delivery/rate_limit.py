"""Rate limits: on what the bot sends to Discord, and on what one user sends to the bot."""

import asyncio
from time import monotonic

from cachetools import LRUCache

REQUESTS_PER_SECOND = 45
"""Discord allows a bot 50 outside its replies, and bans one that keeps running into that."""
COMMANDS_PER_SECOND, COMMAND_BURST, LONGEST_DELAY = 20, 100, 1.5


class Rate:
    def __init__(self, per_second: float, burst: int) -> None:
        self._gap = 1 / per_second
        self._allowance = (burst - 1) * self._gap
        self._reserved_until = 0.0

    @property
    def wait(self) -> float:
        """Seconds until the next request may go."""
        return max(0.0, self._reserved_until - self._allowance - monotonic())

    def reserve(self) -> float:
        """Reserves the next slot, and returns the seconds until it."""
        wait = self.wait
        self._reserved_until = max(self._reserved_until, monotonic()) + self._gap
        return wait


class GlobalRateLimit:
    """Spaces out the requests that count against Discord's global limit. New messages overtake edits."""

    def __init__(self, per_second: float | None) -> None:
        self._rate = Rate(per_second, burst=2) if per_second else None
        self._requests = asyncio.Lock()
        self._edits = asyncio.Lock()

    async def acquire(self) -> None:
        if self._rate:
            # Reserved only after the wait: slots reserved in advance would all fall due together after a stall.
            async with self._requests:
                await asyncio.sleep(self._rate.wait)
                self._rate.reserve()

    async def wait_until_free(self) -> None:
        """Waits for a free slot without reserving it, since by then there may be nothing to send."""
        if self._rate:
            async with self._edits, self._requests:
                await asyncio.sleep(self._rate.wait)


class UserRateLimit:
    """Slows down one user who sends far more than anyone could type, so that nobody else is held up."""

    def __init__(self, per_second: float | None) -> None:
        self._per_second = per_second
        self._users: LRUCache[int, Rate] = LRUCache(1024)

    def delay(self, user: int) -> float | None:
        """How long their next command waits; None if it would wait too long to be answered."""
        if not self._per_second:
            return 0
        if (rate := self._users.get(user)) is None:
            rate = self._users[user] = Rate(self._per_second, COMMAND_BURST)
        return None if rate.wait > LONGEST_DELAY else rate.reserve()
