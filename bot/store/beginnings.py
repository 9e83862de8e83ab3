"""The encounters that each user has begun in the last day. Even an empty one is kept for good, so they are rationed."""

from sqlite3 import Connection

from bot.rules.errors import Refusal

DAY = 86400
MOST_A_DAY = 200
BYTES_A_DAY = 20_000_000
"""Of their first states, which only an import makes large."""


def add(db: Connection, encounter_id: int, user_id: int, now: float, size: int) -> None:
    query = "SELECT count(*), total(size) FROM beginnings WHERE user_id = ? AND at > ?"
    count, total = db.execute(query, (user_id, now - DAY)).fetchone()
    if count >= MOST_A_DAY:
        raise Refusal(f"You have begun {MOST_A_DAY} encounters in 24 hours, which is the limit. Try again later.")
    if total + size > BYTES_A_DAY:
        raise Refusal(
            f"You would import over {BYTES_A_DAY // 10**6} MB of encounters in 24 hours, which is the limit."
            " Try again later."
        )
    db.execute("INSERT INTO beginnings VALUES (?, ?, ?, ?)", (encounter_id, user_id, now, size))


def expire(db: Connection, now: float) -> None:
    db.execute("DELETE FROM beginnings WHERE at <= ?", (now - DAY,))
