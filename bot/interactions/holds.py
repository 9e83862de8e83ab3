"""Measures how long a coroutine holds the event loop."""

from collections.abc import Awaitable, Callable, Generator
from time import thread_time
from types import coroutine
from typing import Any


@coroutine
def reporting_holds[T](
    work: Awaitable[T], begin: Callable[[], None], report: Callable[[float], None]
) -> Generator[Any, None, T]:
    """Awaits the work. Each stretch between two of its waits is announced, and its processor time reported."""
    steps = work.__await__()
    thrown: BaseException | None = None
    while True:
        begin()
        start = thread_time()
        try:
            awaited = steps.throw(thrown) if thrown else steps.send(None)
        except StopIteration as finished:
            result: T = finished.value
            return result
        finally:
            report(thread_time() - start)
            thrown = None
        try:
            yield awaited
        except BaseException as error:
            thrown = error
