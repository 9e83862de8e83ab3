"""Converting and packing the JSON of a format 1 database, inside the migration's transaction."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from sqlite3 import Connection
from typing import Any

from msgspec import DecodeError, convert, json, to_builtins

from bot.files.format_1 import DAMAGE, Ids, upgrade_events, upgrade_state
from bot.rules.content.universe import renew_prone
from bot.rules.encounter import harm_writeback
from bot.rules.model.events import Called, Rolled
from bot.rules.model.sheet import Harm
from bot.store import documents, encounters, group_checks, ledger, prompts, roll_index, snapshots, steps, universes
from bot.store.packing import pack

_STEPS_AT_ONCE = 1000
_USED_A_SHEET = (
    "replay NOT NULL AND user_id IN (SELECT id FROM players)"
    """ AND (instr(replay, 'Join') OR (rolled = 1 AND instr(events, '"purpose"') AND NOT instr(events, '"who"')))"""
)
_MAY_BE_A_REVEAL = """about != 0 AND rolled = 1 AND replay IS NULL"""
_IS_A_WAITING_REQUEST = (
    """NOT rolled AND instr(events, '"event":"Called"')"""
    " AND (encounter_id OR at > (SELECT max(at) FROM steps) - 30 * 86400)"
)
"""Those from outside a fight have no button to close them, so only the last month's count as waiting."""


def convert_json(db: Connection) -> None:
    """Goes one encounter at a time, so that memory doesn't grow with the database."""
    # Found first, since SQL can't search what is packed.
    searches = {"with_sheets": _USED_A_SHEET, "reveals": _MAY_BE_A_REVEAL, "requests": _IS_A_WAITING_REQUEST}
    for name, where in searches.items():
        db.execute(f"CREATE TEMP TABLE {name} AS SELECT channel_id, id FROM steps WHERE {where}")
    _drop_excess(db)
    games = _universes(db)
    for id, digest in db.execute("SELECT id, universe FROM encounters"):
        ids: Ids = {}
        snapshots.rewrite(db, id, snapshots.packed(_upgraded(snapshots.rows(db, id), games.get(digest, ""), ids)))
        _steps(db, f"encounter_id != 0 AND encounter_id = {id}", ids)
    _steps(db, "encounter_id NOT IN (SELECT id FROM encounters)", None)
    _ledger(db)
    _sheets_in_replays(db, db.execute("SELECT * FROM with_sheets"))
    _reveals(db, db.execute("SELECT * FROM reveals"))
    _roll_requests(db, db.execute("SELECT * FROM requests"))
    for name in searches:
        db.execute(f"DROP TABLE {name}")


def _drop_excess(db: Connection) -> None:
    """Format 1 had no limit on prompts, and kept Universes that nothing used."""
    for (newest,) in db.execute("SELECT max(id) FROM prompts GROUP BY user_id, asked").fetchall():
        prompts.make_room(db, newest)
    universes.drop_unused(db, [digest for (digest,) in db.execute("SELECT digest FROM universes")])


def _universes(db: Connection) -> dict[str, str]:
    """Returns the game of each. Here and below, what is damaged is packed as it is."""
    games = {}
    for (digest,) in db.execute("SELECT digest FROM universes").fetchall():
        (stored,) = db.execute("SELECT CAST(data AS BLOB) FROM universes WHERE digest = ?", (digest,)).fetchone()
        with suppress(DecodeError):
            renew_prone(universe := json.decode(stored))
            games[digest], stored = universe.get("extends", ""), json.encode(universe)
        db.execute("UPDATE universes SET data = ? WHERE digest = ?", (pack(stored), digest))
    return games


def _upgraded(stack: Iterator[snapshots.Snapshot], game: str, ids: Ids) -> Iterator[snapshots.Snapshot]:
    imported_with: dict[int, Any] = {}
    for snapshot in stack:
        with suppress(DecodeError, *DAMAGE):
            state = json.decode(snapshot.state)
            for who in state.get("combatants", []) + state.get("departed", []):
                ids[who["sheet"]["name"]] = who["id"]
                _imported(who, imported_with)
            upgrade_state(state, game)
            snapshot = snapshot._replace(state=json.encode(state))
        yield snapshot


def _imported(who: Any, imported_with: dict[int, Any]) -> None:
    """Format 1 counted a copy's harm from the first join. It now counts from the import, and inherits the rest."""
    if (first_id := who.pop("first_id", 0)) and who.get("brought") is not None:
        harm = imported_with.setdefault(who["id"], dict(who.get("harm", {})))
        change = harm_writeback.difference(convert(who["brought"], Harm), convert(harm, Harm))
        who |= {"earlier": [{"combatant": first_id, "change": to_builtins(change)}], "brought": harm}


def _steps(db: Connection, where: str, ids: Ids | None) -> None:
    """`ids` has the names in their encounter, if they share one."""
    query = (
        "SELECT id, channel_id, user_id, rolled, CAST(events AS BLOB), CAST(replay AS BLOB)"
        f" FROM steps WHERE {where} AND id > ? ORDER BY id LIMIT ?"
    )
    id = 0
    while rows := db.execute(query, (id, _STEPS_AT_ONCE)).fetchall():
        for id, channel_id, author, rolled, stored, replay in rows:
            numbers = []
            with suppress(DecodeError, *DAMAGE):
                upgrade_events(events := json.decode(stored), {} if ids is None else ids)
                stored = json.encode(events)
                numbers = [int(event["number"]) for event in events if event["event"] == "Rolled"]
            if rolled:
                roll_index.add(db, channel_id, id, author, numbers, stored)
            packed = pack(stored), replay and pack(replay)
            db.execute("UPDATE steps SET events = ?, replay = ? WHERE id = ?", (*packed, id))


def _ledger(db: Connection) -> None:
    """No sheet changes. Each fight gets its entry, after one for whatever the character had on joining it."""
    records = (encounters.get(db, id) for (id,) in db.execute("SELECT id FROM encounters").fetchall())
    for _, id in sorted((each.step_id, each.id) for each in records if each and b'"brought"' in each.state):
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


def _sheets_in_replays(db: Connection, found: Iterable[tuple[int, int]]) -> None:
    """Format 1 read a saved sheet afresh when it played a step again. Now the step keeps the one that it used."""
    for channel_id, id in found:
        with suppress(DecodeError):
            step, replay = steps.get(db, channel_id, id), steps.replay(db, id)
            assert step and replay
            names = {event.who.name for event in step.events if event.who} | {roll.roller for roll in step.rolls}
            for each in (replay, *replay.then):
                saved = documents.load(db, documents.Player, each.actor.id).characters
                each.tape.characters = [character for character in saved if character.sheet.name in names]
            steps.save_replay(db, replay)


def _reveals(db: Connection, found: Iterable[tuple[int, int]]) -> None:
    """Format 1 only posted a copy of a revealed roll."""
    for channel_id, id in found:
        step = steps.get(db, channel_id, id)
        if step and step.repeats_a_roll and isinstance(roll := step.events[-1], Rolled):
            steps.mark_revealed(db, channel_id, roll)
            db.execute("UPDATE steps SET about = 0 WHERE id = ?", (id,))


def _roll_requests(db: Connection, found: Iterable[tuple[int, int]]) -> None:
    for channel_id, id in found:
        if (step := steps.get(db, channel_id, id)) and isinstance(step.first, Called):
            group_checks.create(db, step, remind_at=None)
