"""Help with the bot itself: the pages of /help and the findings of /doctor."""

import tomllib
from functools import cache
from importlib.resources import files

from bot.render.message import Message, button, embed
from bot.rules.model.table_requests import ShowHelp

PERMISSIONS = {
    "view_channel": "to reach the channel at all",
    "send_messages": "to post the tracker, reminders and late replies",
    "send_messages_in_threads": "to post the tracker, reminders and late replies",
    "embed_links": "to show rolls and the tracker",
    "attach_files": "to send charts and exports",
    "read_message_history": "to find and pin the tracker",
    "pin_messages": "to pin the tracker",
}


@cache
def topics() -> dict[str, str]:
    return tomllib.loads((files("data") / "help.toml").read_text("utf-8"))


def help_page(topic: str) -> Message:
    name = topic if topic in topics() else next(iter(topics()))
    others = [button(other, ShowHelp(other)) for other in topics() if other != name]
    return Message(embeds=[embed(name, [topics()[name].strip()])], buttons=others)


def diagnosis(missing: list[str], *, locked: bool) -> Message:
    lines = [f"The bot lacks **{n.replace('_', ' ').title()}**, which it needs {PERMISSIONS[n]}." for n in missing]
    if locked:
        lines.append("This thread is locked, so the bot can't post or edit here.")
    if lines:
        lines.append("Once that is mended, `/init show` posts and pins the tracker afresh.")
    return Message("\n".join(lines) or "The bot has every permission that it needs here.")
