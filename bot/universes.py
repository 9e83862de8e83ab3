"""The Universes that ship with the bot, and games made from stored ones."""

import tomllib
from functools import cache
from hashlib import sha256
from importlib.resources import files

from msgspec import Struct

from bot.rules.game import Game
from bot.rules.games import GAMES
from bot.rules.universe import Universe


class Edition(Struct, frozen=True):
    """A Universe, ready to play and to store."""

    game: Game
    digest: str
    data: bytes


def edition(universe: Universe) -> Edition:
    data = universe.model_dump_json(by_alias=True, exclude_defaults=True).encode()
    game = GAMES[universe.extends](universe)
    game.rivals = [GAMES[key](_base(key)) for key in GAMES if key != universe.extends]
    return Edition(game, sha256(data).hexdigest(), data)


@cache
def _base(game: str) -> Universe:
    return Universe.model_validate(tomllib.loads((files("data") / "universes" / f"{game}.toml").read_text("utf-8")))


@cache
def built_in() -> dict[str, Edition]:
    return {key: edition(_base(key)) for key in GAMES}
