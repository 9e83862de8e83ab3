"""Requests that are waiting for a tap. Each can be used once, and survives a restart."""

from __future__ import annotations

from sqlite3 import Connection

from msgspec import Struct, json

from bot.rules.encounter.resolution import Actor
from bot.rules.errors import Refusal
from bot.rules.facts import AnyOf, Fact
from bot.rules.model.state import Encounter

PRIVATE_SECONDS = 7 * 86400
GONE = "That has already been answered, or it is too old. Nothing has changed."


class Prompt(Struct, omit_defaults=True):
    actor: Actor
    request: str = ""
    """What a GM may allow or a form completes, encoded."""
    choices: list[tuple[str, str]] = []
    """Labels and encoded requests."""
    reasons: list[str | AnyOf[Fact]] = []
    fight: int = 0
    turn: int = 0


def create(db: Connection, id: int, guild_id: int, channel_id: int, prompt: Prompt, now: float) -> None:
    """The id is the interaction's, so it is never reused, even after a backup is restored."""
    db.execute("DELETE FROM prompts WHERE expires_at < ?", (now,))
    db.execute(
        "INSERT OR IGNORE INTO prompts VALUES (?, ?, ?, ?, ?, ?)",
        (id, guild_id, channel_id, prompt.actor.id, now + PRIVATE_SECONDS, json.encode(prompt)),
    )


def get(db: Connection, channel_id: int, id: int) -> Prompt:
    row = db.execute("SELECT data FROM prompts WHERE id = ? AND channel_id = ?", (id, channel_id)).fetchone()
    if not row:
        raise Refusal(GONE)
    return json.decode(row[0], type=Prompt)


def pass_to_gm(db: Connection, id: int) -> None:
    """Stops it from expiring, so that it waits for as long as the GM takes."""
    if not db.execute("UPDATE prompts SET expires_at = NULL WHERE id = ? AND expires_at", (id,)).rowcount:
        raise Refusal("The GM has already been asked.")


def with_the_gm(db: Connection, channel_id: int, state: Encounter) -> dict[int, Prompt]:
    """By id: what players have asked of this encounter's GM, and can still be allowed."""
    rows = db.execute("SELECT id, data FROM prompts WHERE expires_at IS NULL AND channel_id = ?", (channel_id,))
    found = {id: json.decode(data, type=Prompt) for id, data in rows}
    return {id: prompt for id, prompt in found.items() if prompt.fight == state.id and prompt.turn in (0, state.window)}


def use(db: Connection, id: int) -> None:
    if id and not db.execute("DELETE FROM prompts WHERE id = ?", (id,)).rowcount:
        raise Refusal(GONE)
