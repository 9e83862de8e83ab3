"""A Universe's summary, its file, and the warnings before one is imported."""

import re

from bot.files.doubts import Doubt
from bot.files.universe_file import contents, kept_anyway, read_universe, write_universe
from bot.render.message import Message, Upload, embed
from bot.render.text import escape, shorten
from bot.rules.content.server_universes import reassigned_skills
from bot.rules.content.universe import Universe
from bot.rules.errors import Problems
from bot.rules.words import listed

_SECTION_LIMIT = 380


def summary(universe: Universe, available: list[str], *, for_gm: bool) -> Message:
    lines = [
        f"**{title}** {shorten(escape(', '.join(names)), _SECTION_LIMIT)}"
        for title, names in contents(universe).items()
        if for_gm or title != "Adversaries"
    ]
    drawn = embed(escape(universe.name), [escape(universe.description), *lines])
    return Message(embeds=[drawn.set_footer(text=f"Universes here: {listed(available, most=30)}")])


def exported(universe: Universe) -> Message:
    stem = re.sub(r"[^a-z0-9]+", "-", universe.name.lower()).strip("-") or "universe"
    return Message(f"**{escape(universe.name)}**", files=[Upload(f"{stem}.toml", write_universe(universe).encode())])


def import_notes(text: str, old: Universe, new: Universe) -> list[str]:
    kept = kept_anyway(text, new.extends)
    return [f"The game's own characteristics always stay, so it keeps {listed(kept)}."] * bool(kept) + [
        f"“{name}” was {was} and becomes {now}, so saved ranks in it change their skill."
        for name, was, now in reassigned_skills(old, new)
    ]


def ask_about_missing(text: str, missing: list[str]) -> Doubt:
    """A copy of a built-in game may lack an entry on purpose or by accident."""
    lacks, inherit = f"This copy of the game lacks {listed(missing)}.", ("Import with the game's", {"inherit": True})
    try:
        read_universe(text, missing)
    except Problems as needed:
        return Doubt(f"{lacks} That can't be left out while the file refers to it: {needed.problems[0]}", [inherit])
    return Doubt(f"{lacks} Leave that out, or take it from the game?", [("Import without", {}), inherit])
