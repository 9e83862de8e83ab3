"""Saved adversaries and weapons."""

from bot.render.message import Message, Upload, embed
from bot.render.sheets import assumed, sheet_embed
from bot.render.text import escape
from bot.rules.content.statline import stats_line
from bot.rules.encounter.game import Game
from bot.rules.model.saved_requests import LibraryKind
from bot.rules.model.sheet import Harm, Library, Sheet, Weapon
from bot.rules.words import counted, pick

NOUN: dict[LibraryKind, str] = {"adversaries": "adversary", "weapons": "weapon"}


def _where(shared: bool) -> str:
    alone = "for you alone, since the server's library takes Manage Server or its GM role"
    return "for this server" if shared else alone


def saved_adversary(game: Game, sheet: Sheet, *, shared: bool, replaced: bool) -> Message:
    where = _where(shared) + ", in place of the one of that name" * replaced
    return Message(f"Saved {where}.{assumed(game, sheet)}", [sheet_embed(game, sheet, Harm())])


def saved_weapons(game: Game, weapons: list[Weapon], *, shared: bool) -> Message:
    return Message(f"Saved {_where(shared)}.", [embed(lines=[escape(game.parser.weapon_line(w)) for w in weapons])])


def imported(kind: LibraryKind, count: int, *, shared: bool) -> Message:
    return Message(f"Imported {counted(count, NOUN[kind])} {_where(shared)}.")


def exported(kind: LibraryKind, data: bytes, count: int, left_out: int) -> Message:
    rest = f" {left_out} more follow another Universe; name it to export them." if left_out else ""
    return Message(f"{counted(count, NOUN[kind])}.{rest}", files=[Upload(f"{kind}.csv", data)])


def adversaries(game: Game, library: Library, typed: str) -> Message:
    listed, saved = game.universe.adversaries, library.adversaries
    stats = {name: entry.stats for name, entry in listed.items()} | {n: stats_line(s) for n, s in saved.items()}
    if not typed:
        return _listing("Adversaries", stats, "None that you may see.")
    name = pick(typed, stats, "adversary")
    sheet = saved.get(name) or game.parser.sheet(name, listed[name], library)
    return Message(embeds=[sheet_embed(game, sheet, Harm())])


def weapons(game: Game, library: Library, typed: str) -> Message:
    stats = game.universe.weapons | {name: game.parser.weapon_stats(w) for name, w in library.weapons.items()}
    names = [pick(typed, stats, "weapon")] if typed else stats
    return _listing("Weapons", {name: stats[name] for name in names}, "None yet.")


def _listing(title: str, stats: dict[str, str], empty: str) -> Message:
    return Message(embeds=[embed(title, [f"**{escape(n)}** {escape(line)}" for n, line in stats.items()] or [empty])])
