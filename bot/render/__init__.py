"""Events and state as words, embeds, buttons and pictures."""

# These register the phrases and the kinds of roll that the other modules look up.
import bot.render.games
import bot.render.wording  # noqa: F401
