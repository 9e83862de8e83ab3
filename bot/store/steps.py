"""The log of steps. What happened is never rewritten, only marked: as delivered, undone, amended or revealed."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice
from sqlite3 import Connection
from typing import Any

from msgspec import DecodeError, Struct, json

from bot.rules.engine.history import Replay
from bot.rules.facts import AnyOf
from bot.rules.model.events import Did, Event, Injured, Rolled
from bot.rules.model.outcomes import Notice
from bot.rules.model.rulings import RollRevealed
from bot.rules.model.state import Encounter
from bot.rules.narrative.state import open_rolls_of
from bot.store import roll_index
from bot.store.packing import DAMAGED, pack, unpack

_COLUMNS = "id, guild_id, channel_id, encounter_id, user_id, at, events, last_roll, about, undone, message_id, amended"
_STANDS = "NOT undone AND NOT amended"
_HOLDING_ROLL = "WHERE id IN (SELECT step_id FROM rolls WHERE channel_id = ? AND number = ?)"
_DICE_OF = "SELECT step_id FROM rollers WHERE channel_id = ? AND user_id = ? AND step_id < ? ORDER BY step_id DESC"
_OF_ENCOUNTER = "INDEXED BY steps_by_encounter WHERE encounter_id != 0 AND channel_id = ? AND encounter_id = ?"
_MOST_PASSED_OVER = 1000
_END = 2**62
_decode_events = json.Decoder(list[AnyOf[Event]]).decode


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
    amended: bool = False

    @property
    def stands(self) -> bool:
        return not self.undone and not self.amended

    @property
    def first(self) -> Event | None:
        """The event that says what kind of step it is. One that only resets a turn clock has none."""
        return self.events[0] if self.events else None

    @property
    def repeats_a_roll(self) -> bool:
        """Whether it is a reveal, which only shows again a roll that belongs to an earlier step."""
        return isinstance(self.first, RollRevealed)

    @property
    def rolls(self) -> list[Rolled]:
        return [event for event in self.events if isinstance(event, Rolled)]


class AlreadyApplied(Exception):
    """Discord delivered an interaction twice."""


def insert(db: Connection, step: Step, interaction_id: int | None, replay: Replay | None) -> None:
    events, numbers = json.encode(step.events), [roll.number for roll in step.rolls]
    rolled = 1 if numbers else 2 * any(isinstance(event, Injured) for event in step.events)
    inserted = db.execute(
        f"INSERT INTO steps ({_COLUMNS}, interaction_id, rolled, replay) VALUES (?,?,?,?,?,?,?,?,?,0,NULL,0,?,?,?)"
        " ON CONFLICT (interaction_id) DO NOTHING",
        (
            step.id, step.guild_id, step.channel_id, step.encounter_id, step.user_id, step.at,
            pack(events), step.last_roll, step.about, interaction_id, rolled, replay and pack(json.encode(replay)),
        ),
    )  # fmt: skip
    if not inserted.rowcount:
        raise AlreadyApplied
    if rolled:
        roll_index.add(db, step.channel_id, step.id, step.user_id, numbers, events)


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


def mark_undone(db: Connection, step_id: int, undone: bool) -> None:
    db.execute("UPDATE steps SET undone = ? WHERE id = ?", (undone, step_id))


def mark_amended(db: Connection, step_id: int, amended: bool) -> None:
    db.execute("UPDATE steps SET amended = ? WHERE id = ?", (amended, step_id))


def mark_revealed(db: Connection, channel_id: int, shown: Rolled) -> None:
    """Makes the roll public in every step that holds it, amended ones included, and in those that spent it."""
    for step in _select(db, _HOLDING_ROLL, channel_id, shown.number):
        for roll in [roll for roll in step.rolls if roll.number == shown.number]:
            roll.revealed, roll.who = True, shown.who
            spends = with_spends(db, channel_id, step.id)[1:] if len(step.rolls) == 1 else []
            for event in [event for spend in spends for event in spend.events if isinstance(event, Did)]:
                event.private = False
            for each in (step, *spends):
                db.execute("UPDATE steps SET events = ? WHERE id = ?", (pack(json.encode(each.events)), each.id))


def revealed_in(db: Connection, channel_id: int, state: Encounter | None, step_ids: Iterable[int] = ()) -> set[int]:
    """Which of the state's secret rolls, and of these steps' rolls, have been revealed since."""
    secret = [roll.step for roll in open_rolls_of(state) if roll.secret]
    found = [get(db, channel_id, id) for id in {*secret, *step_ids}]
    return {roll.number for step in found if step for roll in step.rolls if roll.revealed}


def showing(found: Iterable[Step]) -> set[int]:
    """The ids of the steps to redraw when these change: each roll or spend, and the step that it is about."""
    return {id for step in found if step.rolls or step.about for id in (step.id, step.about) if id}


def mark_stale(db: Connection, step_ids: Iterable[int], stale: bool) -> None:
    db.executemany("UPDATE steps SET stale = ?1 WHERE id = ?2 AND stale != ?1", [(stale, id) for id in step_ids])


def stale(db: Connection) -> list[tuple[int, int, int]]:
    return db.execute("SELECT guild_id, channel_id, id FROM steps INDEXED BY steps_stale WHERE stale").fetchall()


def undelivered_channels(db: Connection) -> list[tuple[int, int]]:
    return db.execute("SELECT DISTINCT guild_id, channel_id FROM steps WHERE message_id IS NULL").fetchall()


def undelivered(db: Connection, channel_id: int) -> list[Step]:
    return _select(
        db, "INDEXED BY steps_undelivered WHERE message_id IS NULL AND channel_id = ? ORDER BY id", channel_id
    )


def get(db: Connection, channel_id: int, step_id: int) -> Step | None:
    return next(iter(_select(db, "WHERE id = ? AND channel_id = ?", step_id, channel_id)), None)


def with_spends(db: Connection, channel_id: int, step_id: int) -> list[Step]:
    """A roll's or group check's step, then its spends or answers that are neither undone nor amended."""
    first = get(db, channel_id, step_id)
    return [first, *_select(db, f"WHERE about != 0 AND about = ? AND {_STANDS} ORDER BY id", step_id)] if first else []


def any_about(db: Connection, subject: int) -> bool:
    return bool(db.execute("SELECT 1 FROM steps WHERE about != 0 AND about = ?", (subject,)).fetchone())


def latest_of(db: Connection, channel_id: int, encounter_id: int, most: int, before: int = _END) -> list[Step]:
    """Newest first."""
    return _select(db, f"{_OF_ENCOUNTER} AND id < ? ORDER BY id DESC LIMIT ?", channel_id, encounter_id, before, most)


def batch_of(db: Connection, channel_id: int, encounter_id: int, after: int, most: int) -> list[Step]:
    """Oldest first."""
    return _select(db, f"{_OF_ENCOUNTER} AND id > ? ORDER BY id LIMIT ?", channel_id, encounter_id, after, most)


def any_by(db: Connection, channel_id: int, encounter_id: int, user_id: int) -> bool:
    query = f"SELECT 1 FROM steps {_OF_ENCOUNTER} AND user_id = ?"
    return bool(db.execute(query, (channel_id, encounter_id, user_id)).fetchone())


def with_dice(db: Connection, channel_id: int, user_id: int, before: int, most: int) -> list[Step]:
    """Newest first. User 0 is anyone."""
    where = f"WHERE id IN ({_DICE_OF} LIMIT ?) ORDER BY id DESC"
    return _select(db, where, channel_id, user_id, before or _END, most)


def with_roll(db: Connection, channel_id: int, number: int) -> Step | None:
    """The step that holds the roll's current form or, if the roll has been undone, its last one."""
    where, values = f"{_HOLDING_ROLL} ORDER BY {_STANDS} DESC, id DESC", (channel_id, min(abs(number), _END))
    found = map(_step, db.execute(f"SELECT {_COLUMNS} FROM steps {where}", values).fetchall())
    return next((s for s in found if any(roll.number == number for roll in s.rolls) and not s.repeats_a_roll), None)


def latest_rolls(db: Connection, channel_id: int, user_id: int, most: int) -> list[Step]:
    """Those that are neither undone nor amended, newest first."""
    ids = db.execute(f"{_DICE_OF} LIMIT ?", (channel_id, user_id, _END, most + _MOST_PASSED_OVER))
    where = f"WHERE id = ? AND rolled = 1 AND replay NOT NULL AND {_STANDS}"
    with closing(ids):
        return list(islice((step for (id,) in ids for step in _select(db, where, id)), most))


def range_end(db: Connection, after: int, size: int) -> int | None:
    """The id at which the next so many steps end, if there are any."""
    query = "SELECT max(id) FROM (SELECT id FROM steps WHERE id > ? ORDER BY id LIMIT ?)"
    end: int | None = db.execute(query, (after, size)).fetchone()[0]
    return end


def of_server(db: Connection, guild_id: int, after: int, up_to: int) -> list[Step]:
    return _select(db, "WHERE id > ? AND id <= ? AND guild_id = ? ORDER BY id", after, up_to, guild_id)


def around_user(db: Connection, user_id: int, encounter_ids: Iterable[int], after: int, up_to: int) -> list[Step]:
    return [_step(row) for row, _, _ in rows_around_user(db, _COLUMNS, user_id, encounter_ids, after, up_to)]


def rows_around_user(
    db: Connection, columns: str, user_id: int, encounter_ids: Iterable[int], after: int, up_to: int
) -> Iterator[tuple[Any, bytes, bytes | None]]:
    """Their own steps, those that may mention them, and all of these encounters'. Export and erasure must agree on it.

    Each is these columns, its events and its replay.
    """
    text, encounters = b"%d" % user_id, set(encounter_ids)
    query = f"SELECT user_id, encounter_id, events, replay, {columns} FROM steps WHERE id > ? AND id <= ? ORDER BY id"
    for author, encounter_id, events, replay, *row in db.execute(query, (after, up_to)).fetchall():
        events, replay = unpack(events), None if replay is None else unpack(replay)
        mentioned = text in events or text in (replay or b"") or DAMAGED in (events, replay)
        if author == user_id or encounter_id in encounters or mentioned:
            yield row, events, replay


def replay(db: Connection, step_id: int) -> Replay | None:
    row = db.execute("SELECT replay, last_roll FROM steps WHERE id = ?", (step_id,)).fetchone()
    if not row or not row[0]:
        return None
    found = json.decode(unpack(row[0]), type=Replay)
    # These are not stored when they can be worked out from the row.
    found.tape.numbers = found.tape.numbers or list(range(found.last_roll + 1, row[1] + 1))
    for each in (found, *found.then):
        each.told_by = each.told_by or step_id
    return found


def save_replay(db: Connection, replay: Replay) -> None:
    db.execute("UPDATE steps SET replay = ? WHERE id = ?", (pack(json.encode(replay)), replay.told_by))


def _select(db: Connection, clause: str, *values: object) -> list[Step]:
    return [_step(row) for row in db.execute(f"SELECT {_COLUMNS} FROM steps {clause}", values)]


def _step(row: Any) -> Step:
    step = Step(*row)
    step.undone, step.amended = bool(step.undone), bool(step.amended)
    try:
        step.events = _decode_events(unpack(row[6]))
    except DecodeError:
        step.events = [Notice("damaged")]
    return step
