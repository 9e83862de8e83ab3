"""A step in one short line, which is all that a notification, a reply's preview or a reader without embeds gets."""

from collections import Counter

from bot.render import rolls
from bot.render.lines import harm_words, line
from bot.render.phrases import name, words
from bot.render.text import HEADLINE_LIMIT, escape, length, shorten, unmarked
from bot.rules.content.universe import Universe
from bot.rules.model import events as e
from bot.rules.model import outcomes, rulings
from bot.rules.model.events import Event, Harmed, Rolled
from bot.rules.words import listed

_RETOLD = {e.Amended: "Amended: ", rulings.RollRevealed: "Revealed: "}
_LEADS_UP = ("acts_for", "damages", "heals", "adds_condition", "removes_condition", "adds_injury", "edits")
_ORDINARY = 2
_RANKS: dict[type, int] = {
    **dict.fromkeys([e.Alarm, e.Asked, e.Nudged, e.Triggered, rulings.Ended], 0),
    e.Injured: 1,
    **dict.fromkeys([rulings.Overruled, outcomes.Assumed, outcomes.Notice, outcomes.WeaponTaken], 3),
    e.Said: 4,
    **dict.fromkeys([e.TurnBegan, e.TurnEnded, e.RoundBegan], 5),
}
_LEAST_SUBJECT = 45


def headline(universe: Universe, events: list[Event], only: rolls.Shown | None = None) -> str:
    """Takes projected events, and their only roll if it is drawn already. The sole markdown is users' text, escaped."""
    first = events[0]
    if isinstance(first, e.Undone) and first.events:
        return f"{escape(first.by)} {'redoes' if first.redone else 'undoes'}: {headline(universe, first.events)}"
    rolled = [event for event in events if isinstance(event, Rolled) and not event.follows]
    shown = [roll for roll in rolled if roll.result]
    if len(shown) > 1:
        told = _several(universe, shown, events)
    elif len(rolled) > 1 and not shown:
        initiative = rolled[0].purpose == "initiative"
        told = f"{escape(listed(map(rolls.roller, rolled), most=4))} roll {'initiative' if initiative else 'in secret'}"
    elif rolled:
        told = _one(universe, (shown or rolled)[0], events, only)
    else:
        main = min(events, key=_rank)
        return " · ".join([_deed(universe, main), *_falls(universe, events, main.who, main)])
    return _RETOLD.get(type(first), "") + told


def hit_by(roll: Rolled, events: list[Event]) -> Harmed | None:
    """The harm that the roll itself did to its target."""
    for hit in events[events.index(roll) + 1 :][:1]:
        if isinstance(hit, Harmed) and roll.target and hit.who and hit.who.id == roll.target.id:
            return hit
    return None


def _rank(event: Event) -> int:
    if isinstance(event, rulings.Decided) and event.kind in _LEADS_UP:
        return _ORDINARY + 1
    if isinstance(event, e.Alarm) and event.kind == "handed":
        return _ORDINARY + 1
    if isinstance(event, Harmed) and event.track == "strain" and event.cause:
        # It is the price or the by-product of something else.
        return max(_RANKS.values()) + 1
    return _RANKS.get(type(event), _ORDINARY)


def _deed(universe: Universe, event: Event) -> str:
    match event:
        case Harmed():
            event = Harmed(event.amount, event.track, healing=event.healing, who=event.who)
        case e.Said():
            return f"{escape(name(event.who) if event.who else event.speaker)} speaks"
    # A notification may show a deadline as its raw code.
    told = unmarked(line(universe, event)).partition("\n")[0].partition(" Time is up <t:")[0]
    return told.partition(" · ")[0] if isinstance(event, e.Injured) else told


def _falls(universe: Universe, events: list[Event], named: e.Ref | None, told: Event | None = None) -> list[str]:
    """Who went down, leaving out the name of someone who has just been named."""
    return [
        words(universe, event).removeprefix("is ")
        if named and event.who and event.who.id == named.id
        else _deed(universe, event)
        for event in events
        if isinstance(event, outcomes.Happened) and event.kind == "down" and event is not told
    ]


def _one(universe: Universe, roll: Rolled, events: list[Event], drawn: rolls.Shown | None) -> str:
    if not roll.result:
        return _deed(universe, roll)
    shown, subject = drawn or rolls.show(universe, roll, {}), rolls.deed(roll)
    parts = [shown.verdict]
    if roll.purpose == "initiative":
        parts = [shown.verdict.removeprefix("INITIATIVE ")]
    elif roll.purpose == "attack":
        parts += [harm_words(hit)] if (hit := hit_by(roll, events)) else []
        parts += ["Critical Injury"] * any(isinstance(event, e.Injured) for event in events)
    elif isinstance(roll.result, e.Totals):
        subject = rolls.deed(roll, roll.label or shown.summary)
    else:
        subject = rolls.deed(roll, roll.label)
        parts += [escape(shown.summary)] * bool(shown.summary)
    verdict = " · ".join(parts + _falls(universe, events, roll.target))
    return f"{escape(shorten(subject, max(_LEAST_SUBJECT, HEADLINE_LIMIT - length(verdict) - 2)))}: {verdict}"


def _several(universe: Universe, shown: list[Rolled], events: list[Event]) -> str:
    verdicts = [rolls.show(universe, roll, {}).verdict for roll in shown]
    if all(roll.purpose == "attack" for roll in shown):
        hits = sum(verdict.startswith("HIT") for verdict in verdicts)
        totals = Counter[tuple[e.Ref | None, str]]()
        for hit in filter(None, (hit_by(roll, events) for roll in shown)):
            totals[hit.who, hit.track] += hit.amount
        harm = [_deed(universe, Harmed(amount, track, who=who)) for (who, track), amount in totals.items()]
        only = next(iter(totals))[0] if len(totals) == 1 else None
        return " · ".join([f"{len(shown)} attacks: {hits or 'none'} hit", *harm, *_falls(universe, events, only)])
    each = [
        f"{escape(rolls.roller(roll))} {verdict.partition(' · ')[0].removeprefix('INITIATIVE ')}"
        for roll, verdict in zip(shown, verdicts, strict=True)
    ]
    initiative = all(roll.purpose == "initiative" for roll in shown)
    return f"{'Initiative' if initiative else f'{len(shown)} rolls'}: {', '.join(each)}"
