"""Roll requests: the GM asks once, and each player answers with a tap."""

import re

from msgspec.structs import replace

from bot.rules.encounter import actions
from bot.rules.encounter.clock import REMINDER_SHARE
from bot.rules.encounter.order import MOST_PINGS
from bot.rules.encounter.parts import Attempt
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.events import CallClosed, Called, Did, Event, Rolled
from bot.rules.model.requests import CallForCheck, Check
from bot.rules.model.sheet import Sheet
from bot.rules.model.state import Combatant, Encounter
from bot.rules.words import pick, tidy

REMIND_AFTER = 86400
"""Where no turn clock says how long the table waits."""


def call_for_check(resolution: Resolution, request: CallForCheck) -> None:
    game, fight = resolution.game, resolution.fight
    if fight:
        resolution.require_gm("ask for a check")
    game.refuse_foreign_word(request.skill)
    sheets = [who.sheet for who in fight.combatants] if fight else []
    known = dict.fromkeys(name for sheet in [Sheet(""), *sheets] for name in actions.skill_names(game.universe, sheet))
    skill = pick(game.universe.current(tidy(request.skill).title()), known, "skill")
    difficulty, modifiers = tidy(request.difficulty, "difficulty", 100), tidy(request.modifiers, "modifier", 100)
    # Rolled once for nobody, so that a mistake comes back to the GM and not to each player.
    rehearsal = Resolution(game, None, request, replace(resolution.context, characters=[], other_characters=[]))
    anything = game.universe.characteristics[0]
    trial = Attempt(sheet=Sheet(""), who=None, skill=anything, difficulty=difficulty, modifiers=[("", modifiers)])
    game.checks.roll(rehearsal, trial)
    players = [int(user) for user in re.findall(r"<@!?([0-9]{1,19})>", tidy(request.players, limit=2000))]
    if request.players and not players:
        raise Refusal("Mention each player with @, so that Discord tells the bot who they are.")
    if fight and not players:
        players = [who.owner for who in fight.combatants if who.owner]
    players = list(dict.fromkeys(players))[:MOST_PINGS]
    label = tidy(request.label, "label")
    characters = {who.owner: who.id for who in reversed(fight.combatants) if who.owner in players} if fight else {}
    actor = resolution.actor
    called = Called(
        actor.id, actor.name, skill, difficulty=difficulty, modifiers=modifiers, label=label, secret=request.secret,
        players=players, characters=characters,
    )  # fmt: skip
    resolution.emit(called)


def remind_at(state: Encounter | None, now: float) -> float:
    clock = state.options.clock if state and state.phase != "ended" else 0
    return now + (clock * (1 - REMINDER_SHARE) or REMIND_AFTER)


def is_closed(events: list[Event]) -> bool:
    return any(isinstance(event, CallClosed) for event in events)


def require_open(events: list[Event]) -> None:
    if is_closed(events):
        raise Refusal("That roll request has been closed.")


def missing(events: list[Event]) -> list[int]:
    """The players who have yet to answer, given the events of a request and of the steps that are about it."""
    if not isinstance(called := events[0], Called) or is_closed(events):
        return []
    answered = _answered(events)
    return [player for player in called.players if player not in answered]


def who_plays_whom(state: Encounter | None) -> object:
    """All that decides who answers for whom."""
    return state and (state.moved_to, [(who.id, who.owner, who.delegate) for who in state.combatants if who.owner])


def answerers(called: Called, players: list[int], state: Encounter | None) -> list[int]:
    """Who to call for these players: whoever has their character now, and nobody if it has left."""
    if not state or state.phase == "ended":
        return players
    users = []
    for player in [] if state.moved_to and called.characters else players:
        if who := _character(called, player, state):
            users.append(who.delegate or who.owner)
        elif player not in called.characters:
            users.append(player)
    return list(dict.fromkeys(filter(None, users)))


def _character(called: Called, player: int, state: Encounter | None) -> Combatant | None:
    if not state or state.phase == "ended":
        return None
    theirs = (who for who in state.combatants if who.owner == player)
    return state.combatant(called.characters.get(player, 0)) or next(theirs, None)


def _answered(events: list[Event]) -> set[int]:
    return {event.answers for event in events if isinstance(event, Rolled | Did)}


def answer(called: Called, events: list[Event], state: Encounter | None, user: int, request: Check) -> Check:
    """The check that a tap on a roll request stands for: the tapper's own, then that of anyone they play for."""
    require_open(events)
    answered = _answered(events)
    borrowed = [who.owner for who in state.combatants if who.delegate == user] if state else []
    characters = {p: _character(called, p, state) for p in called.players or [user, *borrowed]}
    asked = [p for p, who in characters.items() if (user in (who.owner, who.delegate) if who else user == p)]
    if not (asked := sorted(asked, key=lambda player: player != user)):
        raise Refusal("That check was asked of other players.")
    if not (player := next((player for player in asked if player not in answered), 0)):
        raise Refusal("You have already rolled for that.")
    return replace(
        request,
        who=who.id if (who := characters[player]) else "",
        answers=player,
        skill=called.skill,
        difficulty=called.difficulty,
        modifiers=called.modifiers,
        secret=called.secret,
        asker=called.user,
    )
