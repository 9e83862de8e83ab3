"""Keeping to a rate."""

import asyncio
from collections.abc import Callable
from time import monotonic

REQUESTS_PER_SECOND = 45
"""Discord allows a bot 50 outside its replies, and bans one that keeps running into that."""


class Pace:
    def __init__(self, per_second: float, burst: int, clock: Callable[[], float] = monotonic) -> None:
        self._gap = 1 / per_second
        self._allowance = (burst - 1) * self._gap
        self._clock = clock
        self._booked_until = 0.0

    @property
    def wait(self) -> float:
        """How long the next turn is away."""
        return max(0.0, self._booked_until - self._allowance - self._clock())

    def book(self) -> float:
        """Takes the next turn, and says how long to wait for it."""
        wait = self.wait
        self._booked_until = max(self._booked_until, self._clock()) + self._gap
        return wait


class Gate:
    """Spaces out the requests that count against Discord's global limit. New messages overtake edits."""

    def __init__(self, per_second: float | None) -> None:
        self._pace = Pace(per_second, burst=4) if per_second else None
        self._edits = asyncio.Lock()

    async def for_post(self) -> None:
        if self._pace and (wait := self._pace.book()):
            await asyncio.sleep(wait)

    async def for_edit(self) -> None:
        async with self._edits:
            await self.for_post()
