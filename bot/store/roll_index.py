"""Which steps hold each roll, and each user's dice. Events are packed, so SQL can't search them."""

import re
from sqlite3 import Connection

ANYONE = 0
_USER = re.compile(rb'"user":([0-9]{1,19}),')


def add(db: Connection, channel_id: int, step_id: int, author: int, numbers: list[int], events: bytes) -> None:
    """Lists the step under the roller as well as the author, since the GM's amendment holds a player's roll."""
    users = {ANYONE, author, *(user for user in map(int, _USER.findall(events)) if user < 2**63)}
    db.executemany("INSERT OR IGNORE INTO rolls VALUES (?, ?, ?)", [(channel_id, n, step_id) for n in numbers])
    db.executemany("INSERT INTO rollers VALUES (?, ?, ?)", [(channel_id, user, step_id) for user in users])


def drop_user(db: Connection, channel_id: int, user_id: int, step_id: int) -> None:
    query = "DELETE FROM rollers WHERE channel_id = ? AND user_id = ? AND step_id = ?"
    db.execute(query, (channel_id, user_id, step_id))


def drop_up_to(db: Connection, channel_id: int, number: int, step_id: int) -> None:
    """Drops the start of a channel's log, without reading the rest of it."""
    db.execute("DELETE FROM rolls WHERE channel_id = ? AND number <= ?", (channel_id, number))
    user, next_user = -1, "SELECT min(user_id) FROM rollers WHERE channel_id = ? AND user_id > ?"
    while (user := db.execute(next_user, (channel_id, user)).fetchone()[0]) is not None:
        query = "DELETE FROM rollers WHERE channel_id = ? AND user_id = ? AND step_id <= ?"
        db.execute(query, (channel_id, user, step_id))
