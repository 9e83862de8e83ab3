"""The ways into the rules, for any game."""

# Each game's kinds of state and event must exist before anything stored is decoded.
import bot.rules.games  # noqa: F401
