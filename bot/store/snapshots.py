"""An encounter's latest states, for undo.

A step writes its state as a plain row in a ring, which is quick. Later the rows are moved into packs, where states that
differ little cost little. A row hides a packed state of the same depth, and a newer pack an older one's, so a packed
encounter plays on without being unpacked.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from sqlite3 import Connection
from typing import NamedTuple

from msgspec import DecodeError, msgpack

from bot.store.packing import DAMAGED, pack, unpack

UNDO_STEPS = 100
IDLE_SECONDS = 900
PACK_BYTES = 2_000_000
"""How much goes into one pack, which is written or read in one go."""
QUICK_BYTES = 250_000
"""A pack of this size is read in a fraction of a millisecond."""
_RING = UNDO_STEPS + 1
_ROWS = "SELECT depth, step_id, CAST(state AS BLOB) FROM snapshots WHERE encounter_id = ?"
_PACKS = "SELECT lowest, highest, data FROM packs WHERE encounter_id = ?1"


class Snapshot(NamedTuple):
    depth: int
    step_id: int
    state: bytes


class Pack(NamedTuple):
    lowest: int
    highest: int
    size: int
    data: bytes


def save(db: Connection, encounter_id: int, snapshot: Snapshot) -> None:
    db.execute(
        "INSERT INTO snapshots VALUES (?1, ?2, ?3, ?4, ?5)"
        " ON CONFLICT (encounter_id, ring) DO UPDATE SET depth = ?3, step_id = ?4, state = ?5",
        (encounter_id, snapshot.depth % _RING, *snapshot),
    )


def at(db: Connection, encounter_id: int, depth: int) -> tuple[int, bytes] | None:
    """The step that made the state at this depth, and that state."""
    if row := db.execute(f"{_ROWS} AND ring = ? AND depth = ?", (encounter_id, depth % _RING, depth)).fetchone():
        return row[1], row[2]
    if depth < _floor(db, encounter_id):
        return None
    query = f"{_PACKS} AND ?2 BETWEEN lowest AND highest ORDER BY id DESC LIMIT 1"
    found = db.execute(query, (encounter_id, depth)).fetchone()
    return _opened(*found)[depth - found[0]][1:] if found else None


def stack(db: Connection, encounter_id: int) -> list[Snapshot]:
    """All of them, lowest first."""
    packs = db.execute(f"{_PACKS} ORDER BY id", (encounter_id,)).fetchall()
    opened = (each for found in packs for each in _opened(*found))
    return _standing([*opened, *rows(db, encounter_id)], _floor(db, encounter_id))


def rows(db: Connection, encounter_id: int) -> Iterator[Snapshot]:
    """Those that are not packed, lowest first."""
    # Sorted here, since SQLite would read every state to sort them.
    order = db.execute("SELECT depth, ring FROM snapshots WHERE encounter_id = ?", (encounter_id,)).fetchall()
    for _, ring in sorted(order):
        yield Snapshot(*db.execute(f"{_ROWS} AND ring = ?", (encounter_id, ring)).fetchone())


def searched(db: Connection, encounter_id: int, text: bytes) -> bool | None:
    """Whether any state holds this text, hidden ones included, or None if damage leaves that unknown."""
    if db.execute(
        "SELECT 1 FROM snapshots WHERE encounter_id = ? AND instr(state, ?)", (encounter_id, text)
    ).fetchone():
        return True
    found: bool | None = False
    for _, _, data in db.execute(_PACKS, (encounter_id,)).fetchall():
        if text in (states := unpack(data)):
            return True
        found = None if states == DAMAGED else found
    return found


def packed(lowest_first: Iterable[Snapshot]) -> Iterator[Pack]:
    for part in _parts(lowest_first):
        yield Pack(part[0].depth, part[-1].depth, _size(part), pack(msgpack.encode(part)))


def rewrite(db: Connection, encounter_id: int, packs: Iterable[Pack]) -> None:
    """Puts these in place of all that it has. They may be read from its rows as this goes."""
    db.execute("DELETE FROM packs WHERE encounter_id = ?", (encounter_id,))
    _add_packs(db, encounter_id, packs)
    db.execute("DELETE FROM snapshots WHERE encounter_id = ?", (encounter_id,))
    _set_present_apart(db, encounter_id)
    _opened.cache_clear()


def unpacked(db: Connection, now: float, after: int) -> list[tuple[int, bool]]:
    """The next few encounters with plain rows, and whether each is due: ended, idle or very large."""
    return db.execute(
        "SELECT id, ended OR states * (SELECT length(state) FROM snapshots WHERE rowid = newest) > ?"
        " OR (SELECT at FROM steps WHERE encounter_id != 0 AND encounter_id = e.id ORDER BY id DESC LIMIT 1) < ?"
        " FROM (SELECT encounter_id AS id, count(*) AS states, max(rowid) AS newest FROM snapshots"
        " WHERE encounter_id > ? GROUP BY 1 ORDER BY 1 LIMIT 100) JOIN encounters e USING (id) ORDER BY id",
        (2 * PACK_BYTES, now - IDLE_SECONDS, after),
    ).fetchall()


def pack_some(db: Connection, encounter_id: int) -> bool:
    """Moves one pack's worth of rows into a pack, with the newest packs that fit. Returns whether rows are left."""
    if not (part := next(_parts(rows(db, encounter_id)), None)):
        return False
    floor = _floor(db, encounter_id)
    db.execute("DELETE FROM snapshots WHERE encounter_id = ? AND depth <= ?", (encounter_id, part[-1].depth))
    query = "SELECT id, lowest, highest, size FROM packs WHERE encounter_id = ? ORDER BY id DESC"
    hidden, merging = {each.depth for each in part}, True
    for id, lowest, highest, size in db.execute(query, (encounter_id,)).fetchall():
        shown = set(range(max(lowest, floor), highest + 1)) - hidden
        hidden |= shown
        if not shown:
            db.execute("DELETE FROM packs WHERE id = ?", (id,))
        # Once one stays, an older one can't be merged past it.
        elif merging := merging and _size(part) + size <= PACK_BYTES:
            ((data,),) = db.execute("DELETE FROM packs WHERE id = ? RETURNING data", (id,)).fetchall()
            part = _standing([*_opened(lowest, highest, data), *part], floor)
    _add_packs(db, encounter_id, packed(part))
    if db.execute("SELECT 1 FROM snapshots WHERE encounter_id = ?", (encounter_id,)).fetchone():
        return True
    _set_present_apart(db, encounter_id)
    return False


def _set_present_apart(db: Connection, encounter_id: int) -> None:
    """Gives the state of a long encounter under way a pack of its own, so that a server's can all be read quickly."""
    row = db.execute(
        "SELECT depth FROM encounters WHERE id = ?1 AND NOT ended"
        " AND (SELECT max(size) FROM packs WHERE encounter_id = ?1 AND lowest < highest) > ?2",
        (encounter_id, QUICK_BYTES),
    ).fetchone()
    if row and (found := at(db, encounter_id, row[0])):
        _add_packs(db, encounter_id, packed([Snapshot(row[0], *found)]))


def _add_packs(db: Connection, encounter_id: int, packs: Iterable[Pack]) -> None:
    query = "INSERT INTO packs (encounter_id, lowest, highest, size, data) VALUES (?, ?, ?, ?, ?)"
    for each in packs:
        db.execute(query, (encounter_id, *each))


def _floor(db: Connection, encounter_id: int) -> int:
    """The lowest depth that the ring would still hold."""
    (highest,) = db.execute(
        "SELECT max(depth) FROM (SELECT depth FROM snapshots WHERE encounter_id = ?1"
        " UNION ALL SELECT highest FROM packs WHERE encounter_id = ?1)",
        (encounter_id,),
    ).fetchone()
    return int(highest or 0) - UNDO_STEPS


def _standing(oldest_first: list[Snapshot], floor: int) -> list[Snapshot]:
    return sorted({each.depth: each for each in oldest_first if each.depth >= floor}.values())


def _parts(lowest_first: Iterable[Snapshot]) -> Iterator[list[Snapshot]]:
    """Each is one pack's worth and has no gap, so its lowest and highest depths say what it holds."""
    part: list[Snapshot] = []
    for snapshot in lowest_first:
        if part and (_size(part) >= PACK_BYTES or snapshot.depth != part[-1].depth + 1):
            yield part
            part = []
        part.append(snapshot)
    if part:
        yield part


def _size(part: list[Snapshot]) -> int:
    return sum(len(each.state) for each in part)


@lru_cache(1)
def _opened(lowest: int, highest: int, data: bytes) -> list[Snapshot]:
    """The last one is remembered, since an amendment reads a pack's states one by one."""
    try:
        return msgpack.decode(unpack(data), type=list[Snapshot])
    except DecodeError:
        return [Snapshot(depth, 0, DAMAGED) for depth in range(lowest, highest + 1)]
