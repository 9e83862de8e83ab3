"""Undo and redo: moving along an encounter's stored states."""

from itertools import takewhile

from msgspec import json
from msgspec.structs import replace

from bot.play.channels import Fight, no_fight
from bot.play.handlers.amend import RECENT_STEPS
from bot.play.pending_step import PendingStep
from bot.play.submission import Submission
from bot.rules.encounter.projection import TABLE, project
from bot.rules.engine import history, resolver
from bot.rules.engine.history import Replay
from bot.rules.errors import Refusal
from bot.rules.model.events import Amended, Event, Undone
from bot.rules.model.requests import Undo
from bot.rules.model.state import Encounter
from bot.store import encounters, steps
from bot.store.commit import Writes
from bot.store.encounters import Record
from bot.store.snapshots import UNDO_STEPS
from bot.store.steps import Step
from bot.store.store import Store

NOT_THEIRS_TO_REDO = "There is nothing of yours to redo. Only the GM can redo a step that you did not just undo."


async def undo(submission: Submission, request: Undo) -> PendingStep:
    origin, channel = submission.origin, submission.channel
    if not channel.live and not request.step and (step := await _amendment_between_fights(submission, request)):
        return await _completed(
            submission, PendingStep(submission.ruleset, None, None, [], channel.last_roll), step, request
        )
    if not (fight := channel.fight):
        raise no_fight(channel)
    state = fight.state
    if not request.redo and not fight.record.depth and not state.combatants:
        earlier = (await submission.channels.past(origin.channel_id, most=2))[1:]
        if earlier and earlier[0].ended and origin.actor.id in earlier[0].state.gms:
            return await _reopen_previous(submission, fight, earlier[0], request)
    return await _move_on_stack(submission, fight, state, request)


async def _move_on_stack(submission: Submission, fight: Fight, before: Encounter, request: Undo) -> PendingStep:
    record, context = fight.record, submission.context
    resolver.require_current(before, request)
    if request.step and request.step != record.step_id:
        raise Refusal("That is no longer the latest step, so nothing has changed.")
    depth = record.depth + (1 if request.redo else -1)
    found = await submission.store.encounters.snapshot(record.id, depth) if depth <= record.top else None
    if request.redo and context.actor.id not in before.gms:
        own = await _just_undone(submission.store, record, context.actor.id)
        if not found or found[0] != own.id:
            return await _redo_above_hidden(submission, fight, before, own, request)
    if not found:
        limit = f" Undo reaches back {UNDO_STEPS} steps." if depth >= 0 and not request.redo else ""
        raise Refusal(f"There is nothing to {'redo' if request.redo else 'undo'}.{limit}")
    step = await submission.store.steps.get(record.channel_id, found[0] if request.redo else record.step_id)
    assert step
    if not request.redo and context.actor.id not in before.gms and not project(step.events, TABLE):
        return await _undo_below_hidden(submission, fight, before, request)
    history.require_undo_right(before, context.actor, step.user_id, step.events)
    after = history.restored(before, encounters.decode_state(found[1]), context.now)
    history.show(after, await submission.store.steps.revealed_in(record.channel_id, after))
    moved_to = replace(record, depth=depth, step_id=found[0])
    pending_step = PendingStep(fight.ruleset, before, after, [], context.last_roll, moved_to=moved_to, fight=fight)
    return await _completed(submission, pending_step, step, request)


async def _undo_below_hidden(submission: Submission, fight: Fight, before: Encounter, request: Undo) -> PendingStep:
    """Undoes a player's step that has the GM's hidden steps on top of it, since a refusal would give those away.

    The hidden steps are replayed without it, and it goes above them for redo. One that depended on it is undone too.
    """
    record, context = fight.record, submission.context
    step, (base_step, base), replays = await _latest_public(submission.store, record, before)
    history.require_undo_right(before, context.actor, step.user_id, step.events)
    states = history.played_in_order(fight.game, base, replays, context)
    bottom, kept = record.depth - len(replays), [id for id in states if id != step.id]
    moved_to = replace(record, depth=bottom + len(kept), top=bottom + len(states), step_id=[base_step, *kept][-1])
    after = history.restored(before, states.get(moved_to.step_id, base), context.now)
    pending_step = PendingStep(fight.ruleset, before, after, [], context.last_roll, moved_to=moved_to, fight=fight)
    pending_step.writes = _restacked(moved_to, bottom, replays, states)
    return await _completed(submission, pending_step, step, request)


async def _redo_above_hidden(
    submission: Submission, fight: Fight, before: Encounter, step: Step, request: Undo
) -> PendingStep:
    """Redoes a player's step whose place on the stack the GM's hidden steps have taken, by replaying it after them."""
    context = submission.context
    history.require_undo_right(before, context.actor, step.user_id, step.events)
    replay = await submission.store.steps.replay(step.id)
    if not (replay and (states := history.played_in_order(fight.game, before, [replay], context))):
        raise Refusal(NOT_THEIRS_TO_REDO)
    depth = fight.record.depth + 1
    moved_to = replace(fight.record, depth=depth, top=depth, step_id=step.id)
    after = history.restored(before, states[step.id], context.now)
    pending_step = PendingStep(fight.ruleset, before, after, [], context.last_roll, moved_to=moved_to, fight=fight)
    pending_step.writes = _restacked(moved_to, depth - 1, [replay], states)
    return await _completed(submission, pending_step, step, request)


async def _completed(submission: Submission, pending_step: PendingStep, step: Step, request: Undo) -> PendingStep:
    """Adds the events, and marks `step` as undone or redone. Undoing an amendment restores the steps it replaced."""
    actor, first = submission.context.actor, step.first
    ids = first.replaces if isinstance(first, Amended) else []
    replaced = [found for id in ids if (found := await submission.store.steps.get(step.channel_id, id))]
    standing: list[Event] = [e for found in replaced for e in found.events if not isinstance(e, Amended | Undone)]
    if first and standing and not request.redo:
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


async def _amendment_between_fights(submission: Submission, request: Undo) -> Step | None:
    """The amendment to undo or redo outside a fight, if one was made after the last fight's last step."""
    origin, channel, channel_id = submission.origin, submission.channel, submission.origin.channel_id
    last = await submission.store.steps.latest_of(channel_id, channel.fight.record.id, 1) if channel.fight else []
    since, is_gm = last[0].id if last else 0, await submission.saved_data.runs_games(origin)
    amendments = [
        step
        for step in await submission.store.steps.with_dice(channel_id, 0, 0, RECENT_STEPS)
        if step.id > since and isinstance(step.first, Amended) and (is_gm or step.user_id == origin.actor.id)
    ]
    undone = list(takewhile(lambda step: step.undone, amendments))
    step = next(iter(undone[-1:] if request.redo else [step for step in amendments if step.stands]), None)
    if not step or not isinstance(amended := step.first, Amended):
        return None
    # The step that holds the roll now, the original or the amendment, must not have been spent or amended since.
    holder = await submission.store.steps.with_spends(channel_id, amended.replaces[0] if request.redo else step.id)
    if not amended.replaces or len(holder) != 1 or not holder[0].stands:
        raise Refusal(f"Roll #{amended.number} has been spent or amended since, so nothing has changed.")
    return step


async def _reopen_previous(submission: Submission, empty: Fight, earlier: Fight, request: Undo) -> PendingStep:
    """Takes back the beginning of an empty encounter together with the end of the one before it."""
    pending_step = await _move_on_stack(submission, earlier, earlier.state, request)
    begun = await submission.store.steps.get(empty.record.channel_id, empty.record.id)
    undoing = pending_step.events[0]
    assert begun and isinstance(undoing, Undone)
    undoing.events = begun.events + undoing.events
    record = replace(empty.record, state=json.encode(replace(empty.state, phase="ended")), top=0)
    pending_step.writes.withdrawn = record
    pending_step.withdrawn = Fight(record, empty.ruleset, ended=True, window=0, latest_step=submission.context.step)
    return pending_step


def _restacked(record: Record, bottom: int, replays: list[Replay], states: dict[int, Encounter]) -> Writes:
    """The steps' new order above this depth. Those that could not be played are undone."""
    writes = Writes(undone={replay.step: True for replay in replays if replay.step not in states})
    for depth, replay in enumerate([replay for replay in replays if replay.step in states], bottom + 1):
        snapshot = replace(record, depth=depth, step_id=replay.step, state=json.encode(states[replay.step]))
        writes.restacked.append((snapshot, replace(replay, base=depth - 1)))
    return writes


async def _just_undone(store: Store, record: Record, user: int) -> Step:
    """The step that a player may redo, judged only by public steps."""
    for latest in await store.steps.latest_of(record.channel_id, record.id, UNDO_STEPS):
        if not project(latest.events, TABLE):
            continue
        if latest.user_id != user or not isinstance(undoing := latest.first, Undone):
            break
        if not undoing.redone and (step := await store.steps.get(record.channel_id, undoing.step)) and step.undone:
            return step
    raise Refusal(NOT_THEIRS_TO_REDO)


async def _latest_public(
    store: Store, record: Record, current: Encounter
) -> tuple[Step, tuple[int, Encounter], list[Replay]]:
    """The latest public step, the snapshot below it, and what to replay: the hidden steps since, then that one."""
    hidden: list[Replay] = []
    for depth in range(record.depth, 0, -1):
        made, below = [await store.encounters.snapshot(record.id, at) for at in (depth, depth - 1)]
        if not made:
            break
        step, replay = await store.steps.get(record.channel_id, made[0]), await store.steps.replay(made[0])
        if not (below and step and replay and replay.step == step.id):
            break
        base = encounters.decode_state(below[1])
        if project(step.events, TABLE):
            return step, (below[0], base), [*hidden, replay]
        if base.window != current.window:
            break
        hidden.insert(0, replay)
    raise Refusal(history.SOMEONE_ELSES)
