"""Help with the bot itself: the pages of /help and the findings of /doctor."""

import tomllib
from functools import cache
from importlib.resources import files

from bot.render.message import Message, button, embed
from bot.rules.model.table_requests import ShowHelp


@cache
def topics() -> dict[str, str]:
    return tomllib.loads((files("data") / "help.toml").read_text("utf-8"))


def help_page(topic: str) -> Message:
    name = topic if topic in topics() else next(iter(topics()))
    others = [button(other, ShowHelp(other)) for other in topics() if other != name]
    return Message(embeds=[embed(name, [topics()[name].strip()])], buttons=others)


def diagnosis(missing: dict[str, str], *, locked: bool) -> Message:
    lines = [
        f"The bot lacks **{name.replace('_', ' ').title()}**, which it needs {to}." for name, to in missing.items()
    ]
    if locked:
        lines.append("This thread is locked, so the bot can't post or edit here.")
    if lines:
        lines.append("Once that is mended, `/init show` posts and pins the tracker afresh.")
    return Message("\n".join(lines) or "The bot has every permission that it needs here.")
