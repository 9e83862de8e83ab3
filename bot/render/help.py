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
    "create_public_threads": "for `/init begin thread:True`",
}
NOT_IN_THREAD = (
    "This is a private thread that the bot has not been added to. Play goes on, but without pins or reminders."
    " To add the bot, @mention it in a message here."
)
SHUT_OUT = "The bot can't reach this channel. Check that it is a member of this server, with **View Channel** here."
UNCHECKED = "Discord did not answer when the bot tried to reach this channel. Try `/doctor` again in a moment."


@cache
def topics() -> dict[str, str]:
    return tomllib.loads((files("data") / "help.toml").read_text("utf-8"))


def help_page(topic: str) -> Message:
    name = topic if topic in topics() else next(iter(topics()))
    others = [button(other, ShowHelp(other)) for other in topics() if other != name]
    return Message(embeds=[embed(name, [topics()[name].strip()])], buttons=others)


def permission_name(flag: str) -> str:
    return flag.replace("_", " ").title().replace(" In ", " in ")


def diagnosis(missing: list[str], barrier: str, *, locked: bool) -> Message:
    """The barrier is what kept the bot from the channel when it tried, if anything did."""
    lines = [f"The bot lacks **{permission_name(name)}**, which it needs {PERMISSIONS[name]}." for name in missing]
    if barrier:
        lines.append(barrier)
    if locked:
        lines.append("This thread is locked, so the bot can't post or edit here.")
    if locked or barrier not in ("", UNCHECKED) or set(missing) - {"create_public_threads"}:
        lines.append("Once that is mended, `/init show` posts and pins the tracker afresh.")
    return Message("\n".join(lines) or "The bot has every permission that it needs here.")
