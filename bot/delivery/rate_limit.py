"""Rates, and the limit on what the bot sends to Discord."""

import asyncio
from math import inf
from time import monotonic

REQUESTS_PER_SECOND = 45
"""Discord allows a bot 50 outside its replies, and bans one that keeps running into that."""


class Rate:
    def __init__(self, per_second: float, burst: int) -> None:
        self._gap = 1 / per_second
        self._allowance = (burst - 1) * self._gap
        self._reserved_until = 0.0

    @property
    def wait(self) -> float:
        """Seconds until the next request may go."""
        return max(0.0, self._reserved_until - self._allowance - monotonic())

    @property
    def used(self) -> float:
        """How many slots of the burst are taken."""
        return max(0.0, self._reserved_until - monotonic()) / self._gap

    def reserve(self) -> float:
        """Reserves the next slot, and returns the seconds until it."""
        wait = self.wait
        self.charge(1)
        return wait

    def charge(self, slots: float, longest_wait: float = inf) -> None:
        now = monotonic()
        until = max(self._reserved_until, now) + slots * self._gap
        self._reserved_until = min(until, now + self._allowance + longest_wait)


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
