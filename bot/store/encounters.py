"""Encounters, and where each stands on its undo stack."""

from collections.abc import Callable, Iterator
from sqlite3 import Connection

from msgspec import DecodeError, Struct, field, json
from msgspec.structs import replace

from bot.rules.engine.history import Replay
from bot.rules.facts import AnyOf
from bot.rules.model.state import Encounter
from bot.store import snapshots, steps
from bot.store.packing import DAMAGED

decode_state: Callable[[bytes], Encounter] = json.Decoder(AnyOf[Encounter]).decode


class MessageIds(Struct, omit_defaults=True):
    """The encounter's live messages in Discord."""

    tracker: int = 0
    pinned: bool = False
    card: int = 0
    window: int = 0
    """The turn that the card shows."""


class Record(Struct):
    """An encounter's row, with the state at its present depth on the undo stack."""

    id: int
    guild_id: int
    channel_id: int
    universe: str
    state: bytes = b""
    depth: int = -1
    top: int = -1
    """The depth that redo can reach."""
    step_id: int = 0
    """The step that made this state."""
    message_ids: MessageIds = field(default_factory=MessageIds)


def latest(db: Connection, channel_id: int) -> Record | None:
    return next(iter(in_channel(db, channel_id, 1)), None)


def latest_with_last_roll(db: Connection, channel_id: int) -> tuple[Record | None, int]:
    return latest(db, channel_id), steps.last_roll(db, channel_id)


def get(db: Connection, encounter_id: int) -> Record | None:
    return next(_select(db, "id = ?", encounter_id), None)


def unshown(db: Connection) -> list[Record]:
    return list(_select(db, "unshown"))


def in_channel(db: Connection, channel_id: int, most: int) -> list[Record]:
    return list(_select(db, "channel_id = ? AND withdrawn = 0 ORDER BY id DESC LIMIT ?", channel_id, most))


def under_way(db: Connection, guild_id: int, after: int) -> list[Record]:
    """The next few in the server."""
    return list(_select(db, "guild_id = ? AND ended = 0 AND id > ? ORDER BY id LIMIT 25", guild_id, after))


def earliest_due(db: Connection) -> float | None:
    due_at: float | None = db.execute("SELECT min(due_at) FROM encounters WHERE due_at NOT NULL").fetchone()[0]
    return due_at


def due(db: Connection, now: float) -> list[tuple[int, int, int, float]]:
    return db.execute("SELECT id, guild_id, channel_id, due_at FROM encounters WHERE due_at <= ?", (now,)).fetchall()


def ahead_of_clock(db: Connection, time: float) -> list[tuple[int, int, int]]:
    """Those with a turn timer whose latest step is dated after this time, as when the system clock is set back."""
    return db.execute(
        "SELECT id, guild_id, channel_id FROM encounters e WHERE due_at > ?1"
        " AND (SELECT at FROM steps WHERE channel_id = e.channel_id ORDER BY id DESC LIMIT 1) > ?1",
        (time,),
    ).fetchall()


def drop_timer(db: Connection, encounter_id: int, due_at: float) -> None:
    db.execute("UPDATE encounters SET due_at = NULL WHERE id = ? AND due_at = ?", (encounter_id, due_at))


def played_since(db: Connection, record: Record, number: int) -> tuple[int, Encounter, list[Replay]] | None:
    """A depth and its state from before this roll, and the steps from there to the present, if all are still stored."""
    depth, played = record.depth, list[Replay]()
    while found := snapshots.at(db, record.id, depth):
        if any(number in replay.tape.numbers for replay in played):
            return depth, decode_state(found[1]), played
        if not depth or not (replay := steps.replay(db, found[0])):
            break
        if replay.base is None:
            depth -= 1
        else:
            # An amendment stands for all the steps since its base.
            depth, played = replay.base, [replace(replay, then=[]), *replay.then, *played]
    return None


def save(db: Connection, record: Record, step_id: int, ended: bool, due_at: float | None) -> None:
    row = (record.id, record.guild_id, record.channel_id, record.universe, record.depth, record.top)
    db.execute(
        "INSERT INTO encounters (id, guild_id, channel_id, universe, depth, top, ended, due_at, unshown, board)"
        " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, '{}')"
        " ON CONFLICT (id) DO UPDATE SET depth = ?5, top = ?6, ended = ?7, due_at = ?8, unshown = ?9",
        (*row, ended, due_at, step_id),
    )
    save_snapshot(db, record)


def save_snapshot(db: Connection, record: Record) -> None:
    snapshots.save(db, record.id, snapshots.Snapshot(record.depth, record.step_id, record.state))


def save_message_ids(db: Connection, encounter_id: int, encoded: bytes) -> None:
    db.execute("UPDATE encounters SET board = ? WHERE id = ?", (encoded, encounter_id))


def mark_shown(db: Connection, encounter_id: int, up_to_step: int) -> None:
    db.execute("UPDATE encounters SET unshown = 0 WHERE id = ? AND unshown <= ?", (encounter_id, up_to_step))


def withdraw(db: Connection, record: Record, step_id: int) -> None:
    save(db, record, step_id, ended=True, due_at=None)
    db.execute("UPDATE encounters SET withdrawn = 1 WHERE id = ?", (record.id,))


def _select(db: Connection, where: str, *values: object) -> Iterator[Record]:
    query = f"SELECT id, guild_id, channel_id, universe, depth, top, board FROM encounters WHERE {where}"
    for id, guild_id, channel_id, universe, depth, top, board in db.execute(query, values).fetchall():
        step_id, state = snapshots.at(db, id, depth) or (0, DAMAGED)
        yield Record(id, guild_id, channel_id, universe, state, depth, top, step_id, _message_ids(board))


def _message_ids(stored: bytes) -> MessageIds:
    """If they are damaged the bot just posts new messages, so the encounter stays readable."""
    try:
        return json.decode(stored, type=MessageIds)
    except DecodeError:
        return MessageIds()
