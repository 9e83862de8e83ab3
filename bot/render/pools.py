"""Symbol pools in words and faces."""

from collections.abc import Mapping

from bot.render.phrases import words
from bot.render.text import escape
from bot.rules.content.universe import Symbol, Universe
from bot.rules.dice.pool import GUIDELINE, Die, Part, Pool, PoolRoll
from bot.rules.dice.symbols import SYMBOLS, Net
from bot.rules.words import counted

Emojis = Mapping[str, str]

SYMBOL_OF: dict[str, Symbol] = {letter: name for name, letter in SYMBOLS.items()}  # type: ignore[misc]
_BOON_HINTS = ("", "recover Strain, or gain a small edge", "help an ally, learn something, or save time",
               "change the scene, or win something lasting")  # fmt: skip
_BANE_HINTS = ("", "Strain, lost ground or a short delay", "something is used up, or an enemy gains an opening",
               "a new threat, or the danger grows")  # fmt: skip


def face_emoji_name(die: Die, face: str) -> str:
    return f"{die}_{''.join(sorted(face, key='STBFCN'.index)).lower() or 'blank'}"


def symbol_words(universe: Universe, symbols: str) -> str:
    counts = [(symbols.count(letter), name) for letter, name in SYMBOL_OF.items()]
    return ", ".join(counted(count, universe.symbol_name(name)) for count, name in counts if count) or "blank"


def faces(universe: Universe, roll: PoolRoll, emojis: Emojis) -> str:
    """Every face: as art if all of them have some, and otherwise in words."""
    if roll.entered is not None:
        return f"Entered from real dice: {escape(symbol_words(universe, roll.entered))}"
    names = [face_emoji_name(die, face) for die, shown in roll.faces.items() for face in shown]
    if all(name in emojis for name in names):
        return "".join([emojis[name] for name in names])
    groups = [
        f"{universe.die_name(die)}: {', '.join(_face_words(universe, face) for face in shown)}"
        for die, shown in roll.faces.items()
    ]
    return escape(" · ".join(groups))


def _face_words(universe: Universe, face: str) -> str:
    return "+".join(universe.symbol_name(SYMBOL_OF[letter]) for letter in face) or "blank"


def net_counts(net: Net) -> list[tuple[int, Symbol]]:
    counts: list[tuple[int, Symbol]] = [
        (abs(net.successes), "success" if net.successes >= 0 else "failure"),
        (abs(net.boons), "boon" if net.boons >= 0 else "bane"),
        (net.breakthroughs, "breakthrough"),
        (net.calamities, "calamity"),
    ]
    return [(count, symbol) for count, symbol in counts if count or symbol == "success"]


def net_words(universe: Universe, net: Net, emojis: Emojis) -> str:
    return " · ".join(
        f"{emojis.get(symbol, '') if count else ''} {escape(counted(count, universe.symbol_name(symbol)))}".lstrip()
        for count, symbol in net_counts(net)
    )


def dice_words(universe: Universe, dice: Mapping[Die, int]) -> str:
    return ", ".join(f"{count} {universe.die_name(die)}" for die, count in dice.items() if count)


def pool_words(universe: Universe, pool: Pool) -> str:
    """Plain text: each part with its reason, then the final dice if they are not simply the sum."""
    if pool.simple:
        return "Simple: no roll is needed"
    text = " · ".join(filter(None, (_part_words(universe, part) for part in pool.parts)))
    added: dict[Die, int] = {}
    for part in pool.parts:
        for die, count in part.add.items():
            added[die] = added.get(die, 0) + count
    if {die: count for die, count in added.items() if count} != pool.dice:
        text += f" → {dice_words(universe, pool.dice)}"
    return text


def pool_notes(universe: Universe, pool: Pool) -> list[str]:
    notes = []
    if pool.raised_to_minimum:
        notes.append(f"A pool keeps at least one die, so 1 {universe.die_name('ability')} Die is rolled")
    if pool.converted:
        notes.append(f"Dice beyond {GUIDELINE} became {symbol_words(universe, pool.automatic[-pool.converted :])}")
    if pool.size > GUIDELINE:
        notes.append(f"{pool.size} dice is over the guideline of {GUIDELINE}; all were rolled")
    return notes


def hint(universe: Universe, net: Net) -> str:
    """What the leftover symbols are good for."""
    hints = []
    if net.boons:
        symbol: Symbol = "boon" if net.boons > 0 else "bane"
        uses = (_BOON_HINTS if net.boons > 0 else _BANE_HINTS)[min(3, abs(net.boons))]
        hints.append(f"{counted(abs(net.boons), universe.symbol_name(symbol))}: {uses}.")
    if net.breakthroughs:
        hints.append(f"{universe.symbol_name('breakthrough')}: something goes remarkably right.")
    if net.calamities:
        hints.append(f"{universe.symbol_name('calamity')}: something goes badly wrong.")
    return " ".join(hints)


def _part_words(universe: Universe, part: Part) -> str:
    changes = [dice_words(universe, part.add)]
    shifts = {
        "upgrade {}": part.upgrade,
        "downgrade {}": part.downgrade,
        "upgrade difficulty {}": part.upgrade_difficulty,
        "downgrade difficulty {}": part.downgrade_difficulty,
    }
    changes += [shift.format(times) for shift, times in shifts.items() if times]
    if part.remove:
        changes.append(f"remove {dice_words(universe, part.remove)}")
    if part.symbols:
        changes.append(f"automatic {symbol_words(universe, part.symbols)}")
    text = ", ".join(filter(None, changes))
    return f"{text} ({words(universe, part.reason)})" if text and part.reason else text
