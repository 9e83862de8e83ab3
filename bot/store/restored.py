"""Fitting a backup, of any format, to a Discord that has moved on since it was taken."""

from sqlite3 import Connection

LIVE_SECONDS = 7 * 86400
EDIT_ONLY = -1
"""As `encounters.unshown`: edit the tracker if that works, and never post."""
_STEPS_A_SECOND = 100
_LIVE = "(SELECT id FROM encounters WHERE unshown)"


def prepare(db: Connection, now: float) -> None:
    # Ids issued after the backup are on buttons that are still in Discord, so new ones start from the clock.
    db.execute("DELETE FROM sqlite_sequence")
    db.execute(
        "INSERT INTO sqlite_sequence SELECT 'steps', max(coalesce(max(id), 0), ?) FROM steps",
        (int(now * _STEPS_A_SECOND),),
    )
    db.execute("DELETE FROM settings WHERE name = 'commands'")
    # They were most likely delivered just after the backup.
    db.execute("UPDATE steps SET message_id = 0 WHERE message_id IS NULL")
    db.execute(
        "UPDATE encounters AS e SET unshown = iif(NOT ended AND ? <= (SELECT at FROM steps"
        " WHERE channel_id = e.channel_id AND encounter_id = e.id ORDER BY id DESC LIMIT 1), ?, 0)",
        (now - LIVE_SECONDS, EDIT_ONLY),
    )
    db.execute("UPDATE encounters SET due_at = NULL WHERE NOT unshown")
    if db.execute("PRAGMA user_version").fetchone()[0] > 1:
        db.execute("DELETE FROM replies")
        db.execute(f"UPDATE calls SET remind_at = NULL WHERE encounter_id NOT IN {_LIVE}")
        db.execute(f"UPDATE steps SET stale = 0 WHERE stale AND encounter_id NOT IN {_LIVE}")
