"""Runs heavy work so that it stands aside for replies. Whose turn it is, is up to interactions/fair_share.py.

The state is the module's, because what is being shared out is the process's one interpreter lock.
"""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from sys import monitoring
from threading import get_ident
from time import perf_counter, process_time, sleep
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

THREADS = 6
PAUSE_SECONDS = 0.01
SWITCH_SECONDS = 0.0002
"""How long the event loop waits for the interpreter after each system call, until a pause has begun."""
PART_SECONDS, FIRST_PART, LARGEST_PART = 0.002, 8, 1024
_TOOL = 4
"""An id that Python reserves for no debugger or profiler."""

_thread_ids: set[int] = set()
_threads = ThreadPoolExecutor(THREADS, "heavy", lambda: _thread_ids.add(get_ident()))
_usual_switch_seconds = sys.getswitchinterval()
_running = 0
_paused_until = 0.0


def make_way() -> None:
    """Pauses all heavy work for as long as a reply usually takes."""
    global _paused_until
    _paused_until = perf_counter() + PAUSE_SECONDS
    if _running:
        # Watching slows every thread a little, so it begins only once a reply meets heavy work.
        monitoring.set_events(_TOOL, monitoring.events.PY_START | monitoring.events.JUMP)


def _pause_left() -> float:
    return max(0, _paused_until - perf_counter())


def _stand_aside(*where: object) -> None:
    """Python calls this at each function and each turn of a loop, so the work itself needs no pausing points."""
    if get_ident() in _thread_ids and perf_counter() < _paused_until:
        while left := _pause_left():
            sleep(left)


monitoring.use_tool_id(_TOOL, "boonbane")
monitoring.register_callback(_TOOL, monitoring.events.PY_START, _stand_aside)
monitoring.register_callback(_TOOL, monitoring.events.JUMP, _stand_aside)


async def run(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Runs a function on a thread that `make_way` can pause."""
    global _running
    _running += 1
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        return await asyncio.get_running_loop().run_in_executor(_threads, lambda: work(*args, **kwargs))
    finally:
        _running -= 1
        if not _running:
            sys.setswitchinterval(_usual_switch_seconds)
            monitoring.set_events(_TOOL, monitoring.events.NO_EVENTS)


async def part_sizes() -> AsyncIterator[int]:
    """How many rows to take next, for a loop over the database. A part can't be paused, so each is kept short."""
    size = FIRST_PART
    while True:
        while left := _pause_left():  # noqa: ASYNC110
            await asyncio.sleep(left)
        start = process_time()
        yield size
        fitting = int(size * PART_SECONDS / max(process_time() - start, 1e-6))
        size = max(FIRST_PART, min(fitting, 2 * size, LARGEST_PART))
