"""What the GM decides about the encounter as a whole, and corrections by hand."""

import re

from msgspec.structs import replace

from bot.rules.encounter import harm, lasting, lurking, order, people, position, turns
from bot.rules.encounter.state import Combatant, Encounter, Gear, Options
from bot.rules.errors import Refusal
from bot.rules.events import Did, Moved
from bot.rules.profiles import clean_name, weapon_lines
from bot.rules.questions import Choice, Question
from bot.rules.requests import Begin, Configure, Edit, End, NameGm, Relocate, Reorder, Reveal, TakeOver
from bot.rules.scene import Scene
from bot.rules.words import MAX_NAME, counted, fold, tidy

MAX_GMS = 10
MAX_TERRAIN = 20
SHORTEST_CLOCK, LONGEST_CLOCK = 300, 30 * 86400
PACES = {
    "live": "one slot at a time",
    "post": "play-by-post: consecutive player slots open together",
    "sides": "a whole side at a time (house rule)",
}
SURPRISES = {
    "nobody": "nobody is surprised",
    "players": "the players are surprised",
    "adversaries": "the adversaries are surprised",
    "both": "both sides are surprised",
}
_SWITCHES = {
    "light": "initiative list only",
    "auto_skip": "automatic skip",
    "paused": "clock paused",
    "player_results": "players may enter real dice",
    "convert": "dice over 12 become symbols",
}
_SECONDS = {"day": 86400, "hour": 3600, "minute": 60}


def require_none(scene: Scene) -> None:
    if scene.fight:
        raise Refusal("An encounter is already under way here. Use a thread for another, or end this one:", "/init end")


def begin(scene: Scene, request: Begin) -> None:
    require_none(scene)
    game = scene.game
    apart = game.read_range(request.range) if request.range else game.default_gap
    if apart == position.ENGAGED:
        raise Refusal("The sides start unengaged. Choose a longer range, then move in.")
    name = tidy(request.name, "name", 2 * MAX_NAME) or "Encounter"
    options = Options(convert=scene.universe.convert_excess)
    scene.state = Encounter(scene.context.step, name, [scene.actor.id], options, apart)
    scene.ruled("begins the encounter", detail=_set_options(options, request))


def configure(scene: Scene, request: Configure) -> None:
    scene.require_gm("change the encounter's options")
    encounter = scene.encounter
    changes = _set_options(encounter.options, request)
    if not changes:
        raise Refusal("Choose an option to change.", "/init options clock:24h")
    if request.clock is not None or request.paused is not None:
        encounter.skips = 0
        turns.restart_clock(scene)
    if request.paused is False:
        encounter.moved_to = 0
    scene.ruled("changes the options", detail=changes)
    if request.surprised and any(not who.lurking for who in encounter.combatants):
        scene.emit(Did("Those who have already rolled initiative keep their roll."))


def relocate(scene: Scene, request: Relocate) -> None:
    scene.require_gm("move the encounter")
    scene.encounter.moved_to, scene.encounter.options.paused = request.channel, True
    turns.restart_clock(scene)
    scene.emit(Moved(request.channel))


def end(scene: Scene, request: End) -> None:
    scene.require_gm("end the encounter")
    encounter = scene.encounter
    if not request.sure:
        raise Question(f"End “{encounter.name}”? /undo can bring it back.", [Choice("End encounter", End(sure=True))])
    scene.game.encounter_ended(scene)
    scene.ruled("ends the encounter", detail=f"{encounter.name}, after {counted(encounter.round, 'round')}")
    for who in encounter.combatants:
        turns.vacate(scene, who)
        lasting.leave(scene, who)
    if any(who.character and (who.harm.afflictions or who.harm.shots) for who in encounter.combatants):
        scene.emit(Did("Between fights, /condition remove ends a condition and /act do:reload reloads."))
    encounter.phase, encounter.window, encounter.deadline = "ended", 0, 0
    encounter.rolls, encounter.offers = [], []


def reveal(scene: Scene, request: Reveal) -> None:
    scene.require_gm("reveal or conceal adversaries")
    adversaries = [c for c in scene.encounter.combatants if c.side == "gm"]
    chosen = [people.find(scene, request.who, "who")] if request.who else adversaries
    if not chosen or any(who.side != "gm" for who in chosen):
        raise Refusal("Only adversaries have anything to reveal or conceal.")
    what = request.what or ("presence" if request.who and chosen[0].concealed else "numbers")
    field = "revealed" if what in ("numbers", "veil") else "concealed"
    value = what in ("numbers", "conceal")
    changed = [who for who in chosen if getattr(who, field) != value]
    if not changed:
        raise Refusal("That is already so.")
    deed = {"numbers": "reveals the numbers of", "veil": "hides the numbers of", "presence": "reveals"}
    if what == "presence":
        lurking.reveal(scene, changed)
    for who in changed:
        if what == "conceal":
            lurking.conceal(scene.encounter, who)
        setattr(who, field, value)
        scene.ruled(deed.get(what, "conceals"), who)


def edit(scene: Scene, request: Edit) -> None:
    scene.require_gm("edit the encounter")
    encounter = scene.encounter
    if request.round is not None:
        shift, encounter.round = request.round - encounter.round, request.round
        for gear in (gear for who in encounter.combatants for gear in who.gear.values() if gear.ready_round):
            gear.ready_round += shift
        for who in encounter.combatants:
            who.reactions = [round + shift for round in who.reactions]
        for offer in encounter.offers:
            offer.round += shift
        for roll in encounter.rolls:
            roll.last_round = roll.last_round and max(1, roll.last_round + shift)
        scene.ruled(f"sets the round to {request.round}")
    if replace(request, who="", round=None, fight=0) != Edit():
        _edit_combatant(scene, request)
    elif request.round is None:
        raise Refusal("Say what to change.", "/init edit who:Raider stats:wounds 8")


def _edit_combatant(scene: Scene, request: Edit) -> None:
    encounter, game = scene.encounter, scene.game
    who = people.controlled(scene, request.who)
    lines = weapon_lines(request.weapon)
    who.sheet = game.profiles.typed_over(who.sheet, request.stats, lines, request.armor, scene.context.library)
    if lines:
        who.held = game.profiles.weapon(lines[0], scene.context.library, {w.name: w for w in who.sheet.weapons}).name
    changes = [text for text in (request.stats, request.weapon, request.armor) if text]
    if request.name:
        name = clean_name(request.name)
        if any(fold(other.name) == fold(name) for other in encounter.combatants if other is not who):
            raise Refusal(f"{name} is already in this encounter.")
        changes.append(f"was {who.name}")
        who.sheet = replace(who.sheet, name=name)
        if who.unnumbered:
            who.group = name
    if request.player:
        if who.side != "player":
            raise Refusal("An adversary can't be given to a player. Add them again with the player option.")
        who.owner, who.delegate = request.player, 0
        changes.append("new player")
    if request.cover is not None:
        who.cover = request.cover
        changes.append(f"cover {request.cover}")
    if request.ammo is not None:
        changes.append(_set_ammo(scene, who, request.ammo))
    if request.range or request.to:
        other = people.choose(
            scene, "The range to whom?", "to", request.to, [c for c in encounter.combatants if c is not who]
        )
        if other is who or not request.range:
            raise Refusal("Give a range and someone else to measure it to.", "/init edit who:Rana range:long to:Guard")
        position.place(scene, who, other, game.read_range(request.range))
        scene.did(who, f"is now at {game.range_name(position.distance(encounter, who, other))} from", other)
    scene.ruled("edits", who)
    if changes:
        scene.did(who, "changes", detail=tidy(", ".join(changes), limit=2000), private=who.side == "gm")
    harm.review(scene, who)


def _set_ammo(scene: Scene, who: Combatant, left: int) -> str:
    capacity = scene.game.magazine(who)
    if not 0 <= left <= capacity or not capacity:
        raise Refusal(
            f"The weapon in hand holds {capacity} shots."
            if capacity
            else "No weapon with limited ammunition is in hand."
        )
    who.gear.setdefault(who.held, Gear()).shots = capacity - left
    return f"ammunition {left}"


def reorder(scene: Scene, request: Reorder) -> None:
    scene.require_gm("reorder slots")
    encounter = scene.encounter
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
        scene.ruled(f"moves to place {request.to} the slot of", encounter.combatant(moved.rolled_by))
    else:
        scene.ruled(f"moves slot {before.index(moved) + 1} to place {place + 1}")


def name_gm(scene: Scene, request: NameGm) -> None:
    scene.require_gm("name a co-GM")
    gms = scene.encounter.gms
    if request.remove != (request.user in gms):
        raise Refusal(f"{request.name} is {'not' if request.remove else 'already'} a GM here.")
    if len(gms) == (1 if request.remove else MAX_GMS):
        raise Refusal(f"An encounter has from 1 to {MAX_GMS} GMs.")
    (gms.remove if request.remove else gms.append)(request.user)
    scene.ruled("removes a GM" if request.remove else "names a co-GM", detail=request.name, named=request.user)


def take_over(scene: Scene, request: TakeOver) -> None:
    encounter = scene.encounter
    if not scene.actor.manages_server:
        raise Refusal("Taking over an encounter needs the Manage Server permission.")
    if scene.is_gm:
        raise Refusal("You are already a GM here.")
    encounter.gms = [*encounter.gms[-MAX_GMS + 1 :], scene.actor.id]
    scene.ruled("takes over as GM")


def clock_words(seconds: int) -> str:
    unit = next(unit for unit, size in _SECONDS.items() if seconds % size == 0 and (unit != "day" or seconds > size))
    return counted(seconds // _SECONDS[unit], unit)


def _read_clock(text: str) -> int:
    text = tidy(text).casefold()
    if text in ("off", "none", "0"):
        return 0
    part = r"([0-9]{1,6}(?:[.,][0-9]+)?) ?(d|days?|h|hrs?|hours?|m|mins?|minutes?)(?![a-z]),? ?"
    if not re.fullmatch(f"(?:{part})+", text):
        raise Refusal("Give the clock in days, hours or minutes, or “off”.", "clock:24h")
    sizes = {unit[0]: size for unit, size in _SECONDS.items()}
    seconds = sum(float(number.replace(",", ".")) * sizes[unit[0]] for number, unit in re.findall(part, text))
    if not SHORTEST_CLOCK <= seconds <= LONGEST_CLOCK:
        raise Refusal("A turn clock runs from 5 minutes to 30 days.")
    return round(seconds / 60) * 60


def _set_options(options: Options, request: Configure) -> str:
    changes = []
    if request.pace:
        options.pace = request.pace
        changes.append(PACES[request.pace])
    if request.clock is not None:
        options.clock = _read_clock(request.clock)
        changes.append(f"turn clock {clock_words(options.clock) if options.clock else 'off'}")
    if request.terrain is not None:
        if not 0 <= request.terrain <= MAX_TERRAIN:
            raise Refusal(f"Terrain runs from 0 to {MAX_TERRAIN}.")
        options.terrain = request.terrain
        changes.append(f"terrain adds {request.terrain} to each move")
    if request.surprised:
        options.surprised = request.surprised
        changes.append(SURPRISES[request.surprised])
    for option, words in _SWITCHES.items():
        if (value := getattr(request, option)) is not None:
            setattr(options, option, value)
            changes.append(f"{words}: {'on' if value else 'off'}")
    return "; ".join(changes)
