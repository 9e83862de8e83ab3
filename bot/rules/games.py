"""The games that the bot plays."""

from bot.rules.d20.game import D20
from bot.rules.exodus.game import Exodus
from bot.rules.game import Game

GAMES: dict[str, type[Game]] = {"exodus": Exodus, "d20": D20}
DEFAULT_GAME = "exodus"
