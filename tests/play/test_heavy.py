import asyncio
import sys
from threading import Event

from bot.play import heavy


async def test_work_stands_still_while_it_makes_way_and_leaves_the_interpreter_as_it_was(monkeypatch):
    begun, paused, resumed = Event(), Event(), Event()
    usual, turns, stop = sys.getswitchinterval(), 0, False

    def work():
        nonlocal turns
        begun.set()
        while not stop:
            turns += 1

    monkeypatch.setattr(heavy, "PAUSE_SECONDS", 600)
    monkeypatch.setattr(heavy, "_paused_until", 0)
    monkeypatch.setattr(heavy, "sleep", lambda seconds: (paused.set(), resumed.wait()))
    task = asyncio.create_task(heavy.run(work))
    try:
        await asyncio.to_thread(begun.wait)
        heavy.make_way()
        assert await asyncio.to_thread(paused.wait, 30)
        before = turns
        await asyncio.to_thread(sum, range(100_000))
        assert turns == before
    finally:
        heavy._paused_until, stop = 0, True
        resumed.set()
        await task
    assert sys.getswitchinterval() == usual and not sys.monitoring.get_events(heavy._TOOL)
