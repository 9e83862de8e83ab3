"""Each event as one line of markdown."""

from typing import NamedTuple

from bot.render import rolls
from bot.render.phrases import joined, name, sum_of, words
from bot.render.prose import quoted
from bot.render.text import DESCRIPTION_LIMIT, escape, fit, shorten
from bot.rules.content.universe import Universe
from bot.rules.model import events
from bot.rules.model.events import Event, Gauge, Harmed, Injured, Ref, Rolled
from bot.rules.model.outcomes import Renumbered
from bot.rules.words import counted, listed

_UNDONE_LINES = 8
_WHY = {
    "unpaid": "No longer paid for, so **taken back**, with its symbols open again:",
    "unfit": "This no longer fits, so it is **taken back**:",
    "restored": "This **stands again**:",
}


class Track(NamedTuple):
    title: str
    unit: str
    verb: str = "takes"


TRACKS = {
    "wounds": Track("Wounds", "Wound"),
    "strain": Track("Strain", "Strain"),
    "hp": Track("HP", "hit point", "loses"),
    "damage": Track("Damage", "hit point"),
}


def bold(who: Ref | None) -> str:
    return f"**{escape(name(who))}**" if who else ""


def gauge_words(gauge: Gauge) -> str:
    return f"{TRACKS[gauge.track].title} {gauge.value}{'' if gauge.limit is None else f'/{gauge.limit}'}"


def harm_words(event: Harmed) -> str:
    return counted(abs(event.amount), TRACKS[event.track].unit)


def line(universe: Universe, event: Event) -> str:
    who = bold(event.who)
    match event:
        case Rolled():
            return rolls.brief(universe, event)
        case Harmed():
            verb = "recovers" if event.healing else TRACKS[event.track].verb
            why = ": ".join(filter(None, [escape(words(universe, event.cause)), sum_of(universe, event.working)]))
            return _join(
                f"{who} {verb} {harm_words(event)}{f' ({why})' if why else ''}",
                gauge_words(event.gauge) if event.gauge else "",
            )
        case Injured():
            total = sum(term.amount for term in event.working)
            injury = escape(f"{event.name} ({event.severity})" if event.severity else event.name)
            return _join(
                f"{who} suffers a **Critical Injury**: {injury}",
                f"{sum_of(universe, event.working)} = **{total}**",
                escape(event.text),
            )
        case events.Did():
            deed, _, detail = words(universe, event).partition("\n")
            others = listed([bold(other) for other in event.others])
            who = f"**{escape(event.was)}**" if isinstance(event, Renumbered) else who
            return _join(
                " ".join(filter(None, [who, escape(deed), others])), escape(detail or words(universe, event.paid))
            )
        case events.Said():
            return _said(event, DESCRIPTION_LIMIT)
        case events.TurnBegan():
            return f"{who} takes the turn"
        case events.TurnEnded():
            return f"{who} ends the turn"
        case events.RoundBegan():
            return f"**Round {event.round}** begins"
        case events.Ruled():
            deed, _, detail = words(universe, event).partition("\n")
            return _join(f"{escape(event.by)} {escape(deed)} {who}".rstrip(), escape(detail))
        case events.Asked():
            wanted = (
                shorten(f"/{joined(universe, [event.command, *event.arguments])}", 600)
                if event.command
                else "something"
            )
            reasons = escape(joined(universe, event.reasons))
            return f"{escape(event.by)} asks the GM to allow: {escape(wanted)}\n> {reasons}".removesuffix("\n> ")
        case events.Called():
            return f"{escape(event.by)} asks for {escape(' '.join(filter(None, [event.skill, event.difficulty])))}"
        case events.Nudged():
            return f"The request for **{escape(event.skill)}** is still waiting for your roll."
        case events.CallClosed():
            return f"{escape(event.by)} closes the request for {escape(event.skill)}"
        case events.Triggered():
            return f"The trigger is called, so {who} must take the readied action: {escape(event.readied)}"
        case events.Moved():
            return f"This fight has moved to <#{event.channel}>, and its clock here has stopped."
        case events.Amended():
            return _join(f"{escape(event.by)} amends roll #{event.number}", escape(event.modifiers))
        case events.Alarm():
            names = listed([bold(ref) for ref in event.awaited], most=6) or "the GM"
            return {
                "reminder": f"Still waiting for {names}. Time is up <t:{int(event.deadline)}:R>.",
                "handed": f"The open turn, for {names}, now waits on you.",
                "answered": "*The GM has answered.*",
                "reaction": f"{names} can act out of turn.",
                "expired": f"Time is up for {names}. Skip, act for them, or wait?",
                "paused": "After a round of skips the clock is paused. `/init options paused:False` restarts it.",
            }[event.kind]
        case events.Undone():
            told = [short_line(universe, undone, 300).removeprefix("> ") for undone in event.events]
            told = told or ["a step with nothing to tell"]
            if len(told) > _UNDONE_LINES and event.why not in ("unpaid", "unfit"):
                told[_UNDONE_LINES - 1 :] = [f"and {len(told) - _UNDONE_LINES + 1} more"]
            heading = _WHY.get(event.why) or f"{escape(event.by)} **{'redoes' if event.redone else 'undoes'}**:"
            return "\n> ".join([heading, *told])
    raise TypeError(f"{type(event)} is neither a Did nor a Ruled, and has no line.")


def short_line(universe: Universe, event: Event, limit: int) -> str:
    """Narration is cut before it is marked up, since cutting off the end of a spoiler would show the rest."""
    if isinstance(event, events.Said):
        return _said(event, limit)
    told = line(universe, event)
    return fit([told], limit) if isinstance(event, events.Undone) else shorten(told, limit)


def _said(said: events.Said, limit: int) -> str:
    return quoted(said.text, limit, f"{bold(said.who) or f'**{escape(said.speaker)}**'}: ")


def _join(*parts: str) -> str:
    return " · ".join(filter(None, parts))
