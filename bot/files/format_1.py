"""Format 1's encounter state and events, as plain JSON, rewritten for today. Databases and exports both hold them.

Its sentences stay as text, except those that name another character, which become facts so that renaming and erasure
can find the name.
"""

from typing import Any

from msgspec import to_builtins

from bot.rules.model.effects import Effect, Filter
from bot.rules.model.events import Ref
from bot.rules.model.reasons import Granted
from bot.rules.narrative.facts import Aim

Json = dict[str, Any]
Ids = dict[str, int]
"""The combatant that each name has meant in an encounter."""

DAMAGE = (AttributeError, LookupError, TypeError, ValueError)
"""What these functions raise for JSON of another shape."""

_TRACKS = {"Wound": "wounds", "Wounds": "wounds", "Strain": "strain", "hit point": "hp", "HP": "hp", "Damage": "damage"}
_GRANTED, _REVEALS, _DENIES = "from ", "reveals roll #", "says no to "


def upgrade_state(state: Json, game: str) -> None:
    state["kind"] = "d20" if game == "d20" else "narrative"
    if game != "d20":
        state["options"].setdefault("convert", False)
    for who in state.get("combatants", []):
        _combatant(who, in_fight=state.get("phase") != "ended")
    for who in state.get("departed", []):
        _combatant(who, in_fight=False)
    for roll in state.get("rolls", []):
        if (hit := roll.get("hit")) and not hit["weapon"]["name"]:
            # A Breakthrough that was left open lost its hit's Wounds, which buying a Critical Injury now needs.
            hit["wounds"] = 1
    upgrade_events(state.get("turn_log", []), {})


def upgrade_events(events: list[Json], ids: Ids) -> None:
    for event in events:
        if who := event.get("who"):
            ids[who["name"]] = who["id"]
        match event["event"]:
            case "Harmed":
                event["track"] = _TRACKS[event.pop("unit")]
                if gauge := event.get("gauge"):
                    gauge[0] = _TRACKS[gauge[0]]
            case "Rolled" if result := event["result"]:
                for part in result.get("pool", {}).get("parts", []):
                    part |= {"reason": _reason(part["reason"], ids)} if "reason" in part else {}
                for term in result.get("edges", []) + result.get("terms", []):
                    term[1:] = [_reason(reason, ids) for reason in term[1:]]
            case "Ruled":
                _ruling(event)
            case "Asked":
                event["command"] = event.pop("wanted").removeprefix("/")
            case "Undone":
                upgrade_events(event["events"], ids)


def _combatant(who: Json, in_fight: bool) -> None:
    if grants := who.pop("grants", None):
        who["effects"] = [to_builtins(_granted(grant)) for grant in grants]
    if aims := (who.get("turn") or {}).pop("aims", 0):
        aimed = Effect(Aim(aims), f"+{aims} boon", only=Filter(needs=("attack",)), once=True)
        who["turn"]["effects"] = [to_builtins(aimed)]
    shots = {name: count for name, gear in who.get("gear", {}).items() if (count := gear.pop("shots", 0))}
    # Format 1 put no spent ammunition on the sheets of those who had left.
    if shots and in_fight:
        who.setdefault("harm", {})["shots"] = shots


def _granted(grant: Json) -> Effect:
    giver, concealed = grant["source"], bool(grant["source"].get("concealed"))
    source = Granted(Ref(giver["id"], "" if concealed else giver["name"], concealed=concealed))
    turns = 2 if grant.get("fresh") else 1
    return Effect(source, grant["modifiers"], only=Filter(needs=("action",)), once=True, turns=turns)


def _reason(text: str, ids: Ids) -> object:
    name = text.removeprefix(_GRANTED)
    return to_builtins(Granted(Ref(ids[name], name))) if name != text and name in ids else text


def _ruling(event: Json) -> None:
    deed = event["deed"]
    if deed.startswith(_REVEALS):
        event |= {"event": "RollRevealed", "number": int(deed.removeprefix(_REVEALS))}
    elif deed.startswith(_DENIES):
        event |= {"event": "Denied", "name": deed.removeprefix(_DENIES), "reasons": [event.pop("detail", "")]}
    elif deed == "overrules the rules":
        event |= {"event": "Overruled", "reason": event.pop("detail", "")}
    else:
        return
    del event["deed"]
