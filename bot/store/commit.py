"""Everything that one step writes, as data, and the transaction that writes it."""

from sqlite3 import Connection

from msgspec import Struct

from bot.rules.encounter import harm_writeback
from bot.rules.encounter.clock import due_at
from bot.rules.encounter.harm_writeback import Claim
from bot.rules.engine.history import Replay
from bot.rules.model.events import Rolled
from bot.rules.model.state import Encounter
from bot.store import beginnings, documents, encounters, group_checks, ledger, prompts, replies, steps, universes
from bot.store.documents import Player
from bot.store.encounters import Record
from bot.store.steps import Step


class Writes(Struct, kw_only=True):
    """What a step stores besides its events and its encounter's new state."""

    token: str = ""
    """That of its interaction, kept until it is delivered."""
    replay: Replay | None = None
    redraw: set[int] = set()
    """Earlier steps whose messages are now out of date."""
    undone: dict[int, bool] = {}
    amended: dict[int, bool] = {}
    """For both, the new value of that mark by step id."""
    restacked: list[tuple[Record, Replay]] = []
    """Steps that have moved on the undo stack: each one's new snapshot and replay."""
    revealed: Rolled | None = None
    withdrawn: Record | None = None
    """An empty encounter whose beginning is undone."""
    harm: Claim | None = None
    """A change to a saved character between fights."""
    chosen_character: int = 0
    """The saved character that the step's author plays in this channel from now on."""
    passed_to_gm: int = 0
    """A prompt that now waits for the GM."""
    remind_at: float | None = None
    """When to remind those who haven't answered, if the step opens a group check."""
    reminded: int = 0
    """The group check whose reminder this step is."""


class NewState(Struct):
    record: Record
    before: Encounter | None
    after: Encounter
    universe: bytes
    """Stored with the encounter's first state."""


def write(
    db: Connection, step: Step, writes: Writes, state: NewState | None, *, interaction_id: int | None, prompt: int
) -> set[int]:
    """Returns the users whose saved data it changed. Nothing is written if the interaction or prompt is used up."""
    steps.insert(db, step, interaction_id, writes.replay)
    if writes.token:
        replies.expect(db, step.id, writes.token)
    prompts.use(db, prompt)
    if writes.passed_to_gm:
        prompts.pass_to_gm(db, writes.passed_to_gm)
    _revise_history(db, step, writes)
    _update_group_checks(db, step, writes)
    users = _update_characters(db, step, writes)
    return users | _save_state(db, step, state) if state else users


def _revise_history(db: Connection, step: Step, writes: Writes) -> None:
    for record, replay in writes.restacked:
        encounters.save_snapshot(db, record)
        steps.save_replay(db, replay)
    for id, undone in writes.undone.items():
        steps.mark_undone(db, id, undone)
    for id, amended in writes.amended.items():
        steps.mark_amended(db, id, amended)
    if writes.revealed:
        steps.mark_revealed(db, step.channel_id, writes.revealed)
    if writes.withdrawn:
        encounters.withdraw(db, writes.withdrawn, step.id)
    if writes.redraw:
        steps.mark_stale(db, writes.redraw, True)


def _update_group_checks(db: Connection, step: Step, writes: Writes) -> None:
    if writes.reminded:
        group_checks.drop_reminder(db, writes.reminded)
    if writes.remind_at:
        group_checks.create(db, step, writes.remind_at)
    for subject in filter(None, {step.about, *writes.redraw}):
        group_checks.refresh(db, subject)


def _update_characters(db: Connection, step: Step, writes: Writes) -> set[int]:
    users = set()
    if writes.harm:
        ledger.enter(db, writes.harm, step.id)
        users.add(writes.harm.keeper)
    if chosen := writes.chosen_character:
        documents.change(db, Player, step.user_id, lambda player: player.play(chosen, step.channel_id))
        users.add(step.user_id)
    return users


def _save_state(db: Connection, step: Step, state: NewState) -> set[int]:
    record, before, after = state.record, state.before, state.after
    encounters.save(db, record, step.id, after.phase == "ended", due_at(after))
    if record.id == step.id:
        beginnings.add(db, record.id, step.user_id, step.at, len(record.state))
        universes.save_for_encounter(db, record.universe, state.universe, step.user_id, step.guild_id)
    was = harm_writeback.due(before) if before and before.id == after.id else {}
    return ledger.settle(db, after.id, was, harm_writeback.due(after), step.id)
