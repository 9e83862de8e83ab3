"""Taking a user or a server out of the database.

Steps have no index by user or server, so these go through them a stretch of ids at a time, between other work.
"""

from collections.abc import Collection
from sqlite3 import Connection
from typing import Any

from msgspec import json

NOBODY = "Someone"
_OWNING = ("owner", "keeper", "delegate", "user", "asker", "answers")
_LISTING = ("gms", "users", "players")


def encounters_of_user(db: Connection, user_id: int, after: int, up_to: int) -> list[tuple[int, int]]:
    """Each encounter whose undo stack mentions them, and its channel."""
    return db.execute(
        "SELECT id, channel_id FROM encounters WHERE id > ? AND id <= ?"
        " AND EXISTS (SELECT 1 FROM snapshots WHERE encounter_id = id AND instr(state, ?))",
        (after, up_to, str(user_id).encode()),
    ).fetchall()


def leave_encounter(db: Connection, encounter_id: int, user_id: int) -> set[int]:
    """Their characters stay, nameless, for the GM to play or remove. Returns those combatants' ids."""
    rows = db.execute("SELECT rowid, state FROM snapshots WHERE encounter_id = ?", (encounter_id,)).fetchall()
    states = [(rowid, json.decode(state)) for rowid, state in rows]
    everyone = [who for _, state in states for who in state.get("combatants", []) + state.get("departed", [])]
    theirs = {who["id"] for who in everyone if user_id in (who.get("owner"), who.get("keeper"))}
    for rowid, state in states:
        state.pop("turn_log", None)
        db.execute(
            "UPDATE snapshots SET state = ? WHERE rowid = ?", (json.encode(_scrubbed(state, user_id, theirs)), rowid)
        )
    (stored,) = db.execute("SELECT carried FROM encounters WHERE id = ?", (encounter_id,)).fetchone()
    carried = {who: change for who, change in json.decode(stored).items() if int(who) not in theirs}
    db.execute("UPDATE encounters SET carried = ? WHERE id = ?", (json.encode(carried), encounter_id))
    return theirs


def leave_steps(db: Connection, user_id: int, after: int, up_to: int, characters: dict[int, set[int]]) -> None:
    """What they did is blanked but for their rolls' numbers, so that the log has no silent gaps."""
    rows = db.execute(
        "SELECT id, user_id, encounter_id, events FROM steps WHERE id > ?1 AND id <= ?2 AND (user_id = ?3"
        " OR instr(events, ?4) OR instr(replay, ?4) OR encounter_id IN (SELECT value FROM json_each(?5)))",
        (after, up_to, user_id, str(user_id).encode(), json.encode(list(characters)).decode()),
    ).fetchall()
    for id, author, encounter_id, stored in rows:
        events = json.decode(stored)
        if author == user_id:
            events = _blanked(events)
        events = _scrubbed(events, user_id, characters.get(encounter_id, set()))
        db.execute(
            "UPDATE steps SET events = ?, replay = NULL, user_id = ?, message_id = coalesce(message_id, 0)"
            " WHERE id = ?",
            (json.encode(events), 0 if author == user_id else author, id),
        )


def drop_user(db: Connection, user_id: int) -> None:
    db.execute("DELETE FROM players WHERE id = ?", (user_id,))
    db.execute("DELETE FROM prompts WHERE user_id = ?", (user_id,))


def encounters_of_server(db: Connection, guild_id: int) -> list[tuple[int, int]]:
    return db.execute("SELECT id, channel_id FROM encounters WHERE guild_id = ?", (guild_id,)).fetchall()


def drop_encounter(db: Connection, encounter_id: int) -> None:
    db.execute("DELETE FROM encounters WHERE id = ?", (encounter_id,))


def drop_steps(db: Connection, guild_id: int, after: int, up_to: int) -> set[int]:
    """Returns the channels that they were in."""
    where = "FROM steps WHERE id > ? AND id <= ? AND guild_id = ?"
    channels = {channel for (channel,) in db.execute(f"SELECT channel_id {where}", (after, up_to, guild_id))}
    db.execute(f"DELETE {where}", (after, up_to, guild_id))
    return channels


def drop_server(db: Connection, guild_id: int) -> None:
    db.execute("DELETE FROM servers WHERE id = ?", (guild_id,))
    db.execute("DELETE FROM prompts WHERE guild_id = ?", (guild_id,))
    drop_unused_universes(db)


def drop_unused_universes(db: Connection) -> None:
    db.execute(
        "DELETE FROM universes WHERE digest NOT IN (SELECT universe FROM encounters)"
        " AND digest NOT IN (SELECT value FROM servers, json_each(CAST(data AS TEXT), '$.universes'))"
    )


def _blanked(events: list[Any]) -> list[Any]:
    rolls = [event for event in events if event["event"] == "Rolled"]
    traces = [{"event": "Rolled", "number": r["number"], "user": 0, "result": None, "roller": NOBODY} for r in rolls]
    return traces or [{"event": "Did", "deed": "A step was erased by its author."}]


def _scrubbed(value: Any, user_id: int, characters: Collection[int]) -> Any:
    if isinstance(value, list):
        return [_scrubbed(item, user_id, characters) for item in value]
    if not isinstance(value, dict):
        return value
    if value.get("event") == "Undone" and str(user_id).encode() in json.encode(value):
        value["events"] = _blanked(value["events"])
    value = {key: _scrubbed(inner, user_id, characters) for key, inner in value.items()}
    if value.get("user") == user_id:
        value |= {key: NOBODY for key in ("by", "roller") if key in value}
    if value.get("id") in characters and "sheet" in value:
        value["sheet"] |= {"name": NOBODY, "portrait": ""}
        value |= {"standing_order": "", "character": 0, "brought": None, "group": ""}
    elif value.get("id") in characters:
        value["name"] = NOBODY
    value |= {key: 0 for key in _OWNING if value.get(key) == user_id}
    return value | {key: [user for user in value[key] if user != user_id] for key in _LISTING if key in value}
