"""Runs heavy work so that it stands aside for replies. Whose turn it is, is up to interactions/fair_share.py.

The state is the module's, because what is being shared out is the process's one interpreter lock.
"""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from sys import monitoring
from threading import Event, get_ident
from time import perf_counter, process_time, thread_time

from bot.rules.model.state import Encounter

THREADS = 6
PAUSE_SECONDS = 0.025
"""The longest that a pause outlasts a reply's latest stretch of work, as when it waits for Discord."""
SWITCH_SECONDS = 0.0002
"""How long the event loop waits for the interpreter after each system call, until a pause has begun."""
PART_SECONDS, FIRST_PART, LARGEST_PART = 0.002, 4, 1024
LARGE_FIGHT = 30
"""With more combatants, one step can take several times as long as a usual reply."""
_TOOL = 4
"""An id that Python reserves for no debugger or profiler."""
_EVENTS = (monitoring.events.PY_START, monitoring.events.JUMP)

payer: ContextVar[Callable[[float], None] | None] = ContextVar("payer", default=None)
"""Is told the processor time of each `run`."""

_threads = ThreadPoolExecutor(THREADS, "heavy")
_usual_switch_seconds = sys.getswitchinterval()
_working: set[int] = set()
"""The threads that are running heavy work and have not paused."""
_running = 0
_paused_until = _cut_short = 0.0
_paused_for: dict[object, float] = {}
_resumed = Event()


monitoring.use_tool_id(_TOOL, "boonbane")


def make_way() -> float:
    """Pauses all heavy work for this task. Returns by how many seconds pauses have grown since the last call."""
    global _paused_until, _cut_short
    added, _cut_short = PAUSE_SECONDS - _pause_left() - _cut_short, 0
    _paused_until = _paused_for[asyncio.current_task()] = perf_counter() + PAUSE_SECONDS
    _resumed.clear()
    if _working:
        monitoring.set_events(_TOOL, sum(_EVENTS))
        _watch(_stand_aside)
    return added


def resume() -> None:
    """Ends this task's part in the pause, since it has replied or has heavy work of its own."""
    global _paused_until, _cut_short
    if _paused_for.pop(asyncio.current_task(), None):
        before, _paused_until = _pause_left(), max(_paused_for.values(), default=0)
        _cut_short += before - (left := _pause_left())
        if not left:
            _resumed.set()


def _pause_left() -> float:
    return max(0, _paused_until - perf_counter())


def _watch(callback: Callable[..., None] | None) -> None:
    """Python calls it in every thread, at each function and each turn of a loop, so work needs no pausing points."""
    for event in _EVENTS:
        monitoring.register_callback(_TOOL, event, callback)


def _stand_aside(*where: object) -> None:
    if (thread := get_ident()) in _working:
        _working.remove(thread)
        if not _working:
            # The calls would slow the reply too.
            _watch(None)
        while left := _pause_left():
            _resumed.wait(left)
        _working.add(thread)


async def run[**P, T](work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Runs a function on a thread that `make_way` can pause."""
    global _running
    took = 0.0

    def timed() -> T:
        nonlocal took
        start = thread_time()
        _working.add(get_ident())
        try:
            return work(*args, **kwargs)
        finally:
            _working.remove(get_ident())
            took = thread_time() - start

    resume()
    _running += 1
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        return await asyncio.get_running_loop().run_in_executor(_threads, timed)
    finally:
        _running -= 1
        if not _running:
            sys.setswitchinterval(_usual_switch_seconds)
            _watch(None)
            monitoring.set_events(_TOOL, monitoring.events.NO_EVENTS)
        if pay := payer.get():
            pay(took)


async def run_if[**P, T](slow: bool, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """For work that is usually quicker than the trip to a thread."""
    return await run(work, *args, **kwargs) if slow else work(*args, **kwargs)


def is_large(state: Encounter | None) -> bool:
    return state is not None and len(state.combatants) > LARGE_FIGHT


async def stand_aside() -> None:
    """For a loop on the event loop itself: lets other work run, and waits out any pause."""
    resume()
    await asyncio.sleep(0)
    while _pause_left():  # noqa: ASYNC110
        await asyncio.sleep(PART_SECONDS)


async def part_sizes() -> AsyncIterator[int]:
    """How many rows to take next, for a loop over the database. A part can't be paused, so each is kept short."""
    size = FIRST_PART
    while True:
        await stand_aside()
        start = process_time()
        yield size
        fitting = int(size * PART_SECONDS / max(process_time() - start, 1e-6))
        size = max(FIRST_PART, min(fitting, 2 * size, LARGEST_PART))
