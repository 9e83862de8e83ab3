import asyncio

import pytest

from bot.interactions import fair_share
from bot.interactions.fair_share import ALL_AT_ONCE, SERVER_QUEUE, USER_QUEUE, FairShare
from bot.play import heavy
from bot.play.saved_data import Origin
from bot.rules.encounter.resolution import Actor
from bot.rules.errors import Refusal


def origin(user, server=1):
    return Origin(Actor(user, "Someone"), server, 1)


async def settle():
    for _ in range(10):
        await asyncio.sleep(0)


class Jobs:
    """Jobs that stay under way until they are told to finish."""

    def __init__(self):
        self.share = FairShare(None)
        self.started, self.tasks, self._done = [], {}, {}

    async def add(self, user, *names, server=1):
        async def job(name):
            async with self.share.turn(origin(user, server)):
                self.started.append(name)
                await self._done[name].wait()

        for name in names:
            self._done[name] = asyncio.Event()
            self.tasks[name] = asyncio.create_task(job(name))
        await settle()

    async def finish(self, *names):
        for name in names:
            self._done[name].set()
            await settle()


@pytest.fixture
async def jobs():
    yield (jobs := Jobs())
    for task in jobs.tasks.values():
        task.cancel()
    await asyncio.gather(*jobs.tasks.values(), return_exceptions=True)


@pytest.fixture
def clock(monkeypatch):
    """Stands still, but for what a test adds to `now` and `worked`."""

    class Clock:
        now, worked = 1000.0, 0.0

    for module in ("bot.interactions.fair_share", "bot.delivery.rate_limit"):
        monkeypatch.setattr(f"{module}.monotonic", lambda: Clock.now)
    monkeypatch.setattr("bot.interactions.holds.thread_time", lambda: Clock.worked)
    return Clock


async def test_a_backlog_runs_in_order_and_holds_up_nobody_else(jobs):
    await jobs.add(1, "a1", "a2", "a3")
    await jobs.add(2, "neighbour")
    await jobs.add(3, "stranger", server=2)
    assert jobs.started == ["a1", "neighbour", "stranger"]
    await jobs.finish("a1", "a2")
    assert jobs.started[3:] == ["a2", "a3"]


async def test_the_members_of_a_server_take_turns(jobs):
    for user, name in enumerate("abc"):
        await jobs.add(user, f"{name}1", f"{name}2")
    await jobs.finish("a1", "b1", "c1", "a2")
    assert jobs.started == ["a1", "b1", "c1", "a2", "b2", "c2"]


async def test_a_server_waits_for_one_job_of_busy_servers_and_not_for_their_backlogs(jobs):
    for user in range(10):
        await jobs.add(user, f"{user}a", f"{user}b", server=1 + user % 2)
    await jobs.add(99, "stranger", server=3)
    assert len(jobs.started) == ALL_AT_ONCE
    await jobs.finish("0a")
    assert jobs.started[-1] == "stranger"


async def test_a_users_queue_is_bounded_across_servers_and_has_room_again_after_a_job(jobs):
    await jobs.add(1, *range(USER_QUEUE))
    await jobs.add(1, "extra", server=2)
    assert "You already have" in jobs.tasks["extra"].exception().message
    await jobs.finish(0)
    await jobs.add(1, "later")
    assert not jobs.tasks["later"].done()


async def test_a_servers_queue_is_bounded_and_direct_messages_share_none(jobs):
    for user in range(100, 101 + SERVER_QUEUE):
        await jobs.add(user, user)
        await jobs.add(user, -user, server=0)
    assert [name for name, task in jobs.tasks.items() if task.done()] == [100 + SERVER_QUEUE]
    assert "This server" in jobs.tasks[100 + SERVER_QUEUE].exception().message


async def test_a_cancelled_job_gives_up_its_turn(jobs):
    await jobs.add(1, "running", "waiting", "last")
    for name in ("waiting", "running"):
        jobs.tasks[name].cancel()
    await settle()
    assert jobs.started == ["running", "last"]


async def test_a_job_that_could_no_longer_be_answered_is_not_begun(jobs, clock):
    await jobs.add(1, "long", "stale")
    clock.now += fair_share.LONGEST_WAIT + 1
    await jobs.finish("long")
    assert jobs.started == ["long"] and isinstance(jobs.tasks["stale"].exception(), Refusal)


async def test_a_user_rests_between_jobs_only_once_their_free_seconds_are_spent(clock, monkeypatch):
    share, rests = FairShare(20), []

    async def rest(seconds):
        rests.append(seconds)

    monkeypatch.setattr(asyncio, "sleep", rest)
    for user, seconds in [*[(1, 2)] * 4, (1, 60), (2, 1)]:
        async with share.turn(origin(user)):
            clock.now += seconds
    assert not rests
    for user in (1, 2):
        await share.metered(origin(user), asyncio.to_thread(int))
    async with share.turn(origin(1)):
        assert rests == [fair_share.LONGEST_REST - 1]


async def test_commands_that_hold_the_loop_slow_their_user_only_when_the_bot_is_shared(clock):
    share = FairShare(20)

    async def play(user, seconds, times):
        async def command():
            await asyncio.sleep(0)
            clock.worked += seconds

        for _ in range(times):
            await share.metered(origin(user), command())

    await play(1, 0.1, times=20)
    assert share.delay(1) == 0
    await play(2, 0.002, times=1000)
    await play(1, 0.1, times=20)
    assert (share.delay(1), share.delay(2)) == (None, 0)
    clock.now += 300
    assert share.delay(1) == 0


async def test_a_metered_command_can_be_cancelled():
    share = FairShare(20)
    await share.metered(origin(1), asyncio.sleep(0))
    task = asyncio.create_task(share.metered(origin(2), asyncio.Event().wait()))
    await settle()
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task


async def test_a_burst_is_spread_out_once_the_bot_is_shared(clock):
    share = FairShare(20)
    assert {share.delay(1) for _ in range(50)} == {0}
    for user in (1, 2):
        await share.metered(origin(user), asyncio.sleep(0))
    delays = [share.delay(2) for _ in range(100)]
    assert delays[5] == 0 < delays[20] < delays[50] and delays[-1] is None


async def test_a_step_of_a_large_fight_spaces_out_the_next_but_never_has_it_refused(clock):
    share = FairShare(20)
    await share.metered(origin(1), asyncio.sleep(0))

    async def large_step():
        heavy.payer.get()(0.4)

    await share.metered(origin(2), large_step())
    assert share.delay(1) == 0 < share.delay(2) < fair_share.LONGEST_DELAY


async def test_a_quick_typist_gets_every_suggestion_but_a_volley_of_keystrokes_does_not(clock):
    share = FairShare(20)
    for user in (1, 2):
        await share.metered(origin(user), asyncio.sleep(0))
    for _ in range(100):
        clock.now += 0.1
        assert share.takes_keystroke(1)
    assert 3 <= sum(share.takes_keystroke(2) for _ in range(10)) <= 4
