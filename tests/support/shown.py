"""What the renderers make of the builder's fights, as plain text."""

from types import SimpleNamespace

from bot.playground.transcript import plain
from bot.render import replies


def text(message):
    parts = [message.content]
    for drawn in message.embeds:
        parts += [drawn.author.name, drawn.title, drawn.description]
        parts += [*(f"{field.name}\n{field.value}" for field in drawn.fields), drawn.footer.text]
    return plain("\n".join(filter(None, [*parts, *(f"[{button.label}]" for button in message.buttons)])))


def public(fight, events):
    """The table's message for the latest step, if there is one."""
    return replies.public(fight.game, fight.state, fight.step, events, {})


def stored(events):
    """A step as the recap, log and story take it."""
    return SimpleNamespace(
        guild_id=1, channel_id=2, message_id=3, at=0, events=events, undone=False, amended=False, repeats_a_roll=False
    )
