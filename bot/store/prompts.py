"""Requests that are waiting for a tap. Each can be used once, and survives a restart."""

from __future__ import annotations

from sqlite3 import Connection

from msgspec import Struct, json
from msgspec.structs import replace

from bot.rules.encounter.resolution import Actor
from bot.rules.errors import Refusal
from bot.rules.facts import AnyOf, Fact
from bot.rules.model.requests import Request, decode_request, encode_request
from bot.rules.model.saved_requests import ImportCharacters, ImportToLibrary, ImportUniverse
from bot.rules.model.state import Encounter

PRIVATE_SECONDS = 7 * 86400
MOST_KEPT = 200
MOST_BYTES = 5_000_000
"""For one user: the most that wait for them, and as much again that wait for GMs."""
GONE = "That has already been answered, or it is too old. Nothing has changed."
_WITH_A_FILE = (ImportCharacters, ImportToLibrary, ImportUniverse)


class Prompt(Struct, omit_defaults=True):
    actor: Actor
    request: str = ""
    """What a GM may allow or a form completes, encoded."""
    choices: list[tuple[str, str]] = []
    """Labels and encoded requests."""
    reasons: list[str | AnyOf[Fact]] = []
    fight: int = 0
    turn: int = 0
    file: str = ""
    """The text of an upload, which its choices share."""

    def offer(self, label: str, request: Request) -> None:
        if isinstance(request, _WITH_A_FILE):
            self.file, request = request.text, replace(request, text="")
        self.choices.append((label, encode_request(request)))

    def chosen(self, index: int) -> tuple[str, Request]:
        label, encoded = self.choices[index]
        request = decode_request(encoded)
        return label, replace(request, text=self.file) if self.file and isinstance(request, _WITH_A_FILE) else request


def create(db: Connection, id: int, guild_id: int, channel_id: int, prompt: Prompt, now: float) -> None:
    """The id is the interaction's, so it is never reused, even after a backup is restored."""
    db.execute(
        "INSERT OR IGNORE INTO prompts VALUES (?, ?, ?, ?, ?, 0, ?, ?)",
        (id, guild_id, channel_id, prompt.actor.id, prompt.fight, now + PRIVATE_SECONDS, json.encode(prompt)),
    )
    make_room(db, id)


def expire_some(db: Connection, now: float) -> bool:
    """Returns whether any went. One that waits for the GM stays while its encounter, or its channel's, is under way."""
    found = db.execute(
        "SELECT id, length(data) FROM prompts WHERE expires_at < ? AND NOT (asked AND EXISTS (SELECT 1"
        " FROM encounters e WHERE e.channel_id = prompts.channel_id AND encounter_id IN (0, e.id) AND NOT ended))"
        " LIMIT ?",
        (now, MOST_KEPT),
    ).fetchall()
    freed = 0
    for id, size in found:
        use(db, id)
        if (freed := freed + size) > MOST_BYTES:
            break
    return bool(found)


def get(db: Connection, channel_id: int, id: int) -> Prompt:
    row = db.execute("SELECT data FROM prompts WHERE id = ? AND channel_id = ?", (id, channel_id)).fetchone()
    if not row:
        raise Refusal(GONE)
    return json.decode(row[0], type=Prompt)


def pass_to_gm(db: Connection, id: int) -> None:
    if not db.execute("UPDATE prompts SET asked = 1 WHERE id = ? AND NOT asked", (id,)).rowcount:
        raise Refusal("The GM has already been asked.")
    make_room(db, id)


def with_the_gm(db: Connection, channel_id: int, state: Encounter) -> dict[int, Prompt]:
    """By id: what players have asked of this encounter's GM, and can still be allowed."""
    rows = db.execute("SELECT id, data FROM prompts WHERE asked AND channel_id = ?", (channel_id,))
    found = {id: json.decode(data, type=Prompt) for id, data in rows}
    return {id: prompt for id, prompt in found.items() if prompt.fight == state.id and prompt.turn in (0, state.window)}


def use(db: Connection, id: int) -> None:
    if id and not db.execute("DELETE FROM prompts WHERE id = ?", (id,)).rowcount:
        raise Refusal(GONE)


def make_room(db: Connection, id: int) -> None:
    """Drops its user's oldest prompts of the same kind."""
    others = "FROM prompts WHERE (user_id, asked) = (SELECT user_id, asked FROM prompts WHERE id = ?1)"
    count, size = db.execute(f"SELECT count(*), total(length(data)) {others}", (id,)).fetchone()
    while count > 1 and (count > MOST_KEPT or size > MOST_BYTES):
        oldest, freed = db.execute(
            f"SELECT id, length(data) {others} AND id != ?1 ORDER BY id LIMIT 1", (id,)
        ).fetchone()
        use(db, oldest)
        count, size = count - 1, size - freed
