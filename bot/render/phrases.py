"""Putting a fact or an event into words, by the phrase that is registered for its class.

A phrase is a template, a function of the Universe and the fact, or a table of either by the fact's `kind`. A template
names fields: `{who}`, `{names:or}` for a list with another joiner, `{amount:turn}` for a count of that noun. An
event's phrase leaves out who it is about and whom it is done to, and gives any detail after a line break.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from string import Formatter
from typing import Any

from bot.render.text import escape
from bot.rules.content.universe import Universe
from bot.rules.model.events import Ref, Term
from bot.rules.words import counted, listed

Phrase = str | Callable[[Universe, Any], str]
PHRASES: dict[type, Phrase | Mapping[str, Phrase]] = {}
UNSEEN_NAME = "Someone unseen"


def words(universe: Universe, value: Any, spec: str = "") -> str:
    """Plain text, which has yet to be escaped."""
    if isinstance(value, str):
        return value
    if phrase := PHRASES.get(type(value)):
        if isinstance(phrase, Mapping):
            phrase = phrase[value.kind]
        return fill(universe, phrase, value) if isinstance(phrase, str) else phrase(universe, value)
    if isinstance(value, Ref):
        return name(value)
    if isinstance(value, list | tuple):
        return listed([words(universe, item) for item in value], spec or "and")
    return "" if value is None else counted(value, spec) if spec else f"{value:g}"


def fill(universe: Universe, template: str, fact: object) -> str:
    return "".join(
        [
            text + words(universe, getattr(fact, field), spec) if field else text
            for text, field, spec in _parsed(template)
        ]
    )


def name(who: Ref) -> str:
    return who.name or UNSEEN_NAME


def joined(universe: Universe, reasons: Iterable[object], joiner: str = " ") -> str:
    return joiner.join([words(universe, reason) for reason in reasons])


def sum_of(universe: Universe, terms: list[Term]) -> str:
    """Markdown, such as 5 + 1 extra Success − 3 Resistance."""
    parts = [f"{'−' if t.amount < 0 else '+'} {abs(t.amount)} {escape(words(universe, t.reason))}" for t in terms]
    return " ".join(map(str.rstrip, parts)).removeprefix("+ ")


@cache
def _parsed(template: str) -> list[tuple[str, str, str]]:
    return [(text, field or "", spec or "") for text, field, spec, _ in Formatter().parse(template)]
