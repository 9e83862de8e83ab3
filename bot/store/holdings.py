"""How much is stored about a server or a user, for a host who is about to erase it."""

from pathlib import Path
from sqlite3 import Connection

from msgspec import Struct

from bot.store import backups, documents
from bot.store.documents import Document, Player, Server
from bot.store.restored import EDIT_ONLY


class Holding(Struct):
    counts: dict[str, int]
    """By what they are called."""
    latest: float | None
    """The time of the last step."""


def servers(database: Path) -> dict[int, float | None]:
    """Each server that has data, with the time of its last step. Reads any format, also while the bot runs."""
    with backups.reading(database) as db:
        rows = db.execute(
            "SELECT guild_id, max(at) FROM (SELECT guild_id, at FROM steps UNION ALL SELECT id, NULL FROM servers"
            " UNION ALL SELECT guild_id, NULL FROM encounters UNION ALL SELECT guild_id, NULL FROM prompts)"
            " WHERE guild_id GROUP BY guild_id"
        )
        return dict(rows)


def of_server(db: Connection, id: int) -> Holding:
    server = documents.load(db, Server, id)
    counts = {
        "Encounters": _count(db, "encounters", "guild_id", id),
        "Universes": len(server.universes) + len(server.retired),
    }
    return _holding(db, "guild_id", id, server, counts)


def of_user(db: Connection, id: int) -> Holding:
    player = documents.load(db, Player, id)
    return _holding(db, "user_id", id, player, {"Saved characters, with their harm": len(player.characters)})


def redraw_at_next_start(db: Connection, encounter_id: int) -> None:
    db.execute("UPDATE encounters SET unshown = ? WHERE id = ? AND NOT unshown", (EDIT_ONLY, encounter_id))


def _holding(db: Connection, column: str, id: int, document: Document, counts: dict[str, int]) -> Holding:
    steps, latest = db.execute(f"SELECT count(*), max(at) FROM steps WHERE {column} = ?", (id,)).fetchone()
    shared = {
        "Steps and rolls": steps,
        "Library and settings": _count(db, document.table, "id", id),
        "Unanswered pickers and forms": _count(db, "prompts", column, id),
    }
    return Holding(counts | shared, latest)


def _count(db: Connection, table: str, column: str, id: int) -> int:
    return int(db.execute(f"SELECT count(*) FROM {table} WHERE {column} = ?", (id,)).fetchone()[0])
