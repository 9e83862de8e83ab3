"""Whether a Universe makes sense: its names refer to things, and its stat lines and dice can be read."""

from collections.abc import Callable, Iterator
from functools import partial

from bot.rules.content.statline import tokens
from bot.rules.content.universe import Universe
from bot.rules.dice.pool import DIFFICULTIES
from bot.rules.encounter.game import Game
from bot.rules.engine import characters
from bot.rules.errors import Refusal
from bot.rules.games import GAMES
from bot.rules.model.sheet import Library
from bot.rules.words import fold, suggestion

_RESERVED = {
    *map(fold, DIFFICULTIES), "wounds", "strain", "armor", "resistance", "defense", "minion", "elite", "ac", "hp",
    "speed", "damage", "crit", "range", "skill", "difficulty", "instead", "boon", "bane", "name", "notes",
}  # fmt: skip


def problems(universe: Universe) -> list[str]:
    found = [*_names(universe), *_references(universe)]
    if broken := GAMES[universe.extends].table_problems(universe):
        return found + broken
    game = GAMES[universe.extends](universe)
    bare = GAMES[universe.extends](universe.model_copy(update={"actions": {}, "skills": {}, "characteristics": ["-"]}))
    found += [f"actions.{key}: the game itself uses this name." for key in universe.actions if key in bare.actions]
    found += _costs(game)
    parser = game.parser
    for section in ("characteristics", "skills"):
        clashes = [name for name in getattr(universe, section) if fold(name) in bare.parser.stats.numbers]
        found += [f"{section}.{n}: stat lines already use this word." for n in clashes if fold(n) not in _RESERVED]
    checks: dict[str, Callable[[], object]] = {"unarmed": lambda: parser.unarmed}
    checks |= {key: partial(game.checks.validate_dice, text) for key, text in _dice(universe) if text}
    checks |= {f"weapons.{name}": partial(parser.read_weapon, name, line) for name, line in universe.weapons.items()}
    checks |= {f"armor.{name}": partial(parser.read_armor, name, line) for name, line in universe.armor.items()}
    for section, entries in (("adversaries", universe.adversaries), ("characters", universe.characters)):
        for name, entry in entries.items():
            checks[f"{section}.{name}"] = partial(characters.make, game, name, entry, Library())
    for key, check in checks.items():
        try:
            check()
        except Refusal as refusal:
            found.append(f"{key}: {refusal.message}")
    return found


def _names(universe: Universe) -> Iterator[str]:
    words = {
        "characteristics": universe.characteristics,
        "skills": universe.skills,
        "qualities": universe.qualities,
        "availability": universe.availability,
        "armor_qualities": universe.armor_qualities,
        "speeds": universe.speeds,
        "bands": [band.name for band in universe.bands],
    }
    stat_words: dict[str, str] = {}
    for section, names in words.items():
        for name in names:
            # A quality or a band never stands in the same line as a skill, so it may share a skill's name.
            key = fold(name) if section not in ("qualities", "bands") else f"{section} {fold(name)}"
            if section != "bands" and fold(name) in _RESERVED:
                yield f"{section}.{name}: stat lines and dice already use this word."
            elif not tokens(name) or len(tokens(name)) > 4 or not all(token[0].isalpha() for token in tokens(name)):
                yield f"{section}.{name}: a name in a stat line is one to four words, with no digits or brackets."
            elif key in stat_words:
                yield f"{section}.{name}: {stat_words[key]} already has this name."
            stat_words[key] = section


def _referring(universe: Universe) -> Iterator[tuple[str, str, str]]:
    """The key, the section referred to, and the name."""
    for name, skill in universe.skills.items():
        yield f"skills.{name}.characteristic", "characteristics", skill.characteristic
    for kind, pairing in universe.initiative.items():
        yield f"initiative.{kind}.characteristic", "characteristics", pairing.characteristic
        yield f"initiative.{kind}.skill", "skills", pairing.skill
    for name, condition in universe.conditions.items():
        yield from ((f"conditions.{name}.characteristics", "characteristics", c) for c in condition.characteristics)
    for name, quality in universe.qualities.items():
        yield f"qualities.{name}.condition", "conditions", quality.condition
    for name, action in universe.actions.items():
        yield f"actions.{name}.skill", "skills", action.skill
        yield f"actions.{name}.characteristic", "characteristics", action.characteristic
        yield f"actions.{name}.ends", "conditions", action.ends
        yield f"actions.{name}.gives", "conditions", action.gives
    for number, row in enumerate(universe.injuries, 1):
        yield from ((f"injuries[{number}].conditions", "conditions", name) for name in row.conditions)


def _references(universe: Universe) -> Iterator[str]:
    for key, section, name in _referring(universe):
        known = getattr(universe, section)
        if name and name not in known:
            yield f"{key}: “{name}” is not among this Universe's {section}.{suggestion(name, known)}"
    for name, quality in universe.qualities.items():
        if quality.effect == "burn" and not quality.condition:
            yield f"qualities.{name}.condition: a burn needs the condition that it inflicts."
    for name, action in universe.actions.items():
        if action.dice and not (action.skill or action.characteristic):
            yield f"actions.{name}.dice: a check needs a skill or a characteristic."


def _costs(game: Game) -> Iterator[str]:
    for name, action in game.universe.actions.items():
        if action.cost not in game.turns.costs:
            yield f"actions.{name}.cost: “{action.cost}” belongs to another game."
        if action.strain and "strain" not in game.options:
            yield f"actions.{name}.strain: Strain belongs to another game."


def _dice(universe: Universe) -> Iterator[tuple[str, str]]:
    yield "melee_attack", universe.melee_attack
    for number, band in enumerate(universe.bands, 1):
        yield f"bands[{number}].attack", band.attack
    for name, condition in universe.conditions.items():
        for field in ("checks", "melee_against", "ranged_against", "first_strike"):
            yield f"conditions.{name}.{field}", getattr(condition, field)
    for name, action in universe.actions.items():
        yield f"actions.{name}.dice", action.dice
        yield f"actions.{name}.grants", action.grants
