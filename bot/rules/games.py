"""The games that the bot plays."""

from bot.rules.d20.game import D20
from bot.rules.encounter.game import Game
from bot.rules.exodus.game import Exodus

GAMES: dict[str, type[Game]] = {"exodus": Exodus, "d20": D20}
DEFAULT_GAME = "exodus"
