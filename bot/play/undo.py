"""Undo and redo: moving along an encounter's stored states."""

from itertools import takewhile

from msgspec import json
from msgspec.structs import replace

from bot.play.amend import RECENT_STEPS
from bot.play.channels import Channel, Channels, Fight, no_fight
from bot.play.pending_step import PendingStep
from bot.play.saved_data import Origin, SavedData
from bot.play.universes import Ruleset
from bot.rules.encounter.projection import TABLE, project
from bot.rules.encounter.resolution import Context
from bot.rules.engine import history, resolver
from bot.rules.engine.history import Replay
from bot.rules.errors import Refusal
from bot.rules.model.events import Amended, Event, Undone
from bot.rules.model.requests import Undo
from bot.rules.model.state import Encounter
from bot.store import encounters, steps
from bot.store.commit import Writes
from bot.store.encounters import UNDO_STEPS, Record
from bot.store.steps import Step
from bot.store.store import Store

NOT_THEIRS_TO_REDO = "There is nothing of yours to redo. Only the GM can redo a step that you did not just undo."


class UndoHandler:
    def __init__(self, store: Store, saved_data: SavedData, channels: Channels) -> None:
        self._store = store
        self._saved_data = saved_data
        self._channels = channels

    async def undo(
        self, origin: Origin, channel: Channel, ruleset: Ruleset, request: Undo, context: Context
    ) -> PendingStep:
        if not channel.live and not request.step and (step := await self._loose_amendment(origin, channel, request)):
            return await self._marked(PendingStep(ruleset, None, None, [], context.last_roll), step, request, context)
        if not (fight := channel.fight):
            raise no_fight(channel)
        state = fight.state
        if not request.redo and not fight.record.depth and not state.combatants:
            earlier = (await self._channels.past(origin.channel_id, most=2))[1:]
            if earlier and earlier[0].ended and origin.actor.id in earlier[0].state.gms:
                return await self._in_place_of(fight, earlier[0], request, context)
        return await self._along_the_stack(fight, state, request, context)

    async def _along_the_stack(self, fight: Fight, before: Encounter, request: Undo, context: Context) -> PendingStep:
        record = fight.record
        resolver.require_current(before, request)
        if request.step and request.step != record.step_id:
            raise Refusal("That is no longer the latest step, so nothing has changed.")
        depth = record.depth + (1 if request.redo else -1)
        found = await self._store.encounters.snapshot(record.id, depth) if depth <= record.top else None
        if request.redo and context.actor.id not in before.gms:
            own = await _just_undone(self._store, record, context.actor.id)
            if not found or found[0] != own.id:
                return await self._on_top_of_unseen(fight, before, own, request, context)
        if not found:
            limit = f" Undo reaches back {UNDO_STEPS} steps." if depth >= 0 and not request.redo else ""
            raise Refusal(f"There is nothing to {'redo' if request.redo else 'undo'}.{limit}")
        step = await self._store.steps.get(record.channel_id, found[0] if request.redo else record.step_id)
        assert step
        if not request.redo and context.actor.id not in before.gms and not project(step.events, TABLE):
            return await self._from_under_unseen(fight, before, request, context)
        history.require_undo_right(before, context.actor, step.user_id, step.events)
        after = history.restored(before, encounters.decode_state(found[1]), context.now)
        history.show(after, await self._store.steps.revealed_in(record.channel_id, after))
        moved_to = replace(record, depth=depth, step_id=found[0])
        pending_step = PendingStep(fight.ruleset, before, after, [], context.last_roll, moved_to=moved_to, fight=fight)
        return await self._marked(pending_step, step, request, context)

    async def _from_under_unseen(self, fight: Fight, before: Encounter, request: Undo, context: Context) -> PendingStep:
        """A refusal would tell the player of the GM's unseen steps, so their own is moved on top and undone there.

        An unseen step that only theirs made possible is undone with it.
        """
        record = fight.record
        step, (base_step, base), replays = await _down_to_seen(self._store, record, before)
        history.require_undo_right(before, context.actor, step.user_id, step.events)
        states = history.played_in_order(fight.game, base, replays, context)
        bottom, kept = record.depth - len(replays), [id for id in states if id != step.id]
        moved_to = replace(record, depth=bottom + len(kept), top=bottom + len(states), step_id=[base_step, *kept][-1])
        after = history.restored(before, states.get(moved_to.step_id, base), context.now)
        pending_step = PendingStep(fight.ruleset, before, after, [], context.last_roll, moved_to=moved_to, fight=fight)
        pending_step.writes = _restacked(moved_to, bottom, replays, states)
        return await self._marked(pending_step, step, request, context)

    async def _on_top_of_unseen(
        self, fight: Fight, before: Encounter, step: Step, request: Undo, context: Context
    ) -> PendingStep:
        """The GM's unseen steps have taken the undone step's place on the stack, so it is played again after them."""
        history.require_undo_right(before, context.actor, step.user_id, step.events)
        replay = await self._store.steps.replay(step.id)
        if not (replay and (states := history.played_in_order(fight.game, before, [replay], context))):
            raise Refusal(NOT_THEIRS_TO_REDO)
        depth = fight.record.depth + 1
        moved_to = replace(fight.record, depth=depth, top=depth, step_id=step.id)
        after = history.restored(before, states[step.id], context.now)
        pending_step = PendingStep(fight.ruleset, before, after, [], context.last_roll, moved_to=moved_to, fight=fight)
        pending_step.writes = _restacked(moved_to, depth - 1, [replay], states)
        return await self._marked(pending_step, step, request, context)

    async def _marked(self, pending_step: PendingStep, step: Step, request: Undo, context: Context) -> PendingStep:
        """Completes the step with what it tells, and the marks on the step and on those that it had replaced."""
        actor, first = context.actor, step.events[0]
        ids = first.replaces if isinstance(first, Amended) else []
        replaced = [found for id in ids if (found := await self._store.steps.get(step.channel_id, id))]
        standing: list[Event] = [e for found in replaced for e in found.events if not isinstance(e, Amended | Undone)]
        if standing and not request.redo:
            pending_step.events = [
                Undone(actor.id, actor.name, [first]),
                Undone(actor.id, actor.name, standing, why="restored"),
            ]
        else:
            pending_step.events = [Undone(actor.id, actor.name, step.events, request.redo, step=step.id)]
        pending_step.writes.undone[step.id] = not request.redo
        pending_step.writes.amended = dict.fromkeys(ids, request.redo)
        pending_step.writes.redraw = steps.showing([step, *replaced])
        return pending_step

    async def _loose_amendment(self, origin: Origin, channel: Channel, request: Undo) -> Step | None:
        """The amendment that is meant outside a fight, if one has been made since the last fight's last step."""
        channel_id = origin.channel_id
        last = await self._store.steps.latest_of(channel_id, channel.fight.record.id, 1) if channel.fight else []
        since, is_gm = last[0].id if last else 0, await self._saved_data.runs_games(origin)
        amendments = [
            step
            for step in await self._store.steps.with_dice(channel_id, 0, 0, RECENT_STEPS)
            if step.id > since and isinstance(step.events[0], Amended) and (is_gm or step.user_id == origin.actor.id)
        ]
        undone = list(takewhile(lambda step: step.undone, amendments))
        step = next(iter(undone[-1:] if request.redo else [step for step in amendments if step.stands]), None)
        if not step or not isinstance(amended := step.events[0], Amended):
            return None
        # Whichever of the two tells the roll now must not have been built on.
        teller = await self._store.steps.with_spends(channel_id, amended.replaces[0] if request.redo else step.id)
        if not amended.replaces or len(teller) != 1 or not teller[0].stands:
            raise Refusal(f"Roll #{amended.number} has been spent or amended since, so nothing has changed.")
        return step

    async def _in_place_of(self, empty: Fight, earlier: Fight, request: Undo, context: Context) -> PendingStep:
        """Takes back the beginning of an empty encounter together with the end of the one before it."""
        pending_step = await self._along_the_stack(earlier, earlier.state, request, context)
        begun = await self._store.steps.get(empty.record.channel_id, empty.record.id)
        told = pending_step.events[0]
        assert begun and isinstance(told, Undone)
        told.events = begun.events + told.events
        record = replace(empty.record, state=json.encode(replace(empty.state, phase="ended")), top=0)
        pending_step.writes.withdrawn = record
        pending_step.withdrawn = Fight(record, empty.ruleset, True, 0, context.step)
        return pending_step


def _restacked(record: Record, bottom: int, replays: list[Replay], states: dict[int, Encounter]) -> Writes:
    """The steps' new order above this depth. Those that could not be played are undone."""
    writes = Writes(undone={replay.step: True for replay in replays if replay.step not in states})
    for depth, replay in enumerate([replay for replay in replays if replay.step in states], bottom + 1):
        snapshot = replace(record, depth=depth, step_id=replay.step, state=json.encode(states[replay.step]))
        writes.restacked.append((snapshot, replace(replay, base=depth - 1)))
    return writes


async def _just_undone(store: Store, record: Record, user: int) -> Step:
    """The step that a player may redo, judged only by what the table has seen."""
    for latest in await store.steps.latest_of(record.channel_id, record.id, UNDO_STEPS):
        if not project(latest.events, TABLE):
            continue
        if latest.user_id != user or not isinstance(told := latest.events[0], Undone):
            break
        if not told.redone and (step := await store.steps.get(record.channel_id, told.step)) and step.undone:
            return step
    raise Refusal(NOT_THEIRS_TO_REDO)


async def _down_to_seen(
    store: Store, record: Record, current: Encounter
) -> tuple[Step, tuple[int, Encounter], list[Replay]]:
    """The latest step that the table saw, the snapshot below it, and the unseen steps since with that one last."""
    unseen: list[Replay] = []
    for depth in range(record.depth, 0, -1):
        made, below = [await store.encounters.snapshot(record.id, at) for at in (depth, depth - 1)]
        if not made:
            break
        step, replay = await store.steps.get(record.channel_id, made[0]), await store.steps.replay(made[0])
        if not (below and step and replay and replay.step == step.id):
            break
        base = encounters.decode_state(below[1])
        if project(step.events, TABLE):
            return step, (below[0], base), [*unseen, replay]
        if base.window != current.window:
            break
        unseen.insert(0, replay)
    raise Refusal(history.SOMEONE_ELSES)
