"""The log of steps. What happened is never rewritten; only its delivery and whether it stands are marked."""

from sqlite3 import Connection
from typing import Any

from msgspec import DecodeError, Struct, json

from bot.rules.events import Did, Event, Injured, Rolled
from bot.rules.history import Replay

_COLUMNS = "id, guild_id, channel_id, encounter_id, user_id, at, events, last_roll, about, undone, message_id"
_decode_events = json.Decoder(list[Event]).decode


class Step(Struct):
    id: int
    guild_id: int
    channel_id: int
    encounter_id: int
    user_id: int
    at: float
    events: list[Event]
    last_roll: int
    about: int = 0
    undone: bool = False
    message_id: int | None = None

    @property
    def rolls(self) -> list[Rolled]:
        return [event for event in self.events if isinstance(event, Rolled)]


class AlreadyApplied(Exception):
    """Discord delivered an interaction twice."""


def insert(db: Connection, step: Step, interaction_id: int | None, replay: Replay | None) -> None:
    inserted = db.execute(
        f"INSERT INTO steps ({_COLUMNS}, interaction_id, rolled, replay) VALUES (?,?,?,?,?,?,?,?,?,0,NULL,?,?,?)"
        " ON CONFLICT (interaction_id) DO NOTHING",
        (
            step.id, step.guild_id, step.channel_id, step.encounter_id, step.user_id, step.at,
            json.encode(step.events), step.last_roll, step.about,
            interaction_id, 1 if step.rolls else 2 * any(isinstance(e, Injured) for e in step.events),
            replay and json.encode(replay),
        ),
    )  # fmt: skip
    if not inserted.rowcount:
        raise AlreadyApplied


def highest_id(db: Connection) -> int:
    row = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'steps'").fetchone()
    return int(row[0]) if row else 0


def latest_time(db: Connection) -> float:
    row = db.execute("SELECT at FROM steps ORDER BY id DESC LIMIT 1").fetchone()
    return float(row[0]) if row else 0


def last_roll(db: Connection, channel_id: int) -> int:
    row = db.execute(
        "SELECT last_roll FROM steps WHERE channel_id = ? ORDER BY id DESC LIMIT 1", (channel_id,)
    ).fetchone()
    return int(row[0]) if row else 0


def mark_delivered(db: Connection, step_id: int, message_id: int) -> None:
    db.execute("UPDATE steps SET message_id = ? WHERE id = ?", (message_id, step_id))


def mark_undone(db: Connection, step_id: int, undone: bool) -> None:
    db.execute("UPDATE steps SET undone = ? WHERE id = ?", (undone, step_id))


def undelivered_channels(db: Connection) -> list[tuple[int, int]]:
    return db.execute("SELECT DISTINCT guild_id, channel_id FROM steps WHERE message_id IS NULL").fetchall()


def undelivered(db: Connection, channel_id: int) -> list[Step]:
    return _select(
        db, "INDEXED BY steps_undelivered WHERE message_id IS NULL AND channel_id = ? ORDER BY id", channel_id
    )


def get(db: Connection, channel_id: int, step_id: int) -> Step | None:
    return next(iter(_select(db, "WHERE id = ? AND channel_id = ?", step_id, channel_id)), None)


def with_spends(db: Connection, channel_id: int, step_id: int) -> list[Step]:
    """A step that rolled, then the standing steps that are about it."""
    first = get(db, channel_id, step_id)
    return [first, *_select(db, "WHERE about != 0 AND about = ? AND NOT undone ORDER BY id", step_id)] if first else []


def any_about(db: Connection, subject: int) -> bool:
    return bool(db.execute("SELECT 1 FROM steps WHERE about != 0 AND about = ?", (subject,)).fetchone())


def latest_of(db: Connection, channel_id: int, encounter_id: int, most: int) -> list[Step]:
    """Newest first. An encounter's id is that of its first step."""
    where = "WHERE channel_id = ?1 AND id >= ?2 AND encounter_id = ?2 ORDER BY id DESC LIMIT ?3"
    return _select(db, where, channel_id, encounter_id, most)


def batch_of(db: Connection, channel_id: int, encounter_id: int, after: int) -> list[Step]:
    """Oldest first, and few enough that other channels don't wait."""
    where = "WHERE channel_id = ?1 AND id >= max(?2, ?3 + 1) AND encounter_id = ?2 ORDER BY id LIMIT 200"
    return _select(db, where, channel_id, encounter_id, after)


def with_dice(db: Connection, channel_id: int, user_id: int, before: int, most: int) -> list[Step]:
    where = "WHERE channel_id = ? AND id < ? AND rolled AND ? IN (0, user_id) ORDER BY id DESC LIMIT ?"
    return _select(db, where, channel_id, before or 2**62, user_id, most)


def with_roll(db: Connection, channel_id: int, number: int) -> Step | None:
    """The roll as it last stood, which is after any amendment."""
    where = (
        "WHERE channel_id = ?1 AND rolled = 1 AND replay NOT NULL"
        " AND ?2 BETWEEN json_extract(CAST(replay AS TEXT), '$.last_roll') + 1 AND last_roll ORDER BY id DESC LIMIT 1"
    )
    return next(iter(_select(db, where, channel_id, number)), None)


def latest_roll(db: Connection, channel_id: int, user_id: int = 0) -> Step | None:
    where = "WHERE channel_id = ? AND ? IN (0, user_id) AND rolled = 1 AND replay NOT NULL AND NOT undone"
    return next(iter(_select(db, f"{where} ORDER BY id DESC LIMIT 1", channel_id, user_id)), None)


def stretch_end(db: Connection, after: int, size: int) -> int | None:
    """The id at which the next so many steps end, if there are any."""
    query = "SELECT max(id) FROM (SELECT id FROM steps WHERE id > ? ORDER BY id LIMIT ?)"
    end: int | None = db.execute(query, (after, size)).fetchone()[0]
    return end


def of_user_or_server(db: Connection, user_id: int, guild_id: int, after: int, up_to: int) -> list[Step]:
    column = "user_id" if user_id else "guild_id"
    return _select(db, f"WHERE id > ? AND id <= ? AND {column} = ? ORDER BY id", after, up_to, user_id or guild_id)


def replay(db: Connection, step_id: int) -> Replay | None:
    row = db.execute("SELECT replay FROM steps WHERE id = ?", (step_id,)).fetchone()
    return json.decode(row[0], type=Replay) if row and row[0] else None


def _select(db: Connection, clause: str, *values: object) -> list[Step]:
    return [_step(row) for row in db.execute(f"SELECT {_COLUMNS} FROM steps {clause}", values)]


def _step(row: Any) -> Step:
    step = Step(*row)
    step.undone = bool(step.undone)
    try:
        step.events = _decode_events(row[6])
    except DecodeError:
        step.events = [Did("This step is damaged and can't be read.")]
    return step
