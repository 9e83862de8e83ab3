"""The Universes that ship with the bot, and games made from stored ones."""

from functools import cache
from hashlib import sha256

from msgspec import Struct

from bot.files.universe_file import base, read_universe, shipped_text
from bot.rules.content.universe import Universe
from bot.rules.encounter.game import Game
from bot.rules.games import GAMES

SAMPLES = ("driftward", "emberfall")
LARGE_BYTES = 100_000
CACHE_BYTES = 64 * LARGE_BYTES
"""As stored. A ruleset takes about four times that in memory."""


class Ruleset(Struct, frozen=True):
    """A Universe, ready to play and to store."""

    game: Game
    digest: str
    data: bytes


def ruleset(universe: Universe) -> Ruleset:
    data = universe.model_dump_json(by_alias=True, exclude_defaults=True).encode()
    game = GAMES[universe.extends](universe, [_bare_game(key) for key in GAMES if key != universe.extends])
    return Ruleset(game, sha256(data).hexdigest(), data)


def cached_size(ruleset: Ruleset) -> int:
    return min(max(len(ruleset.data), LARGE_BYTES), CACHE_BYTES // 4)


@cache
def _bare_game(key: str) -> Game:
    return GAMES[key](base(key))


@cache
def built_in() -> dict[str, Ruleset]:
    shipped = [base(key) for key in GAMES] + [read_universe(shipped_text(name)) for name in SAMPLES]
    return {universe.name: ruleset(universe) for universe in shipped}
