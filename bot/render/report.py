"""A step's events as one message: the verdict first, then the dice, then the working."""

import discord
from msgspec.structs import replace

from bot.render import rolls
from bot.render.headline import headline, hit_by
from bot.render.lines import harm_words, line
from bot.render.message import PLAIN, Message, embed
from bot.render.phrases import name, sum_of, words
from bot.render.pools import Emojis
from bot.render.prose import quoted
from bot.render.text import DESCRIPTION_LIMIT, as_headline, escape, fit, length, shorten, unmarked
from bot.rules.content.sheet_parser import lasting_link
from bot.rules.content.universe import Universe
from bot.rules.model.events import Event, Rolled, Said, TurnBegan, TurnEnded

_MESSAGE_LIMIT = 6000
_HEADINGS = 1100
_NARRATION_LIMIT = 3100


def report(universe: Universe, events: list[Event], emojis: Emojis, footer: str = "") -> Message:
    """Takes projected events. The footer, if there is one, replaces the general hint."""
    with_dice = [event for event in events if isinstance(event, Rolled) and event.result]
    main = [roll for roll in with_dice if not roll.follows]
    only = rolls.show(universe, main[0], emojis) if len(main) == 1 else None
    told = as_headline(headline(universe, events, only))
    narration = [_narration(event) for event in events if isinstance(event, Said)][:1]
    room = min(DESCRIPTION_LIMIT, _MESSAGE_LIMIT - _HEADINGS - sum(length(e.description or "") for e in narration))
    events = [event for event in events if not isinstance(event, Said)]
    if only:
        drawn = _one_roll(universe, main[0], only, events, emojis, room, told)
    elif with_dice:
        drawn = embed(lines=[_many(universe, events, emojis, room)])
    else:
        drawn = embed(lines=[fit(_besides(told, "\n".join(line(universe, event) for event in events)), room)])
    if footer:
        drawn.set_footer(text=shorten(footer, 400))
    return Message(told, [*narration, drawn])


def _besides(told: str, text: str) -> list[str]:
    """The lines that the content doesn't hold. One further down stays, to keep the order of what happened."""
    if unmarked(text).replace("\n> ", " ") == told:
        return []
    lines = text.split("\n")
    if told in (first := [unmarked(each) for each in lines[:2]]):
        del lines[first.index(told)]
    return lines


def _narration(said: Said) -> discord.Embed:
    drawn = embed(lines=[quoted(said.text, _NARRATION_LIMIT)], colour=PLAIN)
    return drawn.set_author(
        name=name(said.who) if said.who else said.speaker, icon_url=lasting_link(said.portrait) or None
    )


def _one_roll(
    universe: Universe, roll: Rolled, shown: rolls.Shown, events: list[Event], emojis: Emojis, room: int, told: str
) -> discord.Embed:
    index = events.index(roll)
    before = [event for event in events[:index] if not isinstance(event, TurnBegan)]
    after = events[index + 1 :]
    verdict, lines = (
        shown.verdict,
        [*shown.dice, *shown.working, *(f"*{escape(words(universe, note))}*" for note in roll.notes)],
    )
    if hit := hit_by(roll, events):
        verdict += f" · {harm_words(hit)}"
        if hit.working:
            lines.append(f"**Damage** {sum_of(universe, hit.working)}")
        after = [replace(hit, working=[]), *after[1:]] if hit.gauge else after[1:]
    lines = [line(universe, event) for event in before] + lines
    for event in after:
        lines.append(line(universe, event))
        lines += rolls.show(universe, event, emojis).dice if isinstance(event, Rolled) else []
    # The content says who did what, unless it was cut short.
    about = rolls.subject(universe, roll) if "…" in told else " · ".join(rolls.details(universe, roll))
    above = f"{shorten(about, 240)} · #{roll.number}" if about else f"Roll #{roll.number}"
    drawn = embed(verdict, [fit(lines, room)], shown.colour, above)
    return drawn.set_footer(text=shown.hint) if shown.hint else drawn


def _many(universe: Universe, events: list[Event], emojis: Emojis, room: int) -> str:
    """Several rolls, with as much of each as there is room for."""
    events = [event for event in events if not isinstance(event, TurnBegan | TurnEnded)]
    lines: list[str] = []
    for detail in (2, 1, 0):
        lines = []
        for event in events:
            lines += [""] * bool(detail and lines and isinstance(event, Rolled)) + [line(universe, event)]
            if detail and isinstance(event, Rolled):
                shown = rolls.show(universe, event, emojis)
                lines += shown.dice[:1] + (shown.working if detail > 1 else [])
        if length("\n".join(lines)) <= room:
            break
    return fit(lines, room, "… and {} more lines, which /recap and /init story hold")
