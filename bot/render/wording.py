"""The phrases for the events and facts that every game shares."""

from collections.abc import Callable
from typing import Any

from bot.render.games import view_of
from bot.render.games.narrative import SURPRISES
from bot.render.phrases import PHRASES, fill, joined, words
from bot.rules.content.universe import Universe
from bot.rules.dice.pool import Difficulty, Ratings
from bot.rules.encounter import conditions
from bot.rules.model import events, outcomes, reasons, rulings
from bot.rules.model.sheet import Affliction
from bot.rules.words import counted, listed

PACES = {
    "live": "one slot at a time",
    "post": "play-by-post: consecutive player slots open together",
    "sides": "a whole side at a time (house rule)",
}

_SWITCHES = {
    "light": "initiative list only",
    "auto_skip": "automatic skip",
    "paused": "clock paused",
    "player_results": "players may enter real dice",
    "convert": "dice over 12 become symbols",
}
_SECONDS = {"day": 86400, "hour": 3600, "minute": 60}


def clock_words(seconds: int) -> str:
    unit = next(unit for unit, size in _SECONDS.items() if seconds % size == 0 and (unit != "day" or seconds > size))
    return counted(seconds // _SECONDS[unit], unit)


def condition_words(name: str, turns: int, amount: int) -> str:
    notes = [f"{amount} a turn"] * bool(amount) + [counted(turns, "turn")] * bool(turns)
    return f"{name} ({', '.join(notes)})" if notes else name


def lasting_words(universe: Universe, afflictions: list[Affliction], shots: dict[str, int]) -> list[str]:
    suffered = [condition_words(universe.current(a.name), 0, a.amount) for a in afflictions]
    return suffered + [f"{counted(count, 'shot')} fired from {name}" for name, count in shots.items()]


def _condition(universe: Universe, event: outcomes.ConditionChanged) -> str:
    described, rule = condition_words(event.name, event.turns, event.amount), conditions.rule(universe, event.name)
    if event.kind != "gained":
        return f"stays {described}" if event.kind == "extended" else f"is no longer {event.name}"
    # The summary of one that usually lasts until it is ended would contradict a stated duration.
    return f"is {described}\n{'' if event.turns and rule.wounds and not rule.turns else rule.summary}"


def _carried(universe: Universe, event: outcomes.Carried) -> str:
    things = listed(lasting_words(universe, event.afflictions, event.shots), most=40)
    where = "it stays on their sheet" if event.kind == "out" else "there is no saved sheet to keep it"
    return f"enters with {things}" if event.kind == "in" else f"leaves the fight with {things}\n{where}"


def _ignored(universe: Universe, event: outcomes.Ignored) -> str:
    if event.character:
        return fill(universe, "This Universe has no {names:or}, so that has no effect on {character}.", event)
    return fill(universe, "has {names}, of no effect since this Universe has no such thing", event)


def _edited(universe: Universe, event: outcomes.Edited) -> str:
    changes = event.typed + [f"was {event.was}"] * bool(event.was) + ["new player"] * event.new_player
    changes += [f"{what} {n}" for what, n in (("cover", event.cover), ("ammunition", event.ammo)) if n is not None]
    return f"changes\n{', '.join(changes)}"


def _setting(name: str, value: Any) -> str:
    if name == "clock":
        return f"turn clock {clock_words(value) if value else 'off'}"
    if name in _SWITCHES:
        return f"{_SWITCHES[name]}: {'on' if value else 'off'}"
    return f"terrain adds {value} to each move" if name == "terrain" else (PACES | SURPRISES)[value]


def _configured(universe: Universe, event: rulings.Configured) -> str:
    settings = "; ".join(_setting(name, value) for name, value in event.settings.items())
    return f"{'begins the encounter' if event.kind == 'began' else 'changes the options'}\n{settings}"


def _works_on(whom: str) -> Callable[[Universe, reasons.Obstacle], str]:
    return lambda u, o: fill(u, f"“{{name}}” works on {whom}{', while {conditions}' if o.conditions else ''}.", o)


PHRASES[outcomes.Happened] = {
    "down": lambda u, e: f"is {view_of(u).down}",
    "up": "is back in the fight",
    "moved": "moves",
    "late": "first acts next round",
    "lurks": "lurks: play never waits for it. Once its place has come, name it in any command to act",
    "released_slot": "releases their slot",
    "out_of_reach": "is out of reach of",
    "no_action_left": "has no Action left to attack",
    "sheet_linked": "now follows their saved sheet",
    "sheet_overridden": "follows their saved sheet; what was typed here holds for this fight only",
    "sheet_missing": "has no saved sheet here until their player uses /init join",
    "sheet_unlinked": "is not linked to a saved character here, so this fight's harm will reach no sheet",
}
PHRASES[outcomes.Notice] = {
    "time_up": "Time is up, so the turn is skipped.",
    "nobody_able": "Nobody is able to act. The encounter waits for the GM.",
    "initiative_kept": "Those who have already rolled initiative keep their roll.",
    "harm_carried": "Between fights, /condition remove ends a condition and /act do:reload reloads.",
    "not_applied": "There is no encounter here, so nothing is applied to {text}.",
    "erased": "A step was erased.",
    "damaged": "This step is damaged and can't be read.",
}
PHRASES[rulings.Decided] = {
    "acts_for": "acts for",
    "lends": lambda u, e: f"lends\n{e.text and f'to {e.text}'}",
    "standing_order": "leaves a standing order for\n{text}",
    "takes_back": "takes back",
    "skips": "skips the turn",
    "waits": "gives them more time",
    "damages": "damages",
    "heals": "heals",
    "adds_condition": "adds a condition to",
    "removes_condition": "removes a condition from",
    "adds_injury": "rolls a Critical Injury for",
    "removes_injury": "removes a Critical Injury from\n{text}",
    "edits": "edits",
    "removes": "removes",
    "presence": "reveals",
    "conceal": "conceals",
    "numbers": "reveals the numbers of",
    "veil": "hides the numbers of",
    "names_gm": "names a co-GM\n{text}",
    "removes_gm": "removes a GM\n{text}",
    "takes_over": "takes over as GM",
    "takes_up": "takes up the encounter\n{text}",
    "waives_action": "waives the readied action of\n{text}",
}
PHRASES[reasons.Obstacle] = {
    "not_started": "The fight hasn't started.",
    "down": lambda u, o: f"{words(u, o.who)} is {view_of(u).down}.",
    "acted": "{who} has already had a turn this round.",
    "late": "{who} joined after their place had passed, and first acts next round.",
    "too_early": "{who}'s place in the order has not come yet.",
    "others_turn": "It is {others}'s turn, not {who}'s.",
    "slot_reserved": "Someone else has reserved the open slot.",
    "gm_slot": "The open slot is the GM's.",
    "player_slot": "The open slot is the players'.",
    "action_used": "{who} has already used their Action this turn.",
    "no_action": "{who} is {name} and has no Action this turn.",
    "immobile": lambda u, o: f"{words(u, o.who)} can't move while {' and '.join(o.conditions)}.",
    "terrain": "The GM has set terrain to add {amount} to each move.",
    "easier_range": "The tracker has {who} at {name}; an easier range needs the GM.",
    "entered_dice": "Only the GM may enter real dice in this encounter.",
    "fixed_dice": "“{name}” is rolled against {dice} unless the GM says otherwise.",
    "lacks_condition": "{who} is not {conditions}.",
    "has_condition": "{who} is already {conditions}.",
    "has_lasting_condition": "{who} is already {conditions}, until something ends it.",
    "no_ally": _works_on("another ally who is able"),
    "nobody_engaged": _works_on("{who} or an Engaged ally"),
    "no_other_weapon": "{who} has no other weapon.",
    "already_playing": "You already play {who} in this encounter.",
}
PHRASES[reasons.Label] = {
    "claim": "Claim",
    "attack": "Attack",
    "attack_and_end": "Attack & end",
    "attack_target": "Attack {name} & end",
    "charge_target": "Charge {name} & end",
    "close_in": "Close in and attack",
    "all_attack": "All attack",
    "move": "Move",
    "other_actions": "Other deeds…",
    "act_unseen": "Act: {name}",
    "end_turn": "End turn",
    "skip": "Skip",
    "skip_rest": "Skip the rest",
    "end_encounter": "End encounter",
    "reserve": "Reserve a later slot",
    "release": "Release my slot",
}
PHRASES[reasons.Cause] = {
    "typed": "added",
    "amended_by_gm": "added by the GM",
    "amended_by_roller": "added by the roller",
    "target_condition": "target {name}",
    "range_stated": "Range as stated; the tracker has {name}",
}
PHRASES[events.OldDid] = "{deed}\n{detail}"
PHRASES[events.OldRuled] = "{deed}\n{detail}"
PHRASES[events.Argument] = lambda u, a: (
    a.name if a.value is True else f"{a.name}:{a.value if isinstance(a.value, int) else words(u, a.value)}"
)
PHRASES[outcomes.StepLost] = "A step by {by}"
PHRASES[outcomes.Reserved] = "reserves their side's slot {place} of {slots}"
PHRASES[outcomes.WeaponTaken] = {"drawn": "readies {weapon}", "new": "takes up a new weapon\n{weapon}"}
PHRASES[outcomes.ConditionChanged] = _condition
PHRASES[outcomes.FailedUnrolled] = "fails {skill} without a roll\n{condition}"
PHRASES[outcomes.ActionUsed] = lambda u, e: e.says or f"uses {e.label}{' on' if e.others else ''}"
PHRASES[outcomes.DiceGranted] = "gets {dice} on their next check"
PHRASES[outcomes.Carried] = _carried
PHRASES[outcomes.EndedWithFight] = lambda u, e: f"is no longer {listed([words(u, s) for s in e.states], 'or', most=40)}"
PHRASES[outcomes.Renumbered] = "is now called {name}, so that the players see no gap in the numbers"
PHRASES[outcomes.Assumed] = lambda u, e: joined(u, e.assumptions, ", and ")
PHRASES[outcomes.Ignored] = _ignored
PHRASES[outcomes.Placed] = "is now at {range} from"
PHRASES[outcomes.Edited] = _edited
PHRASES[rulings.Configured] = _configured
PHRASES[rulings.Ended] = "ends the encounter\n{name}, after {rounds:round}"
PHRASES[rulings.RoundSet] = "sets the round to {round}"
PHRASES[rulings.Reordered] = lambda u, e: (
    f"moves slot {e.slot} to place {e.to}" if e.slot else f"moves to place {e.to} the slot of"
)
PHRASES[rulings.RollRevealed] = lambda u, e: f"reveals roll #{e.number}"
PHRASES[rulings.Overruled] = "overrules the rules\n{reason}"
PHRASES[rulings.Denied] = lambda u, e: f"says no to {e.name}\n{joined(u, e.reasons)}"
PHRASES[reasons.Granted] = lambda u, granted: f"from {granted.who.name}" if granted.who.name else "granted"
PHRASES[reasons.LeftOut] = "Rolled as typed: {who}'s {condition} ({dice}) is left out. /check counts it."
PHRASES[reasons.OverdueLabel] = lambda u, o: (
    "GM: " * o.shared + {"skip": "Skip", "act": "Act for them", "wait": "Wait"}[o.kind]
)
PHRASES[Difficulty] = "{name}"
PHRASES[Ratings] = "characteristic {characteristic}, skill {skill}"
