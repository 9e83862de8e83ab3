"""The store's named operations. Each call is one transaction, and is all that other packages know of the database."""

import time
from collections.abc import AsyncIterator, Callable, Coroutine
from pathlib import Path
from typing import Any, Concatenate

from bot.store import (
    beginnings,
    commit,
    documents,
    edits,
    encounters,
    erasure,
    export,
    group_checks,
    holdings,
    ledger,
    overlap,
    prompts,
    replies,
    snapshots,
    steps,
    universes,
)
from bot.store.database import Database, Work

STEPS_PER_RANGE = 500


class _Operations:
    def __init__(self, database: Database) -> None:
        self._database = database


def _awaited[**P, T](work: Work[P, T]) -> Callable[Concatenate[_Operations, P], Coroutine[Any, Any, T]]:
    """Makes a function of a connection into a method that runs it in a transaction."""
    return lambda self, /, *args, **kwargs: self._database.run(work, *args, **kwargs)


def _deferred[**P](work: Work[P, object]) -> Callable[Concatenate[_Operations, P], None]:
    """The same for a write that is safe to lose in a crash: the method returns at once, and the write follows."""
    return lambda self, /, *args, **kwargs: self._database.later(work, *args, **kwargs)


class Steps(_Operations):
    get = _awaited(steps.get)
    with_spends = _awaited(steps.with_spends)
    with_roll = _awaited(steps.with_roll)
    with_dice = _awaited(steps.with_dice)
    any_about = _awaited(steps.any_about)
    latest_of = _awaited(steps.latest_of)
    latest_rolls = _awaited(steps.latest_rolls)
    batch_of = _awaited(steps.batch_of)
    of_server = _awaited(steps.of_server)
    around_user = _awaited(steps.around_user)
    replay = _awaited(steps.replay)
    revealed_in = _awaited(steps.revealed_in)
    highest_id = _awaited(steps.highest_id)
    latest_time = _awaited(steps.latest_time)
    stale = _awaited(steps.stale)
    undelivered = _awaited(steps.undelivered)
    undelivered_channels = _awaited(steps.undelivered_channels)

    mark_stale = _deferred(steps.mark_stale)

    async def id_ranges(self, sizes: AsyncIterator[int] | None = None) -> AsyncIterator[tuple[int, int]]:
        """Covers all step ids as (after, up_to) ranges, each small enough that other work never waits long."""
        after = 0
        while up_to := await self._database.run(
            steps.range_end, after, await anext(sizes) if sizes else STEPS_PER_RANGE
        ):
            yield after, up_to
            after = up_to


class Replies(_Operations):
    interaction = _awaited(replies.interaction)
    restored_encounters = _awaited(replies.restored_encounters)
    is_taken = _awaited(replies.is_taken)
    mark_delivered = _deferred(replies.mark_delivered)


class Encounters(_Operations):
    get = _awaited(encounters.get)
    latest_with_last_roll = _awaited(encounters.latest_with_last_roll)
    in_channel = _awaited(encounters.in_channel)
    snapshot = _awaited(snapshots.at)
    played_since = _awaited(encounters.played_since)
    unshown = _awaited(encounters.unshown)
    earliest_due = _awaited(encounters.earliest_due)
    due = _awaited(encounters.due)
    ahead_of_clock = _awaited(encounters.ahead_of_clock)
    drop_timer = _awaited(encounters.drop_timer)
    save_message_ids = _deferred(encounters.save_message_ids)
    mark_shown = _deferred(encounters.mark_shown)

    async def mentioning(self, guild_id: int, user_id: int) -> list[encounters.Record]:
        """The server's encounters under way that could involve this user."""
        found, after = list[encounters.Record](), 0
        while records := await self._database.run(encounters.under_way, guild_id, after):
            found += [record for record in records if b"%d" % user_id in record.state]
            after = records[-1].id
        return found


class GroupChecks(_Operations):
    waiting = _awaited(group_checks.waiting)
    earliest_due = _awaited(group_checks.earliest_due)
    due = _awaited(group_checks.due)
    drop_reminder = _awaited(group_checks.drop_reminder)


class Prompts(_Operations):
    create = _awaited(prompts.create)
    get = _awaited(prompts.get)
    with_the_gm = _awaited(prompts.with_the_gm)


class Documents(_Operations):
    load = _awaited(documents.load)
    universe = _awaited(universes.load)
    setting = _awaited(documents.setting)
    save_setting = _awaited(documents.save_setting)
    edit = _awaited(edits.edit)


class Ledger(_Operations):
    of_user = _awaited(ledger.of_user)
    split_harm = _awaited(overlap.split_harm)


class Erasure(_Operations):
    begin = _awaited(erasure.begin)
    unfinished = _awaited(erasure.unfinished)
    finish = _awaited(erasure.finish)
    encounters_of_user = _awaited(erasure.encounters_of_user)
    undo_stack = _awaited(erasure.undo_stack)
    leave_encounter = _awaited(erasure.leave_encounter)
    leave_steps = _awaited(erasure.leave_steps)
    drop_user = _awaited(erasure.drop_user)
    encounters_of_server = _awaited(erasure.encounters_of_server)
    drop_encounter = _awaited(erasure.drop_encounter)
    drop_steps = _awaited(erasure.drop_steps)
    drop_server = _awaited(erasure.drop_server)


class Export(_Operations):
    typed = _awaited(export.typed)
    prompts_of = _awaited(export.prompts_of)


class Holdings(_Operations):
    of_server = _awaited(holdings.of_server)
    of_user = _awaited(holdings.of_user)
    redraw_at_next_start = _deferred(holdings.redraw_at_next_start)


class Store(_Operations):
    def __init__(self, path: Path, deferred_write_delay: float) -> None:
        super().__init__(database := Database(path, deferred_write_delay))
        self.path = path
        self.open, self.close = database.open, database.close
        self.empty_log = database.empty_log
        self.steps = Steps(database)
        self.replies = Replies(database)
        self.encounters = Encounters(database)
        self.group_checks = GroupChecks(database)
        self.prompts = Prompts(database)
        self.documents = Documents(database)
        self.ledger = Ledger(database)
        self.erasure = Erasure(database)
        self.holdings = Holdings(database)
        self.export = Export(database)

    commit = _awaited(commit.write)

    async def maintain(self, now: float | None = None) -> None:
        """Drops what has expired, packs undo stacks and gives the space back, a little at a time between other work."""
        run, now = self._database.run, time.time() if now is None else now
        try:
            await run(replies.expire, now)
            await run(beginnings.expire, now)
            while await run(prompts.expire_some, now):
                pass
            after = 0
            while found := await run(snapshots.unpacked, now, after):
                for id, due in found:
                    while due and await run(snapshots.pack_some, id):
                        pass
                after = found[-1][0]
        finally:
            await self._database.maintain()
