"""Messages as plain text, for terminals and tests."""

import re

import discord

from bot.playground.server import SimulatedServer, controls

_EMOJI = re.compile(r"<:(\w+):[0-9]+>")
_MARKUP = re.compile(r"\\(.)|\*+|__|\u200b")


def plain(markdown: str) -> str:
    return _MARKUP.sub(lambda found: found[1] or "", markdown)


def text_of(message: discord.Message) -> str:
    lines = [plain(message.content)]
    for drawn in message.embeds:
        lines += [drawn.author.name or "", plain(drawn.title or ""), plain(drawn.description or "")]
        lines += [plain(f"{field.name}\n{field.value}") for field in drawn.fields]
        lines.append(drawn.footer.text or "")
    lines += [f"(file {attachment.filename})" for attachment in message.attachments]
    offered = controls(message)
    lines.append(" ".join(f"[{label}]" for label, _, value in offered if value is None))
    if entries := [label for label, _, value in offered if value is not None]:
        lines.append(f"[More…: {' | '.join(entries)}]")
    return _EMOJI.sub(lambda found: f"({found[1]})" if "_" in found[1] else "", "\n".join(filter(None, lines)))


class Transcript:
    """Tells what has appeared or changed in the channel since it last looked."""

    def __init__(self, server: SimulatedServer) -> None:
        self._club = server
        self._told: dict[int, str] = {}

    def news(self, viewer: str) -> list[str]:
        names = {str(member.id): member.name for member in self._club.members.values()}
        blocks = []
        for message in self._club.seen_by(viewer):
            text = re.sub(r"<@([0-9]+)>", lambda found: f"@{names.get(found[1], 'someone')}", text_of(message))
            known = message.id in self._told
            if self._told.get(message.id) != text and not (known and message.pinned):
                notes = ["edited"] * known + [f"only {viewer} sees this"] * message.flags.ephemeral
                lines = [f"({', '.join(notes)})"] * bool(notes) + text.splitlines()
                blocks.append("\n".join(f"  │ {line}".rstrip() for line in lines))
            self._told[message.id] = text
        return blocks
