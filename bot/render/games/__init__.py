"""How each game looks. The module named after a game's key registers its phrases, and defines VIEW."""

from importlib import import_module

from bot.render.games.view import GameView
from bot.rules.content.universe import Universe
from bot.rules.games import GAMES

_VIEWS: dict[str, GameView] = {key: import_module(f"{__name__}.{key}").VIEW for key in GAMES}


def view_of(universe: Universe) -> GameView:
    return _VIEWS[universe.extends]
