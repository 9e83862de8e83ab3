"""Stored Universes, each under the digest of its content."""

from collections.abc import Iterable
from sqlite3 import Connection

from bot.rules.errors import Refusal
from bot.store.packing import pack, unpack

USER_BYTES = 20_000_000
SERVER_BYTES = 100_000_000


def load(db: Connection, digest: str) -> bytes:
    return unpack(db.execute("SELECT data FROM universes WHERE digest = ?", (digest,)).fetchone()[0])


def save(db: Connection, digest: str, data: bytes) -> None:
    if not db.execute("SELECT 1 FROM universes WHERE digest = ?", (digest,)).fetchone():
        db.execute("INSERT INTO universes (digest, data) VALUES (?, ?)", (digest, pack(data)))


def save_for_encounter(db: Connection, digest: str, data: bytes, user_id: int, guild_id: int) -> None:
    """An encounter keeps its Universe for good, so the first to use one counts it against their allowance."""
    save(db, digest, data)
    query = "UPDATE universes SET user_id = ?, guild_id = ? WHERE digest = ? AND user_id IS NULL"
    if not db.execute(query, (user_id, guild_id, digest)).rowcount:
        return
    for column, id, most, whose in (
        ("user_id", user_id, USER_BYTES, "Your"),
        ("guild_id", guild_id, SERVER_BYTES, "This server's"),
    ):
        if db.execute(f"SELECT total(length(data)) FROM universes WHERE {column} = ?", (id,)).fetchone()[0] > most:
            raise Refusal(
                f"{whose} encounters would keep over {most // 10**6} MB of different Universes, which is the limit."
                " A Universe that an encounter has used before still works."
            )


def drop_unused(db: Connection, digests: Iterable[str]) -> None:
    """Drops those of them that no encounter and no server refers to."""
    db.executemany(
        "DELETE FROM universes WHERE digest = ?1 AND NOT EXISTS (SELECT 1 FROM encounters WHERE universe = ?1)"
        " AND NOT EXISTS (SELECT 1 FROM servers WHERE instr(data, CAST(?1 AS BLOB)))",
        [(digest,) for digest in digests],
    )
