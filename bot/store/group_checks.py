"""Group checks (roll requests) that are still waiting for someone."""

from sqlite3 import Connection

from msgspec import Struct, json

from bot.rules.engine import group_checks
from bot.rules.model.events import Called
from bot.rules.model.state import Encounter
from bot.store import steps
from bot.store.steps import Step

MOST_LISTED = 200
MOST_FOLLOWED = 100
"""For one asker in one server. The buttons of earlier ones still work, but nobody is reminded of them."""
_OPEN = "missing != '[]' AND NOT EXISTS (SELECT 1 FROM encounters e WHERE e.id = calls.encounter_id AND ended)"


class OpenCall(Struct):
    step: Step
    called: Called
    missing: list[int]

    def answerers(self, state: Encounter | None) -> list[int]:
        return group_checks.answerers(self.called, self.missing, state)


def create(db: Connection, step: Step, remind_at: float | None) -> None:
    db.execute(
        "INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?, '[]')",
        (step.id, step.guild_id, step.channel_id, step.encounter_id, step.user_id, remind_at),
    )
    refresh(db, step.id)
    db.execute(
        "DELETE FROM calls WHERE step_id IN (SELECT step_id FROM calls WHERE user_id = ? AND guild_id = ?"
        f" ORDER BY ({_OPEN}) DESC, step_id DESC LIMIT -1 OFFSET ?)",
        (step.user_id, step.guild_id, MOST_FOLLOWED),
    )


def refresh(db: Connection, step_id: int) -> None:
    """Notes whose answers are missing now, if the step is a roll request."""
    if row := db.execute("SELECT channel_id FROM calls WHERE step_id = ?", (step_id,)).fetchone():
        missing = group_checks.missing(
            [event for step in steps.with_spends(db, row[0], step_id) for event in step.events]
        )
        db.execute("UPDATE calls SET missing = ? WHERE step_id = ?", (json.encode(missing).decode(), step_id))


def waiting(db: Connection, guild_id: int, channel_id: int = 0) -> list[OpenCall]:
    """The latest in the server, or in one channel of it. One whose encounter has ended waits no more."""
    rows = db.execute(
        f"SELECT step_id, channel_id, missing FROM calls WHERE guild_id = ? AND ? IN (0, channel_id) AND {_OPEN}"
        " ORDER BY step_id DESC LIMIT ?",
        (guild_id, channel_id, MOST_LISTED),
    ).fetchall()
    found = [(steps.get(db, channel, id), missing) for id, channel, missing in reversed(rows)]
    return [
        OpenCall(step, called, json.decode(missing))
        for step, missing in found
        if step and isinstance(called := step.first, Called)
    ]


def earliest_due(db: Connection) -> float | None:
    due_at: float | None = db.execute("SELECT min(remind_at) FROM calls WHERE remind_at NOT NULL").fetchone()[0]
    return due_at


def due(db: Connection, now: float) -> list[tuple[int, int, int]]:
    return db.execute("SELECT step_id, guild_id, channel_id FROM calls WHERE remind_at <= ?", (now,)).fetchall()


def drop_reminder(db: Connection, step_id: int) -> None:
    db.execute("UPDATE calls SET remind_at = NULL WHERE step_id = ?", (step_id,))
