"""Taking a user or a server out of the database.

Steps have no index by user or server, so these go through them a stretch of ids at a time, between other work. Each
part can be done twice, and a row in `erasures` stands until the last is done.
"""

import re
from itertools import count
from sqlite3 import Connection
from typing import Any

from msgspec import DecodeError, json, to_builtins

from bot.rules.model.outcomes import Notice
from bot.rules.model.saved_requests import DataScope
from bot.rules.words import fold
from bot.store import documents, group_checks, prompts, roll_index, snapshots, steps, universes
from bot.store.documents import Player
from bot.store.packing import DAMAGED, pack
from bot.store.snapshots import Snapshot

Names = dict[int, str]
"""What each of a user's combatants is called from now on."""

NOBODY = "Someone"
_OWNING = ("owner", "keeper", "delegate", "user", "asker", "answers", "named")
_LISTING = ("gms", "users", "players", "readers")
_KEPT_OF_A_COMBATANT = (
    "id", "side", "owner", "delegate", "place", "engagement", "turn", "acted", "late", "down", "reactions",
)  # fmt: skip
_STRUCTURE = ("TurnBegan", "TurnEnded", "RoundBegan")
_QUOTING = ("Asked", "Denied", "Overruled", "Decided", "Ruled")
_ERASED = to_builtins(Notice("erased"))


def begin(db: Connection, scope: DataScope, id: int, prompt: int) -> None:
    prompts.use(db, prompt)
    db.execute("INSERT OR IGNORE INTO erasures VALUES (?, ?, '{}')", (scope, id))


def unfinished(db: Connection) -> list[tuple[DataScope, int]]:
    return db.execute("SELECT scope, id FROM erasures").fetchall()


def finish(db: Connection, scope: DataScope, id: int) -> None:
    db.execute("DELETE FROM erasures WHERE scope = ? AND id = ?", (scope, id))


def encounters_of_user(db: Connection, user_id: int, after: int, up_to: int) -> list[tuple[int, int]]:
    """Each encounter whose undo stack mentions them, or is damaged and has a step of theirs, and its channel."""

    def theirs(id: int, channel_id: int) -> bool:
        found = snapshots.searched(db, id, b"%d" % user_id)
        return steps.any_by(db, channel_id, id, user_id) if found is None else found

    rows = db.execute("SELECT id, channel_id FROM encounters WHERE id > ? AND id <= ?", (after, up_to)).fetchall()
    return [row for row in rows if theirs(*row)]


def undo_stack(db: Connection, encounter_id: int) -> tuple[int, list[Snapshot]]:
    """Its present depth, and its states."""
    (depth,) = db.execute("SELECT depth FROM encounters WHERE id = ?", (encounter_id,)).fetchone()
    return depth, snapshots.stack(db, encounter_id)


def without_user(user_id: int, depth: int, stack: list[Snapshot]) -> tuple[Names, list[snapshots.Pack]]:
    """Their characters stay, nameless and blank, for the GM to play or remove."""
    states = [(each, _decoded(each.state, {})) for each in stack]
    everyone = [who for _, state in states for who in _everyone(state)]
    own = _own_ids(
        user_id, everyone, [who for each, state in states if each.depth <= depth for who in _everyone(state)]
    )
    theirs = [who for who in everyone if who["id"] in own]
    taken = {fold(who.get("sheet", who)["name"]) for who in everyone}
    free = (name for number in count(1) if fold(name := f"{NOBODY} {number}") not in taken)
    names = dict(zip(sorted({who["id"] for who in theirs}), free, strict=False))
    groups = {fold(who.get("group", "")) for who in theirs}
    for _, state in states:
        state.pop("turn_log", None)
        state["numbered"] = {name: n for name, n in state.get("numbered", {}).items() if name not in groups}
        for roll in state.get("rolls", []):
            if roll["roller"] in names:
                roll.pop("hit", None)
    scrubbed = (each._replace(state=json.encode(_scrubbed(state, user_id, names))) for each, state in states)
    return names, list(snapshots.packed(scrubbed))


def leave_encounter(
    db: Connection, encounter_id: int, user_id: int, names: Names, scrubbed: list[snapshots.Pack]
) -> None:
    snapshots.rewrite(db, encounter_id, scrubbed)
    for text in [b"%d" % id for id in names] + [b'"reasons"'] * bool(names):
        db.execute("DELETE FROM prompts WHERE encounter_id = ? AND instr(data, ?)", (encounter_id, text))
    found = _combatants(db, user_id) | ({encounter_id: names} if names else {})
    db.execute("UPDATE erasures SET combatants = ? WHERE scope = 'me' AND id = ?", (json.encode(found), user_id))


def _everyone(state: Any) -> list[Any]:
    return [who for key in ("combatants", "departed", "former") for who in state.get(key, [])]


def _own_ids(user_id: int, ever: list[Any], until_now: list[Any]) -> set[int]:
    """A saved character is its keeper's. Any other is its first player's and its present one's, not a stand-in's."""
    keepers = {who["id"]: who["keeper"] for who in ever if "keeper" in who}
    first, last = ({who["id"]: who.get("owner") for who in each} for each in (reversed(ever), until_now))
    return {id for id in first if user_id in ([keepers[id]] if id in keepers else [first[id], last.get(id)])}


def leave_steps(db: Connection, user_id: int, after: int, up_to: int) -> None:
    """What they and their characters did is blanked but for the rolls' numbers, so that the log has no silent gaps."""
    combatants = _combatants(db, user_id)
    rows = steps.rows_around_user(db, "id, user_id, channel_id, encounter_id", user_id, combatants, after, up_to)
    for (id, author, channel_id, encounter_id), stored, replay in rows:
        roll_index.drop_user(db, channel_id, user_id, id)
        unreadable, replay = replay == DAMAGED, replay or b""
        own, names = author == user_id, combatants.get(encounter_id, {})
        told = _decoded(stored, [])
        events = _scrubbed(_blanked(told, user_id, names, own, b"%d" % user_id in replay), user_id, names)
        # A step that has nothing of theirs can still be amended. An amendment may hold any step, untold.
        traces = [b'"then":', *(b"%d" % each for each in (user_id, *names))]
        if events == told and not own and not unreadable and not any(trace in replay for trace in traces):
            continue
        db.execute(
            "UPDATE steps SET events = ?1, replay = NULL, user_id = iif(?2, 0, user_id),"
            " message_id = iif(?2, coalesce(message_id, 0), message_id) WHERE id = ?3",
            (pack(json.encode(events)), own, id),
        )
        group_checks.refresh(db, id)


def drop_user(db: Connection, user_id: int) -> None:
    db.execute("DELETE FROM players WHERE id = ?", (user_id,))
    db.execute("DELETE FROM calls WHERE user_id = ?", (user_id,))
    db.execute("DELETE FROM beginnings WHERE user_id = ?", (user_id,))
    db.execute("UPDATE universes SET user_id = 0 WHERE user_id = ?", (user_id,))
    db.execute("DELETE FROM ledger WHERE keeper = ?", (user_id,))
    db.execute("DELETE FROM prompts WHERE user_id = ? OR instr(data, ?)", (user_id, str(user_id).encode()))


def encounters_of_server(db: Connection, guild_id: int) -> list[tuple[int, int]]:
    return db.execute("SELECT id, channel_id FROM encounters WHERE guild_id = ? ORDER BY id", (guild_id,)).fetchall()


def drop_encounter(db: Connection, encounter_id: int) -> None:
    used = db.execute("DELETE FROM encounters WHERE id = ? RETURNING universe", (encounter_id,)).fetchall()
    universes.drop_unused(db, [digest for (digest,) in used])


def drop_steps(db: Connection, guild_id: int, after: int, up_to: int) -> set[int]:
    """Returns the channels that they were in."""
    where = "FROM steps WHERE id > ? AND id <= ? AND guild_id = ?"
    query = f"SELECT channel_id, max(last_roll) {where} GROUP BY 1"
    last_rolls = dict(db.execute(query, (after, up_to, guild_id)).fetchall())
    db.execute(f"DELETE {where}", (after, up_to, guild_id))
    for channel, last_roll in last_rolls.items():
        roll_index.drop_up_to(db, channel, last_roll, up_to)
    return set(last_rolls)


def drop_server(db: Connection, guild_id: int) -> list[int]:
    """Returns the players whose characters no longer say that they were made there."""

    def disown(player: Player) -> None:
        for character in player.characters:
            character.server = 0 if character.server == guild_id else character.server

    players = [id for (id,) in db.execute("SELECT id FROM players WHERE instr(data, ?)", (b'"server":%d' % guild_id,))]
    for id in players:
        documents.change(db, Player, id, disown)
    # Searched as text, since a damaged document must go too.
    gone = db.execute("DELETE FROM servers WHERE id = ? RETURNING CAST(data AS BLOB)", (guild_id,)).fetchall()
    universes.drop_unused(db, {digest.decode() for (data,) in gone for digest in re.findall(rb"[0-9a-f]{64}", data)})
    db.execute("DELETE FROM prompts WHERE guild_id = ?", (guild_id,))
    db.execute("UPDATE universes SET guild_id = 0 WHERE guild_id = ?", (guild_id,))
    return players


def _combatants(db: Connection, user_id: int) -> dict[int, Names]:
    (stored,) = db.execute("SELECT combatants FROM erasures WHERE scope = 'me' AND id = ?", (user_id,)).fetchone()
    return json.decode(stored, type=dict[int, Names])


def _decoded(stored: bytes, blank: Any) -> Any:
    """What is too damaged to be searched goes whole."""
    try:
        return json.decode(stored)
    except DecodeError:
        return blank


def _blanked(events: list[Any], user_id: int, names: Names, all_theirs: bool, named: bool = False) -> list[Any]:
    left = []
    about_them = named or any(e.get("who", {}).get("id") in names or e.get("named") == user_id for e in events)
    for event in events:
        kind, who = event["event"], event.get("who", {})
        theirs = all_theirs or event.get("user") == user_id or who.get("id") in names
        if kind == "Did" and not who and names and events[0]["event"] == "Amended":
            # Format 1 named the author of a step that an amendment took back, with no id to tell whose it was.
            continue
        if kind == "Undone":
            left.append(event | {"events": _blanked(event["events"], user_id, names, all_theirs=False)})
        elif not theirs and kind in _QUOTING and (about_them or names):
            left.append(_unquoted(event, user_id, names, about_them))
        elif not theirs or kind in _STRUCTURE:
            left.append(event)
        elif kind == "Rolled":
            trace = {"event": kind, "number": event["number"], "user": 0, "result": None, "roller": NOBODY}
            left.append(trace | ({"who": who} if who.get("concealed") else {}))
        elif kind == "Amended":
            left.append(event | {"modifiers": ""})
    nothing_told = not left or (all_theirs and all(event["event"] in _STRUCTURE for event in left))
    return [_ERASED, *left] if nothing_told and _ERASED not in left else left


def _unquoted(event: Any, user_id: int, names: Names, about_them: bool) -> Any:
    """Someone else's ruling or request, less what may tell of the user: their name, gear and conditions."""

    def harmless(reason: Any) -> bool:
        # Nobody can tell whom a sentence from format 1 is about.
        return isinstance(reason, dict) and not about_them and reason.get("who", {}).get("id") not in names

    match event["event"]:
        case "Asked":
            return event | {"command": "", "arguments": [], "reasons": []}
        case "Denied":
            name = NOBODY if event.get("named", user_id) == user_id else event["name"]
            return event | {"name": name, "reasons": list(filter(harmless, event.get("reasons", [])))}
        case "Overruled":
            return event if harmless(event.get("reason")) else event | {"reason": ""}
    return {key: value for key, value in event.items() if key not in ("detail", "text")} if about_them else event


def _scrubbed(value: Any, user_id: int, names: Names) -> Any:
    if isinstance(value, list):
        return [_scrubbed(item, user_id, names) for item in value]
    if not isinstance(value, dict):
        return value
    if value.get("id") in names and "sheet" in value:
        value = {key: value[key] for key in _KEPT_OF_A_COMBATANT if key in value} | {
            "sheet": {"name": names[value["id"]]}
        }
    elif value.get("id") in names and "name" in value:
        value = value | {"name": names[value["id"]]}
    value = {key: _scrubbed(inner, user_id, names) for key, inner in value.items()}
    if value.get("user") == user_id:
        value |= {key: NOBODY for key in ("by", "roller") if key in value}
    value |= {key: 0 for key in _OWNING if value.get(key) == user_id}
    value.pop(str(user_id), None)
    lists = [key for key in _LISTING if isinstance(value.get(key), list)]
    return value | {key: [user for user in value[key] if user != user_id] for key in lists}
