"""What the GM decides about the encounter as a whole, and corrections by hand."""

import re

from msgspec.structs import replace

from bot.rules.content.sheet_parser import clean_name, weapon_lines
from bot.rules.encounter import control, harm, lasting, lurking, order, position, projection, turns
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.events import Moved
from bot.rules.model.outcomes import Edited, Notice, Placed
from bot.rules.model.questions import Choice, Question
from bot.rules.model.requests import Begin, Configure, Edit, End, NameGm, Relocate, Reorder, Reveal, TakeOver
from bot.rules.model.rulings import Configured, Ended, Reordered, RoundSet
from bot.rules.model.state import Options
from bot.rules.words import MAX_NAME, fold, tidy

MAX_GMS = 10
MAX_TERRAIN = 20
SHORTEST_CLOCK, LONGEST_CLOCK = 300, 30 * 86400
_SECONDS = {"d": 86400, "h": 3600, "m": 60}
_SETTINGS = ("pace", "clock", "terrain", "surprised", "light", "auto_skip", "paused", "player_results", "convert")


def require_none(resolution: Resolution) -> None:
    if resolution.fight:
        raise Refusal("An encounter is already under way here. Use a thread for another, or end this one:", "/init end")


def begin(resolution: Resolution, request: Begin) -> None:
    require_none(resolution)
    game = resolution.game
    apart = game.distance.read(request.range) if request.range else game.distance.at_start
    if apart == position.ENGAGED:
        raise Refusal("The sides start unengaged. Choose a longer range, then move in.")
    name = tidy(request.name, "name", 2 * MAX_NAME) or "Encounter"
    options = game.state.options()
    resolution.state = game.state.encounter(resolution.context.step, name, [resolution.actor.id], options, apart)
    resolution.ruled(Configured("began", _set_options(options, request)))


def configure(resolution: Resolution, request: Configure) -> None:
    resolution.require_gm("change the encounter's options")
    encounter = resolution.encounter
    changes = _set_options(encounter.options, request)
    if not changes:
        raise Refusal("Choose an option to change.", "/init options clock:24h")
    if request.clock is not None or request.paused is not None:
        encounter.skips = 0
        turns.restart_clock(resolution)
    if request.paused is False:
        encounter.moved_to = 0
    resolution.ruled(Configured("changed", changes))
    if request.surprised and any(not who.lurking for who in encounter.combatants):
        resolution.emit(Notice("initiative_kept"))


def relocate(resolution: Resolution, request: Relocate) -> None:
    resolution.require_gm("move the encounter")
    resolution.encounter.moved_to, resolution.encounter.options.paused = request.channel, True
    turns.restart_clock(resolution)
    resolution.emit(Moved(request.channel))


def end(resolution: Resolution, request: End) -> None:
    resolution.require_gm("end the encounter")
    encounter = resolution.encounter
    if not request.sure:
        raise Question(f"End “{encounter.name}”? /undo can bring it back.", [Choice("End encounter", End(sure=True))])
    resolution.game.turns.encounter_ended(resolution)
    resolution.ruled(Ended(encounter.name, encounter.round))
    for who in encounter.combatants:
        turns.vacate(resolution, who)
        lasting.leave(resolution, who)
        encounter.forget(who.id)
    if any(who.character and (who.harm.afflictions or who.harm.shots) for who in encounter.combatants):
        resolution.emit(Notice("harm_carried"))
    encounter.phase, encounter.window, encounter.deadline = "ended", 0, 0


def reveal(resolution: Resolution, request: Reveal) -> None:
    resolution.require_gm("reveal or conceal adversaries")
    adversaries = [c for c in resolution.encounter.combatants if c.side == "gm"]
    chosen = [control.find(resolution, request.who, "who")] if request.who else adversaries
    if not chosen or any(who.side != "gm" for who in chosen):
        raise Refusal("Only adversaries have anything to reveal or conceal.")
    what = request.what or ("presence" if request.who and chosen[0].concealed else "numbers")
    field = "revealed" if what in ("numbers", "veil") else "concealed"
    value = what in ("numbers", "conceal")
    changed = [who for who in chosen if getattr(who, field) != value]
    if not changed:
        raise Refusal("That is already so.")
    if what == "presence":
        lurking.reveal(resolution, changed)
    for who in changed:
        if what == "conceal":
            lurking.conceal(resolution.encounter, who)
        setattr(who, field, value)
        resolution.decided(what, who)


def edit(resolution: Resolution, request: Edit) -> None:
    resolution.require_gm("edit the encounter")
    encounter = resolution.encounter
    if request.round is not None:
        encounter.set_round(request.round)
        resolution.ruled(RoundSet(request.round))
    if replace(request, who="", round=None, fight=0) != Edit():
        _edit_combatant(resolution, request)
    elif request.round is None:
        raise Refusal("Say what to change.", "/init edit who:Raider stats:wounds 8")


def _edit_combatant(resolution: Resolution, request: Edit) -> None:
    encounter, game = resolution.encounter, resolution.game
    who = control.controlled(resolution, request.who)
    lines, others = weapon_lines(request.weapon), [c for c in encounter.combatants if c is not who]
    who.sheet = game.parser.typed_over(who.sheet, request.stats, lines, request.armor, resolution.context.library)
    if lines:
        who.held = game.parser.weapon(lines[0], resolution.context.library, {w.name: w for w in who.sheet.weapons}).name
    typed = [tidy(text, limit=2000) for text in (request.stats, request.weapon, request.armor) if text]
    changes = Edited(typed, "", bool(request.player), request.cover, request.ammo)
    if request.name:
        name = clean_name(request.name)
        if any(fold(other.name) == fold(name) for other in others):
            raise Refusal(f"{name} is already in this encounter.")
        changes.was = who.name
        who.sheet = replace(who.sheet, name=name)
        if who.unnumbered:
            who.group = name
        encounter.turn_log = projection.with_current_names(encounter.turn_log, encounter)
    if request.player:
        if who.side != "player":
            raise Refusal("An adversary can't be given to a player. Add them again with the player option.")
        who.owner, who.delegate = request.player, 0
    game.attacks.edit(who, request)
    if request.range or request.to:
        other = control.choose(resolution, "The range to whom?", "to", request.to, others)
        if other is who or not request.range:
            raise Refusal("Give a range and someone else to measure it to.", "/init edit who:Rana range:long to:Guard")
        position.place(resolution, who, other, game.distance.read(request.range))
        resolution.did(who, Placed(game.distance.name(position.distance(encounter, who, other))), other)
    resolution.decided("edits", who)
    if changes != Edited():
        resolution.did(who, replace(changes, private=who.side == "gm"))
    harm.review(resolution, who)


def reorder(resolution: Resolution, request: Reorder) -> None:
    resolution.require_gm("reorder slots")
    encounter = resolution.encounter
    slots = order.play_order(encounter)
    if not (1 <= request.slot <= len(slots) and 1 <= request.to <= len(slots)):
        raise Refusal(f"The tracker's slots run from 1 to {len(slots)}.")
    moved, lurkers = slots[request.slot - 1], encounter.lurkers
    before = [slot for slot in slots if slot.rolled_by not in lurkers or slot is moved]
    slots.insert(request.to - 1, slots.pop(request.slot - 1))
    # Lurkers' slots are left out of the numbers that are told, and give no rank.
    after = [slot for slot in slots if slot.rolled_by not in lurkers or slot is moved]
    place = after.index(moved)
    # Taking a neighbour's rank keeps the list ranked, so latecomers still find their place.
    moved.rank = next((slot.rank for slot in after[max(0, place - 1) : place + 2] if slot is not moved), moved.rank)
    encounter.slots = slots
    if moved.rolled_by in lurkers:
        resolution.ruled(Reordered(request.to), encounter.combatant(moved.rolled_by))
    else:
        resolution.ruled(Reordered(place + 1, before.index(moved) + 1))


def name_gm(resolution: Resolution, request: NameGm) -> None:
    resolution.require_gm("name a co-GM")
    gms = resolution.encounter.gms
    if request.remove != (request.user in gms):
        raise Refusal(f"{request.name} is {'not' if request.remove else 'already'} a GM here.")
    if len(gms) == (1 if request.remove else MAX_GMS):
        raise Refusal(f"An encounter has from 1 to {MAX_GMS} GMs.")
    (gms.remove if request.remove else gms.append)(request.user)
    resolution.decided("removes_gm" if request.remove else "names_gm", text=request.name, named=request.user)


def take_over(resolution: Resolution, request: TakeOver) -> None:
    encounter = resolution.encounter
    if not resolution.actor.manages_server:
        raise Refusal("Taking over an encounter needs the Manage Server permission.")
    if resolution.is_gm:
        raise Refusal("You are already a GM here.")
    encounter.gms = [*encounter.gms[-MAX_GMS + 1 :], resolution.actor.id]
    resolution.decided("takes_over")


def _read_clock(text: str) -> int:
    text = tidy(text).casefold()
    if text in ("off", "none", "0"):
        return 0
    part = r"([0-9]{1,6}(?:[.,][0-9]+)?) ?(d|days?|h|hrs?|hours?|m|mins?|minutes?)(?![a-z]),? ?"
    if not re.fullmatch(f"(?:{part})+", text):
        raise Refusal("Give the clock in days, hours or minutes, or “off”.", "clock:24h")
    seconds = sum(float(number.replace(",", ".")) * _SECONDS[unit[0]] for number, unit in re.findall(part, text))
    if not SHORTEST_CLOCK <= seconds <= LONGEST_CLOCK:
        raise Refusal("A turn clock runs from 5 minutes to 30 days.")
    return round(seconds / 60) * 60


def _set_options(options: Options, request: Configure) -> dict[str, str | int | bool]:
    """An option that the game lacks can only be here as False, since any other value has been refused."""
    stated = {name: value for name in _SETTINGS if (value := getattr(request, name)) is not None}
    if request.clock is not None:
        stated["clock"] = _read_clock(request.clock)
    if not 0 <= (request.terrain or 0) <= MAX_TERRAIN:
        raise Refusal(f"Terrain runs from 0 to {MAX_TERRAIN}.")
    for name in stated.keys() & options.__struct_fields__:
        setattr(options, name, stated[name])
    return stated
