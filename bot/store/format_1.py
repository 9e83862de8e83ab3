"""Converting the JSON of a format 1 database, inside the migration's transaction."""

from collections.abc import Iterator
from contextlib import suppress
from sqlite3 import Connection
from typing import Any

from msgspec import DecodeError, convert, json, to_builtins

from bot.files.format_1 import DAMAGE, Ids, upgrade_events, upgrade_state
from bot.rules.content.universe import renew_prone
from bot.rules.encounter import harm_writeback
from bot.rules.model.events import Called, Rolled
from bot.rules.model.sheet import Harm
from bot.store import documents, encounters, group_checks, ledger, steps

_STEPS_AT_ONCE = 1000


def convert_json(db: Connection) -> None:
    _universes(db)
    _steps(db, _snapshots(db))
    _ledger(db)
    _sheets_in_replays(db)
    _reveals(db)
    _roll_requests(db)


def _decoded(db: Connection, query: str, *values: object) -> Iterator[tuple[Any, Any]]:
    """Each row's key and JSON. A damaged row stays as it is."""
    for key, stored in db.execute(query, values).fetchall():
        with suppress(DecodeError):
            yield key, json.decode(stored)


def _universes(db: Connection) -> None:
    for digest, universe in _decoded(db, "SELECT digest, data FROM universes"):
        renew_prone(universe)
        db.execute("UPDATE universes SET data = ? WHERE digest = ?", (json.encode(universe), digest))


def _snapshots(db: Connection) -> dict[int, Ids]:
    """One encounter at a time, so that memory doesn't grow with the database. Returns the names in each."""
    games = {digest: data.get("extends", "") for digest, data in _decoded(db, "SELECT digest, data FROM universes")}
    ids: dict[int, Ids] = {}
    for id, digest in db.execute("SELECT id, universe FROM encounters").fetchall():
        imported_with: dict[int, Any] = {}
        rows = []
        for rowid, state in _decoded(
            db, "SELECT rowid, state FROM snapshots WHERE encounter_id = ? ORDER BY depth", id
        ):
            with suppress(*DAMAGE):
                for who in state.get("combatants", []) + state.get("departed", []):
                    ids.setdefault(id, {})[who["sheet"]["name"]] = who["id"]
                    _imported(who, imported_with)
                upgrade_state(state, games.get(digest, ""))
                rows.append((json.encode(state), rowid))
        db.executemany("UPDATE snapshots SET state = ? WHERE rowid = ?", rows)
    return ids


def _imported(who: Any, imported_with: dict[int, Any]) -> None:
    """Format 1 counted a copy's harm from the first join. It now counts from the import, and inherits the rest."""
    if (first_id := who.pop("first_id", 0)) and who.get("brought") is not None:
        harm = imported_with.setdefault(who["id"], dict(who.get("harm", {})))
        change = harm_writeback.difference(convert(who["brought"], Harm), convert(harm, Harm))
        who |= {"earlier": [{"combatant": first_id, "change": to_builtins(change)}], "brought": harm}


def _steps(db: Connection, ids: dict[int, Ids]) -> None:
    after = 0
    while up_to := steps.range_end(db, after, _STEPS_AT_ONCE):
        rows = []
        query = "SELECT id, encounter_id, events FROM steps WHERE id > ? AND id <= ?"
        for id, encounter_id, stored in db.execute(query, (after, up_to)).fetchall():
            with suppress(DecodeError, *DAMAGE):
                upgrade_events(events := json.decode(stored), ids.setdefault(encounter_id, {}) if encounter_id else {})
                if (upgraded := json.encode(events)) != stored:
                    rows.append((upgraded, id))
        db.executemany("UPDATE steps SET events = ? WHERE id = ?", rows)
        after = up_to


def _ledger(db: Connection) -> None:
    """No sheet changes. Each fight gets its entry, after one for whatever the character had on joining it."""
    query = "SELECT id FROM encounters e JOIN snapshots s ON encounter_id = id AND s.depth = e.depth"
    for (id,) in db.execute(f"{query} WHERE instr(state, '\"brought\"') ORDER BY step_id").fetchall():
        record = encounters.get(db, id)
        assert record
        with suppress(DecodeError):
            state = encounters.decode_state(record.state)
            brought = {who.id: who.brought for who in state.combatants + state.departed if not who.earlier}
            for source, claim in harm_writeback.due(state).items():
                harm = brought.get(source) or ledger.balance(db, (claim.keeper, claim.character))
                ledger.write(db, harm, source, id, claim, record.step_id)
    for (keeper,) in db.execute("SELECT DISTINCT keeper FROM ledger").fetchall():
        with suppress(DecodeError):
            ledger.drop_deleted(db, keeper)


def _sheets_in_replays(db: Connection) -> None:
    """Format 1 read a saved sheet afresh when it played a step again. Now the step keeps the one that it used."""
    query = (
        "SELECT id, channel_id FROM steps WHERE replay NOT NULL AND user_id IN (SELECT id FROM players)"
        " AND (instr(replay, 'Join') OR (rolled = 1 AND instr(events, '\"purpose\"') AND NOT instr(events, '\"who\"')))"
    )
    for id, channel_id in db.execute(query).fetchall():
        with suppress(DecodeError):
            step, replay = steps.get(db, channel_id, id), steps.replay(db, id)
            assert step and replay
            names = {event.who.name for event in step.events if event.who} | {roll.roller for roll in step.rolls}
            for each in (replay, *replay.then):
                saved = documents.load(db, documents.Player, each.actor.id).characters
                each.tape.characters = [character for character in saved if character.sheet.name in names]
            steps.save_replay(db, replay)


def _reveals(db: Connection) -> None:
    """Format 1 only posted a copy of a revealed roll."""
    query = "SELECT channel_id, id FROM steps WHERE about != 0 AND rolled = 1 AND replay IS NULL"
    for channel_id, id in db.execute(f'{query} AND instr(events, \'"event":"RollRevealed"\')').fetchall():
        step = steps.get(db, channel_id, id)
        if step and isinstance(roll := step.events[-1], Rolled):
            steps.mark_revealed(db, channel_id, roll)
            db.execute("UPDATE steps SET about = 0 WHERE id = ?", (id,))


def _roll_requests(db: Connection) -> None:
    """Those from outside a fight have no button to close them, so only the last month's count as waiting."""
    query = (
        """SELECT channel_id, id FROM steps WHERE NOT rolled AND instr(events, '"event":"Called"')"""
        " AND (encounter_id OR at > (SELECT max(at) FROM steps) - 30 * 86400)"
    )
    for channel_id, id in db.execute(query).fetchall():
        if (step := steps.get(db, channel_id, id)) and isinstance(step.first, Called):
            group_checks.create(db, step, remind_at=None)
