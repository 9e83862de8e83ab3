"""Steps that go back through an encounter's stored history: undo, redo and amending a roll."""

from sqlite3 import Connection

from msgspec.structs import replace

from bot.draft import Draft
from bot.rules import engine, history
from bot.rules.encounter.state import Encounter
from bot.rules.errors import Refusal
from bot.rules.events import Undone
from bot.rules.history import Replay
from bot.rules.requests import (
    Amend,
    Undo,
)
from bot.rules.scene import Context
from bot.shelf import Origin, Shelf
from bot.store import encounters, steps
from bot.store.database import Database
from bot.store.encounters import UNDO_STEPS, Record
from bot.tables import Fight, Table
from bot.universes import Edition


class Rewind:
    def __init__(self, database: Database, shelf: Shelf) -> None:
        self._database = database
        self._shelf = shelf

    async def undo(self, fight: Fight, before: Encounter, request: Undo, context: Context) -> Draft:
        record = fight.record
        engine.require_current(before, request)
        if request.step and request.step != record.step_id:
            raise Refusal("That is no longer the latest step, so nothing has changed.")
        depth = record.depth + (1 if request.redo else -1)
        found = await self._database.run(encounters.snapshot, record.id, depth) if depth <= record.top else None
        if not found:
            limit = f" Undo reaches back {UNDO_STEPS} steps." if depth >= 0 and not request.redo else ""
            raise Refusal(f"There is nothing to {'redo' if request.redo else 'undo'}.{limit}")
        step = await self._database.run(steps.get, record.channel_id, found[0] if request.redo else record.step_id)
        assert step
        undone_by = None
        if request.redo:
            (latest,) = await self._database.run(steps.latest_of, record.channel_id, record.id, 1)
            undone_by = latest.user_id if isinstance(latest.events[0], Undone) else 0
        history.require_undo_right(before, context.actor, step.user_id, step.events, undone_by)
        after = history.restored(before, encounters.decode_state(found[1]), context.now)
        return Draft(
            fight.edition, before, after, [Undone(context.actor.id, context.actor.name, step.events, request.redo)],
            context.last_roll, about=step.about, moved_to=replace(record, depth=depth, step_id=found[0]),
            also=lambda db: steps.mark_undone(db, step.id, not request.redo),
        )  # fmt: skip

    async def amend(
        self, origin: Origin, table: Table, edition: Edition, before: Encounter | None, request: Amend, context: Context
    ) -> Draft:
        fight = table.live
        if fight and before and origin.actor.id not in before.gms:
            raise Refusal("Only the GM can add dice to a roll.")
        step = await self._database.run(steps.latest_roll, origin.channel_id)
        if not step or step.encounter_id != (fight.record.id if fight else 0):
            raise Refusal("There is no roll here to amend.")
        if step.last_roll != table.last_roll:
            raise Refusal(f"The latest roll, #{table.last_roll}, was undone, so there is nothing to amend.")
        if not fight and origin.actor.id != step.user_id:
            raise Refusal("Only the roller can add dice to a roll.")
        if not fight and len(await self._database.run(steps.with_spends, origin.channel_id, step.id)) > 1:
            raise Refusal("That roll has already been spent or revealed.")
        rolled = await self._database.run(steps.replay, step.id)
        assert rolled
        base = before
        if fight and rolled.base is not None:
            base, later = await self._database.run(_since, fight.record, rolled.base, step.id)
            rolled = replace(rolled, then=rolled.then + later)
        theirs = await self._shelf.characters(replace(origin, actor=rolled.actor), edition.game.universe.extends)
        context = replace(context, characters=theirs)
        number = [roll.number for roll in step.rolls if not roll.follows][-1]
        outcome, replay = history.amend(edition.game, base, rolled, number, request.modifiers, context)
        changed = replay.base is not None
        last_roll = max(table.last_roll, outcome.last_roll)
        return Draft(edition, before, outcome.state, outcome.events, last_roll, replay, step.about, changed)


def _since(db: Connection, record: Record, base: int, rolled_step: int) -> tuple[Encounter, list[Replay]]:
    """The state before a roll, and the steps that stand on top of that roll."""
    stack = [encounters.snapshot(db, record.id, depth) for depth in range(base, record.depth + 1)]
    if not stack or not stack[0]:
        raise Refusal("That roll is too far back to amend.")
    later = [steps.replay(db, found[0]) for found in stack if found and found[0] > rolled_step]
    return encounters.decode_state(stack[0][1]), [replay for replay in later if replay]
