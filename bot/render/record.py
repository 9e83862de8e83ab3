"""The past, as one viewer may see it: the recap, the log of rolls and the story."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Protocol

from bot.render import rolls
from bot.render.lines import line, short_line
from bot.render.phrases import name
from bot.render.text import escape, shorten
from bot.rules.content.universe import Universe
from bot.rules.encounter.projection import UNSEEN, Viewer, project, with_current_names
from bot.rules.model.events import (
    Alarm,
    Amended,
    Event,
    Injured,
    Nudged,
    Rolled,
    RoundBegan,
    TurnBegan,
    TurnEnded,
    Undone,
)
from bot.rules.model.state import Encounter

_LINE_LIMIT = 400
_UNTOLD = Undone | Alarm | Nudged


class Told(Protocol):
    """What is needed of a stored step."""

    guild_id: int
    channel_id: int
    at: float
    events: list[Event]
    undone: bool
    amended: bool
    message_id: int | None

    @property
    def repeats_a_roll(self) -> bool: ...


def link(step: Told) -> str:
    where = f"{step.guild_id or '@me'}/{step.channel_id}/{step.message_id}"
    return f" [↗](https://discord.com/channels/{where})" if step.message_id else ""


def _seen(encounter: Encounter | None, step: Told, viewer: Viewer) -> list[Event]:
    return project(with_current_names(step.events, encounter), viewer)


def recap_lines(universe: Universe, encounter: Encounter, steps: Iterable[Told], viewer: Viewer) -> list[str]:
    lines = []
    for step in steps:
        events = [] if step.undone or step.amended else _seen(encounter, step, viewer)
        told = [short_line(universe, e, _LINE_LIMIT) for e in events if not isinstance(e, TurnBegan | _UNTOLD)]
        lines += [told[0] + link(step), *told[1:]] if told else []
    return lines


def log_lines(universe: Universe, encounter: Encounter | None, step: Told, viewer: Viewer) -> list[str]:
    """Every roll leaves a line, even one that was undone or that the viewer may not read."""
    events = [] if step.repeats_a_roll else _seen(encounter, step, viewer)
    remark = "".join(f" ({line(universe, event)})" for event in events[:1] if isinstance(event, Amended))
    remark += " (revealed)" * any(isinstance(event, Rolled) and event.revealed for event in events)
    suffix = f"{remark}{f' **({mark})**' if (mark := _mark(step)) else ''} <t:{int(step.at)}:R>{link(step)}"
    return [shorten(line(universe, e), _LINE_LIMIT) + suffix for e in events if isinstance(e, Rolled | Injured)]


def _mark(step: Told) -> str:
    return "undone" if step.undone else "amended" if step.amended else ""


class Story:
    """An encounter as Markdown: the title, and then its steps, told in order any number at a time."""

    def __init__(self, universe: Universe, encounter: Encounter, viewer: Viewer) -> None:
        self.title = _text([f"# {escape(encounter.name)}"])[1:]
        self._universe, self._encounter, self._viewer = universe, encounter, viewer
        self._day = ""
        self._acting: set[int] = set()

    def tell(self, steps: Iterable[Told]) -> str:
        return _text(block for step in steps for block in self._blocks(step))

    def _blocks(self, step: Told) -> list[str]:
        universe, viewer, blocks = self._universe, self._viewer, []
        events = [e for e in _seen(self._encounter, step, viewer) if not isinstance(e, _UNTOLD | TurnEnded)]
        events = events[:1] if step.repeats_a_roll else events
        if mark := _mark(step):
            return [f"~~{line(universe, event)}~~ ({mark})" for event in events if isinstance(event, Rolled | Injured)]
        if events and self._day != (today := f"{datetime.fromtimestamp(step.at, UTC):%d %B %Y}".lstrip("0")):
            self._day = today
            blocks.append(f"*{today}*")
        # The table sees no turn begin for an attacker who was concealed.
        self._acting |= {e.who.id for e in step.events if isinstance(e, TurnBegan) and e.who}
        if not viewer.gm and any(e.who and e.who.id in self._acting for e in step.events if isinstance(e, Rolled)):
            attackers = [e.who for e in events if isinstance(e, Rolled) and e.who and e.target]
            blocks += [f"### {escape(name(who))}" for who in attackers if who == UNSEEN or who.met][:1]
        self._acting -= {e.who.id for e in step.events if isinstance(e, TurnEnded) and e.who}
        return blocks + [_story_block(universe, event) for event in events]


def _text(blocks: Iterable[str]) -> str:
    return "".join(f"\n{block}\n" for block in blocks).replace("\u200b", "")


def _story_block(universe: Universe, event: Event) -> str:
    match event:
        case RoundBegan():
            return f"## Round {event.round}"
        case TurnBegan() if event.who:
            return f"### {escape(event.who.name)}"
        case Rolled():
            shown = rolls.show(universe, event, {})
            return "\n- ".join([line(universe, event), *shown.dice[:1], *shown.working])
    return line(universe, event)
