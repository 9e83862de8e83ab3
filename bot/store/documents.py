"""What is saved outside encounters: players' characters, servers' libraries, and settings."""

from collections.abc import Callable
from sqlite3 import Connection
from typing import ClassVar

from msgspec import Struct, json

from bot.rules.model.sheet import Character, Library

MAX_CHANNELS = 1000
"""For how many channels a player's choice of character is remembered."""


class Document(Struct, omit_defaults=True):
    table: ClassVar[str]


class Player(Document):
    table = "players"
    characters: list[Character] = []
    """The most recently chosen first."""
    playing: dict[int, int] = {}
    """A character's id for each channel."""
    quiet: bool = False
    libraries: dict[str, Library] = {}
    """For a GM who has no say over the server's."""

    def play(self, character: int, channel_id: int) -> None:
        self.characters.sort(key=lambda other: other.id != character)
        self.playing.pop(channel_id, None)
        self.playing = dict(list(self.playing.items())[1 - MAX_CHANNELS :]) | {channel_id: character}

    def for_game(self, game: str, *channels: int) -> list[Character]:
        """Their characters for a game, the one chosen for the nearest of these channels first."""
        mine = [character for character in self.characters if character.game == game]
        chosen = [self.playing.get(channel) for channel in channels]
        return sorted(mine, key=lambda c: chosen.index(c.id) if c.id in chosen else len(chosen))


class Server(Document):
    table = "servers"
    gm_role: int = 0
    universes: dict[str, str] = {}
    """A digest for each name."""
    retired: dict[str, str] = {}
    """The same for deleted Universes, of which the rules are kept for the sheets that were made in them."""
    replaced: list[str] = []
    """Digests of the rules that an import has replaced, whose words those sheets may still use."""
    defaults: dict[int, str] = {}
    """A Universe's name for each channel, and under 0 for the whole server."""
    libraries: dict[str, Library] = {}

    @property
    def digests(self) -> set[str]:
        return {*self.universes.values(), *self.retired.values(), *self.replaced}


def load[D: Document](db: Connection, kind: type[D], id: int) -> D:
    row = db.execute(f"SELECT data FROM {kind.table} WHERE id = ?", (id,)).fetchone()
    return json.decode(row[0], type=kind) if row else kind()


def save(db: Connection, id: int, document: Document) -> None:
    db.execute(f"INSERT OR REPLACE INTO {document.table} VALUES (?, ?)", (id, json.encode(document)))


def size(db: Connection, kind: type[Document], id: int) -> int:
    return int(db.execute(f"SELECT total(length(data)) FROM {kind.table} WHERE id = ?", (id,)).fetchone()[0])


def change[D: Document, T](db: Connection, kind: type[D], id: int, edit: Callable[[D], T]) -> T:
    document = load(db, kind, id)
    result = edit(document)
    save(db, id, document)
    return result


def setting(db: Connection, name: str) -> str:
    row = db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
    return str(row[0]) if row else ""


def save_setting(db: Connection, name: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))
