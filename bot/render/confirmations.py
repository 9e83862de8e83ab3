"""The question before saved data is replaced or deleted, and the short answer after a change."""

from collections.abc import Iterable, Sequence
from itertools import islice

from msgspec.structs import replace

from bot.files.doubts import Doubt
from bot.render.message import Message
from bot.render.text import escape
from bot.rules.engine.libraries import added_and_replaced
from bot.rules.model.questions import Choice, Question
from bot.rules.model.requests import Request
from bot.rules.model.saved_requests import DeleteCharacter, DeleteFromLibrary, DeleteUniverse, EraseData
from bot.rules.words import counted, listed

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
    lines += islice(notes, _MOST_NOTES)
    if not doubt:
        return Question("\n".join(lines), [Choice("Import", replace(request, sure=True))])
    choices = [Choice(label, replace(request, sure=True, **reading)) for label, reading in doubt.readings]
    return Question("\n".join([doubt.question, *lines]), choices)


def ask_to_delete(request: DeleteCharacter | DeleteFromLibrary | DeleteUniverse, name: str) -> Question:
    kept = "? Encounters under way keep it, and sheets that were made in it keep its rules."
    question = f"Delete {name}{kept if isinstance(request, DeleteUniverse) else ' for good?'}"
    return Question(question, [Choice("Delete", replace(request, name=name, sure=True))])


def ask_to_erase(request: EraseData) -> Question:
    return Question(_ERASE[request.scope], [Choice("Erase", replace(request, sure=True))])


def deleted(name: str) -> Message:
    return notice("{} is deleted.", name)
