"""The games that the bot plays."""

from bot.rules.exodus.game import Exodus
from bot.rules.game import Game

GAMES: dict[str, type[Game]] = {"exodus": Exodus}
DEFAULT_GAME = "exodus"
