import asyncio
import sys
from threading import Event, current_thread, main_thread

from bot.play import heavy, universes
from bot.rules.engine import resolver


async def test_work_stands_still_while_it_makes_way_and_leaves_the_interpreter_as_it_was(monkeypatch):
    begun, paused, wait = Event(), Event(), heavy._resumed.wait
    usual, turns, stop = sys.getswitchinterval(), 0, False

    def work():
        nonlocal turns
        begun.set()
        while not stop:
            turns += 1

    monkeypatch.setattr(heavy, "PAUSE_SECONDS", 600)
    monkeypatch.setattr(heavy, "_cut_short", 0)
    monkeypatch.setattr(heavy._resumed, "wait", lambda seconds: (paused.set(), wait(seconds)))
    task = asyncio.create_task(heavy.run(work))
    try:
        await asyncio.to_thread(begun.wait)
        heavy.make_way()
        assert await asyncio.to_thread(paused.wait, 30)
        before = turns
        await asyncio.to_thread(sum, range(100_000))
        assert turns == before
    finally:
        stop = True
        heavy.resume()
        await task
    assert sys.getswitchinterval() == usual and not sys.monitoring.get_events(heavy._TOOL)


async def test_a_pause_lasts_until_the_last_reply_is_made_and_costs_only_that_long(monkeypatch):
    monkeypatch.setattr(heavy, "PAUSE_SECONDS", 600)
    monkeypatch.setattr(heavy, "_cut_short", 0)
    replied = asyncio.Event()

    async def other_reply():
        heavy.make_way()
        await replied.wait()
        heavy.resume()

    charged, other = heavy.make_way(), asyncio.create_task(other_reply())
    await asyncio.sleep(0)
    waiting = asyncio.create_task(heavy.stand_aside())
    heavy.resume()
    assert not (await asyncio.wait([waiting], timeout=0.02))[0]
    replied.set()
    await asyncio.gather(other, waiting)
    assert charged > 500 > heavy.make_way()
    assert await heavy.run(sum, [1, 2]) == 3, "work never waits for its own command"


async def test_a_large_fight_is_played_off_the_event_loop_and_a_small_one_on_it(table, monkeypatch):
    threads, resolve = [], resolver.resolve
    monkeypatch.setattr(resolver, "resolve", lambda *given: (threads.append(current_thread()), resolve(*given))[1])
    await table.fight()
    await table.play(f"GM: /init add name:Rat count:{heavy.LARGE_FIGHT}")
    assert set(threads) == {main_thread()}
    assert "MISS" in await table.play("Rana: /attack target:Raider 1")
    assert threads[-1] is not main_thread() and "Rat" in table.tracker


async def test_fights_in_idle_large_universes_leave_memory_and_play_on(table, monkeypatch):
    monkeypatch.setattr(universes, "LARGE_BYTES", 1)
    monkeypatch.setattr(universes, "cached_size", lambda ruleset: universes.CACHE_BYTES // 2)
    await table.server.restart()
    channels = []
    for name in ("exodus", "driftward", "emberfall"):
        channels.append(table.go_to(name))
        await table.play(f"GM: /init begin universe:{name}")
    assert set(table.server.bot.channels._channels) == {channel.id for channel in channels[1:]}
    table.channel = channels[0]
    await table.play("GM: /init add name:Wolf")
