"""Messages about saved characters, libraries and Universes, and the questions asked before changing them."""

import re
from collections.abc import Iterable, Sequence

import discord
from msgspec.structs import replace

from bot.files.doubts import Doubt
from bot.files.universe_file import contents, kept_anyway, read_universe, write_universe
from bot.render.message import Message, Upload, button, embed
from bot.render.refusals import text_field
from bot.render.sheets import assumed, sheet_embed
from bot.render.text import escape, shorten
from bot.rules.content.server_universes import reassigned_skills
from bot.rules.content.statline import stats_line
from bot.rules.content.universe import MAX_LINE, MAX_NOTES, MAX_STAT_LINE, Universe
from bot.rules.encounter.game import Game
from bot.rules.engine.libraries import added_and_replaced
from bot.rules.errors import Problems
from bot.rules.model import saved_requests as r
from bot.rules.model.questions import Choice, Question
from bot.rules.model.requests import Request
from bot.rules.model.sheet import Character, Harm, Library, Sheet, Weapon
from bot.rules.words import MAX_NAME, counted, listed, pick

CREATED = "Saved. `/init join` brings them into a fight."
EDITED = "Saved. Fights under way keep the sheet they were joined with."
NOUN: dict[r.LibraryKind, str] = {"adversaries": "adversary", "weapons": "weapon"}
_SECTION_LIMIT = 380
_MOST_NOTES = 3
_ERASE = {
    "me": "Erase your characters, settings and rolls everywhere, for good? Your characters in fights stay, blank.",
    "server": "Erase this server's encounters, rolls, Universes and library, for good? Players keep their characters.",
}


def notice(template: str, *typed: str) -> Message:
    """A line of markdown, with users' text escaped into its braces."""
    return Message(template.format(*map(escape, typed)))


def ask_to_import(
    request: Request, noun: str, incoming: Sequence[str], existing: Iterable[str], doubt: Doubt | None, notes: list[str]
) -> Question:
    """Says what an import would do, and offers to do it, in each way that the file can be read."""
    lines = ["Nothing has changed yet. This file would:"]
    for verb, names in zip(("Add", "Replace"), added_and_replaced(incoming, existing), strict=True):
        if names:
            lines.append(f"{verb} {counted(len(names), noun)}: {listed(names, most=18)}")
    if not "".join(lines).isascii():
        lines.append("If a name looks garbled, the file is in an old encoding: save it as UTF-8 and import it again.")
    lines += notes[:_MOST_NOTES]
    if not doubt:
        return Question("\n".join(lines), [Choice("Import", replace(request, sure=True))])
    choices = [Choice(label, replace(request, sure=True, **reading)) for label, reading in doubt.readings]
    return Question("\n".join([doubt.question, *lines]), choices)


def ask_to_delete(request: r.DeleteCharacter | r.DeleteFromLibrary | r.DeleteUniverse, name: str) -> Question:
    kept = "? Encounters under way keep it, and sheets that were made in it keep its rules."
    question = f"Delete {name}{kept if isinstance(request, r.DeleteUniverse) else ' for good?'}"
    return Question(question, [Choice("Delete", replace(request, name=name, sure=True))])


def ask_to_erase(request: r.EraseData) -> Question:
    return Question(_ERASE[request.scope], [Choice("Erase", replace(request, sure=True))])


def deleted(name: str) -> Message:
    return notice("{} is deleted.", name)


def character_message(game: Game, character: Character, saved: list[Character], content: str = "") -> Message:
    others = [other.sheet.name for other in saved if other.id != character.id]
    drawn = sheet_embed(game, character.sheet, character.harm)
    drawn.set_footer(text=game.universe.name + (f" · You also have {listed(others)}" if others else ""))
    notes = assumed(game, character.sheet) if content else ""
    if foreign := game.parser.inert_words(character.sheet):
        notes += f" {escape(game.universe.name)} has no {escape(listed(foreign, 'or'))}, so that has no effect."
    message = Message(content, [drawn], [button("Edit", r.OpenSheetForm(character.id))])
    message.content = f"{message.content}\n{notes.strip()}".strip()
    return message


def form_fields(game: Game, filled: r.SaveSheet) -> list[discord.ui.Label[discord.ui.Modal]]:
    parser = game.parser
    return [
        text_field("name", "Name", MAX_NAME, value=filled.name),
        text_field("stats", "Stats", MAX_STAT_LINE, False, parser.stats.example, filled.stats),
        text_field("weapons", "Weapons, one on each line", 4000, False, parser.weapon_example, filled.weapons),
        text_field("armor", "Armor", MAX_LINE, False, parser.armor_stats.example, filled.armor),
        text_field("notes", "Notes", MAX_NOTES, False, value=filled.notes),
    ]


def _where(shared: bool) -> str:
    alone = "for you alone, since the server's library takes Manage Server or its GM role"
    return "for this server" if shared else alone


def saved_adversary(game: Game, sheet: Sheet, *, shared: bool, replaced: bool) -> Message:
    notes = "It stands in place of the one of that name." * replaced + assumed(game, sheet)
    return Message(f"Saved {_where(shared)}.\n{notes.strip()}".strip(), [sheet_embed(game, sheet, Harm())])


def saved_weapons(game: Game, weapons: list[Weapon], *, shared: bool) -> Message:
    return Message(f"Saved {_where(shared)}.", [embed(lines=[escape(game.parser.weapon_line(w)) for w in weapons])])


def library_imported(kind: r.LibraryKind, count: int, *, shared: bool) -> Message:
    return Message(f"Imported {counted(count, NOUN[kind])} {_where(shared)}.")


def library_file(kind: r.LibraryKind, data: bytes, count: int, left_out: int) -> Message:
    rest = f" {left_out} more follow another Universe; name it to export them." if left_out else ""
    return Message(f"{counted(count, NOUN[kind])}.{rest}", files=[Upload(f"{kind}.csv", data)])


def adversaries(game: Game, library: Library, typed: str) -> Message:
    built_in, saved = game.universe.adversaries, library.adversaries
    stats = {name: entry.stats for name, entry in built_in.items()} | {n: stats_line(s) for n, s in saved.items()}
    if not typed:
        return _listing("Adversaries", stats, "None that you may see.")
    name = pick(typed, stats, "adversary")
    sheet = saved.get(name) or game.parser.sheet(name, built_in[name], library)
    return Message(embeds=[sheet_embed(game, sheet, Harm())])


def weapons(game: Game, library: Library, typed: str) -> Message:
    stats = game.universe.weapons | {name: game.parser.weapon_stats(w) for name, w in library.weapons.items()}
    names = [pick(typed, stats, "weapon")] if typed else stats
    return _listing("Weapons", {name: stats[name] for name in names}, "None yet.")


def _listing(title: str, stats: dict[str, str], empty: str) -> Message:
    return Message(embeds=[embed(title, [f"**{escape(n)}** {escape(line)}" for n, line in stats.items()] or [empty])])


def universe_summary(universe: Universe, available: list[str], *, for_gm: bool) -> Message:
    lines = [
        f"**{title}** {shorten(escape(', '.join(names)), _SECTION_LIMIT)}"
        for title, names in contents(universe).items()
        if for_gm or title != "Adversaries"
    ]
    drawn = embed(escape(universe.name), [escape(universe.description), *lines])
    return Message(embeds=[drawn.set_footer(text=f"Universes here: {listed(available, most=30)}")])


def universe_file(universe: Universe) -> Message:
    stem = re.sub(r"[^a-z0-9]+", "-", universe.name.lower()).strip("-") or "universe"
    return Message(f"**{escape(universe.name)}**", files=[Upload(f"{stem}.toml", write_universe(universe).encode())])


def universe_notes(text: str, old: Universe, new: Universe) -> list[str]:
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
