"""Which steps have reached Discord, and what is needed to ask about the others."""

from sqlite3 import Connection

from bot.store.steps import Step

TOKEN_SECONDS = 900


def expect(db: Connection, step_id: int, token: str) -> None:
    db.execute("INSERT INTO replies VALUES (?, ?)", (step_id, token))


def expire(db: Connection, now: float) -> None:
    """Drops the tokens that Discord no longer takes."""
    db.execute("DELETE FROM replies WHERE (SELECT at FROM steps WHERE id = step_id) < ?", (now - TOKEN_SECONDS,))


def mark_delivered(db: Connection, step_id: int, message_id: int) -> None:
    db.execute("UPDATE steps SET message_id = ? WHERE id = ?", (message_id, step_id))
    db.execute("DELETE FROM replies WHERE step_id = ?", (step_id,))


def interaction(db: Connection, step_id: int) -> tuple[int, str] | None:
    """The id and token of the interaction behind an undelivered step. The token is empty once it has expired."""
    found: tuple[int, str] | None = db.execute(
        "SELECT interaction_id, coalesce(token, '') FROM steps LEFT JOIN replies ON id = step_id"
        " WHERE id = ? AND interaction_id AND message_id IS NULL",
        (step_id,),
    ).fetchone()
    return found


def restored_encounters(db: Connection) -> set[int]:
    """Those that a restore has marked, whose messages may be edited but not posted."""
    return {id for (id,) in db.execute("SELECT id FROM encounters WHERE unshown < 0")}


def is_taken(db: Connection, step: Step, message_id: int) -> bool:
    """Whether a step from around this one's time, or since, is known to be shown in this message."""
    before = "SELECT message_id FROM steps WHERE channel_id = ?1 AND id < ?2 ORDER BY id DESC LIMIT 200"
    since = "SELECT message_id FROM steps WHERE channel_id = ?1 AND id > ?2 ORDER BY id LIMIT 2000"
    query = f"SELECT ?3 IN ({before}) OR ?3 IN ({since})"
    return bool(db.execute(query, (step.channel_id, step.id, message_id)).fetchone()[0])
