"""Each user's and each server's share of the bot: how often their commands run, and whose heavy work is next."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Iterator
from contextlib import asynccontextmanager, contextmanager
from time import monotonic
from weakref import WeakValueDictionary

from cachetools import LRUCache

from bot.delivery.rate_limit import Rate
from bot.interactions.holds import reporting_holds
from bot.play import heavy
from bot.play.saved_data import Origin
from bot.rules.errors import Refusal
from bot.rules.model import saved_requests as saved
from bot.rules.model import table_requests as table
from bot.rules.model.requests import Amend

HEAVY = (
    saved.ImportCharacters, saved.ImportToLibrary, saved.ImportUniverse, table.ImportEncounter,
    saved.ExportCharacters, saved.ExportLibrary, saved.ExportUniverse, table.ExportEncounter,
    saved.ExportData, saved.EraseData, table.TellStory, table.ShowOdds, table.ViewWaiting, Amend,
)  # fmt: skip
"""The requests that wait for a turn. Their handlers work through `heavy.run` and `heavy.part_sizes`."""

COMMANDS_PER_SECOND, COMMAND_BURST, LONGEST_DELAY = 20, 100, 1.5
FLOODING, FLOOD_PER_SECOND = 10, 40
"""This far into a burst, its commands are spread out if the bot is shared, and heavy work does not pause for them."""
KEYSTROKE_SPACING = 3
"""In spacing a keystroke counts as this many commands, since suggestions are worked out without a break."""
FREE_HOLD_SECONDS = 0.004
"""A command may hold the event loop this long at a stretch, for nothing."""
HELD_MS_PER_SECOND, HELD_MS_BURST = 10, 200
"""What one user's commands may take beyond that. At 1% of the time, it stays out of others' 99th percentile."""
SECONDS_PER_COMMAND = 0.005
"""The steps of a large fight don't queue. Their time on a heavy thread counts as further commands."""
SHARED_FOR_SECONDS = 60

USER_QUEUE, SERVER_QUEUE = 8, 32
SERVER_AT_ONCE, ALL_AT_ONCE = 2, 4
"""A user has one job under way at a time, so their longest leaves room both in their server and in the bot."""
LONGEST_WAIT = 600
"""Discord takes an answer for 15 minutes, and the job itself needs some of them."""
PAUSED_MS_PER_SECOND, PAUSED_MS_BURST = 800, 200
"""However busy the bot is, heavy work keeps a fifth of the time."""
SHARE, FREE_SECONDS, LONGEST_REST = 0.1, 15, 10
"""Past their free seconds, a user rests between jobs, so that theirs run for only this share of the time."""

LEAST_SECONDS = 0.5
"""What any job counts as, since even a quick one leaves work behind, such as drawing an imported fight."""

USER_FULL = f"You already have {USER_QUEUE} slow commands waiting, and this one changed nothing. Let those finish."
SERVER_FULL = "This server has too many slow commands waiting, and this one changed nothing. Try again in a minute."
WAITED_TOO_LONG = "That waited too long behind other slow commands, and changed nothing. Try it again."


class _Queue:
    def __init__(self, at_once: int, most: int, when_full: str) -> None:
        self.front = asyncio.Semaphore(at_once)
        self._room = most
        self._when_full = when_full

    @contextmanager
    def place(self) -> Iterator[None]:
        if not self._room:
            raise Refusal(self._when_full)
        self._room -= 1
        try:
            yield
        finally:
            self._room += 1


class _Allowance:
    def __init__(self, commands_per_second: float) -> None:
        self.commands = Rate(commands_per_second, COMMAND_BURST)
        self.spacing = Rate(FLOOD_PER_SECOND, FLOODING)
        self.held_ms = Rate(HELD_MS_PER_SECOND, HELD_MS_BURST)
        self.heavy_seconds = Rate(SHARE, FREE_SECONDS)

    def charge_hold(self, seconds: float) -> None:
        if seconds > FREE_HOLD_SECONDS:
            self.held_ms.charge(1000 * (seconds - FREE_HOLD_SECONDS))

    def charge_pausable(self, seconds: float) -> None:
        self.commands.charge(seconds / SECONDS_PER_COMMAND)
        self.spacing.charge(seconds / SECONDS_PER_COMMAND, LONGEST_DELAY / 2)


class FairShare:
    def __init__(self, commands_per_second: float | None) -> None:
        """Without a rate, as in a simulation, nothing waits for the clock, and only the queues apply."""
        self._commands_per_second = commands_per_second
        self._allowances: LRUCache[int, _Allowance] = LRUCache(1024)
        self._users: WeakValueDictionary[int, _Queue] = WeakValueDictionary()
        self._servers: WeakValueDictionary[int, _Queue] = WeakValueDictionary()
        self._everyone = asyncio.Semaphore(ALL_AT_ONCE)
        self._paused_ms = Rate(PAUSED_MS_PER_SECOND, PAUSED_MS_BURST)
        self._latest_user = 0
        self._shared_until = 0.0

    @property
    def _is_shared(self) -> bool:
        """Someone who has the bot to themselves can hold nobody up."""
        return monotonic() < self._shared_until

    def _allowance(self, user: int) -> _Allowance | None:
        if not self._commands_per_second:
            return None
        if not (found := self._allowances.get(user)):
            found = self._allowances[user] = _Allowance(self._commands_per_second)
        return found

    def delay(self, user: int) -> float | None:
        """How long their next command waits; None if it would wait too long to be answered."""
        if not (allowed := self._allowance(user)):
            return 0
        rates = [allowed.commands, allowed.spacing] if self._is_shared else [allowed.commands]
        if (wait := max(rate.wait for rate in (*rates, allowed.held_ms))) > LONGEST_DELAY:
            return None
        for rate in rates:
            rate.reserve()
        return wait

    def takes_keystroke(self, user: int) -> bool:
        """Suggestions can't wait, so they are given now or not at all."""
        if self.delay(user) != 0:
            return False
        if self._is_shared and (allowed := self._allowance(user)):
            allowed.spacing.charge(KEYSTROKE_SPACING - 1)
        return True

    async def metered[T](self, origin: Origin, work: Awaitable[T]) -> T:
        """Runs a command ahead of heavy work, and at its user's expense unless they have the bot to themselves."""
        if not (allowed := self._allowance(user := origin.actor.id)):
            return await work
        if self._latest_user not in (0, user):
            self._shared_until = monotonic() + SHARED_FOR_SECONDS
        self._latest_user = user
        if not self._is_shared:
            return await work
        flooding = allowed.commands.used > FLOODING

        def make_way() -> None:
            # In its turn a command has no payer, and would only be pausing itself.
            if not flooding and heavy.payer.get() and not self._paused_ms.wait:
                self._paused_ms.charge(1000 * heavy.make_way())

        try:
            with heavy.payer.set(allowed.charge_pausable):
                return await reporting_holds(work, make_way, allowed.charge_hold)
        finally:
            heavy.resume()

    @asynccontextmanager
    async def turn(self, origin: Origin) -> AsyncIterator[None]:
        """Each queue is first come, first served, and only its front joins the next. That makes them take turns."""
        id, arrived = origin.actor.id, monotonic()
        user = self._users.setdefault(id, _Queue(1, USER_QUEUE, USER_FULL))
        server = self._servers.setdefault(origin.guild_id or id, _Queue(SERVER_AT_ONCE, SERVER_QUEUE, SERVER_FULL))
        allowed = self._allowance(id)
        with user.place(), server.place(), heavy.payer.set(None):
            async with user.front:
                if allowed and self._is_shared and (rest := allowed.heavy_seconds.wait):
                    await asyncio.sleep(rest)
                async with server.front, self._everyone:
                    if (start := monotonic()) - arrived > LONGEST_WAIT:
                        raise Refusal(WAITED_TOO_LONG)
                    try:
                        yield
                    finally:
                        if allowed:
                            allowed.heavy_seconds.charge(max(LEAST_SECONDS, monotonic() - start), LONGEST_REST)
