"""Who is in the encounter: joining, adding and removing."""

from msgspec.structs import replace

from bot.rules.content.sheet_parser import clean_name, weapon_lines
from bot.rules.encounter import control, harm, lasting, naming, order, position, rollers, turns
from bot.rules.encounter.resolution import OtherGame, Resolution
from bot.rules.errors import Refusal
from bot.rules.model.events import Side
from bot.rules.model.outcomes import Assumed, Carried, Happened, Ignored
from bot.rules.model.questions import Choice, Question
from bot.rules.model.reasons import Obstacle
from bot.rules.model.requests import Add, Entering, Join, Remove
from bot.rules.model.sheet import Character, Sheet
from bot.rules.model.state import MAX_COMBATANTS, Combatant, Former, Slot
from bot.rules.words import MAX_NAME, fold, matches, pick, resembling

MAX_SLOTS = 3 * MAX_COMBATANTS


def join(resolution: Resolution, request: Join) -> None:
    encounter = resolution.encounter
    _require_room(resolution, 1)
    character, sheet = _joining_sheet(resolution, request)
    mine = [c for c in encounter.combatants if c.owner == resolution.actor.id]
    stand_in = next((c for c in mine if not c.character and fold(c.name) == fold(sheet.name) and c.group), None)
    if character and stand_in and not any(c.character == character.id for c in encounter.combatants):
        _bring_sheet(resolution, stand_in, character, sheet)
        return
    for other in control.in_sight(resolution):
        if fold(other.name) == fold(sheet.name) or (character and other.character == character.id):
            hint = " The GM can change stats with /init edit." if other in mine else " Choose another name."
            raise Refusal(f"{other.name} is already in this encounter.{hint}")
    if mine and not resolution.is_gm:
        resolution.forbid(Obstacle("already_playing", mine[0].mention))
    who = resolution.game.state.combatant(resolution.new_id(), sheet, "player", owner=resolution.actor.id)
    if character:
        _link(resolution, who, character)
    _enter(resolution, [who], request)
    if character and (request.stats or request.weapon or request.armor):
        resolution.did(who, Happened("sheet_overridden"))


def _link(resolution: Resolution, who: Combatant, character: Character) -> None:
    who.character, who.keeper = character.id, resolution.actor.id
    lasting.bring(resolution.universe, who, character.harm)


def _bring_sheet(resolution: Resolution, who: Combatant, character: Character, sheet: Sheet) -> None:
    """The GM added them by name. Only their player can let a fight touch the saved sheet."""
    who.sheet, who.held = sheet, sheet.weapons[0].name if sheet.weapons else ""
    _link(resolution, who, character)
    resolution.did(who, Happened("sheet_linked"))
    harm.review(resolution, who)


def add(resolution: Resolution, request: Add) -> None:
    resolution.require_gm("add combatants")
    if request.count < 1:
        raise Refusal("The count must be at least 1.")
    if request.player and request.concealed:
        raise Refusal("Only adversaries can be concealed, and this one has a player.")
    _require_room(resolution, request.count)
    sheet = _laid_over(resolution, _stat_block(resolution, request), request)
    side: Side = "player" if request.player else "gm"
    name_them = naming.provisional_names if request.concealed else naming.public_names
    sheets = [replace(sheet, name=name) for name in name_them(resolution.encounter, sheet.name, request.count)]
    group = [resolution.game.state.combatant(resolution.new_id(), named, side) for named in sheets]
    for who in group:
        who.owner, who.group = request.player, sheet.name
        who.concealed = who.lurking = who.unnumbered = request.concealed
    _enter(resolution, group, request)
    if request.concealed:
        resolution.did(group[0], Happened("lurks"))
    if request.player and not request.stats:
        resolution.did(group[0], Happened("sheet_missing"))


def remove(resolution: Resolution, request: Remove) -> None:
    resolution.require_gm("remove combatants")
    encounter = resolution.encounter
    who = control.controlled(resolution, request.who)
    turns.vacate(resolution, who)
    position.leave(encounter, who)
    if who.character:
        lasting.leave(resolution, who)
    encounter.combatants.remove(who)
    encounter.forget(who.id)
    encounter.former = [*encounter.former[1 - MAX_SLOTS :], Former(who.id, who.name, who.concealed, who.owner)]
    if encounter.phase == "gathering" or who.lurking:
        encounter.slots = [slot for slot in encounter.slots if slot.rolled_by != who.id]
    if who.character:
        encounter.departed.append(who)
    resolution.decided("removes", who)


def _require_room(resolution: Resolution, count: int) -> None:
    encounter = resolution.encounter
    if len(encounter.combatants) + count > MAX_COMBATANTS:
        raise Refusal(f"An encounter holds at most {MAX_COMBATANTS} combatants.")
    if max(len(encounter.slots), len(encounter.departed)) + count > MAX_SLOTS:
        raise Refusal(f"An encounter holds at most {MAX_SLOTS} slots, counting those of removed combatants.")


def _laid_over(resolution: Resolution, sheet: Sheet, request: Entering) -> Sheet:
    lines = weapon_lines(request.weapon)
    edited = resolution.game.parser.typed_over(sheet, request.stats, lines, request.armor, resolution.context.library)
    # Notes and saved rolls stay with the saved sheet, out of every snapshot.
    return replace(edited, notes="", rolls={})


def _joining_sheet(resolution: Resolution, request: Join) -> tuple[Character | None, Sheet]:
    saved = {character.sheet.name: character for character in resolution.context.characters}
    ready_made, parser = resolution.universe.characters, resolution.game.parser
    name = "" if request.new else _character_meant(resolution, request, list(saved))
    if name in saved:
        sheet = resolution.sheet_of(saved[name])
    elif name:
        sheet = parser.sheet(name, ready_made[name], resolution.context.library)
    else:
        sheet = Sheet(clean_name(request.name or resolution.actor.name[:MAX_NAME]))
    if request.name and request.character:
        sheet = replace(sheet, name=clean_name(request.name))
    return saved.get(name), _laid_over(resolution, sheet, request)


def _character_meant(resolution: Resolution, request: Join, saved: list[str]) -> str:
    """The name of a saved or ready-made character, or none for a new sheet. Asks if it could be either."""
    ready_made = [name for name in resolution.universe.characters if name not in saved]
    if request.character:
        if not matches(request.character, ready_made):
            rollers.refuse_other_game(resolution, request.character)
        return pick(request.character, ready_made + saved, "character of yours")
    if saved and not request.name and not request.stats:
        return saved[0]
    name = clean_name(request.name or resolution.actor.name[:MAX_NAME])
    known = saved + (ready_made if request.name and not request.stats else [])
    if len(same := matches(name, known, whole=True)) == 1:
        return same[0]
    new = Choice(f"A new “{name}”, with no saved sheet", replace(request, new=True))
    if near := resembling(name, known) if request.name else saved[:1]:
        choices = [Choice(match, replace(request, name="", character=match)) for match in near]
        raise Question("Who joins?", [*choices, new])
    for other in resolution.context.other_characters:
        if matches(name, [other.sheet.name], whole=True) or not (request.name or request.stats):
            raise Question(OtherGame(other, resolution.game.title).cause, [new])
    return ""


def _stat_block(resolution: Resolution, request: Add) -> Sheet:
    """The saved adversary of that name, or a blank sheet. With stats typed, only its whole name counts."""
    name, library, parser = clean_name(request.name), resolution.context.library, resolution.game.parser
    known = list({**resolution.universe.adversaries, **library.adversaries})
    found = [] if request.new else matches(name, known, whole=bool(request.stats))
    new = Choice(f"A new “{name}”", replace(request, new=True))
    unsure = not found and not request.stats and not request.new and not request.player
    # A guard is not the Guard Captain, whose name may be a secret.
    if len(found) > 1 or (found and fold(found[0]).startswith(f"{fold(name)} ")) or unsure:
        if near := found or resembling(name, known):
            choices = [Choice(match, replace(request, name=match)) for match in near]
            raise Question(f"Which adversary is “{name}”?", [*choices, new])
        if elsewhere := matches(name, resolution.context.other_adversaries, whole=True):
            raise Question(f"{elsewhere[0]} belongs to another game or Universe than this encounter's.", [new])
    if not found:
        return Sheet(name)
    if found[0] in library.adversaries:
        return parser.adopted(library.adversaries[found[0]], library.glossaries)
    return parser.sheet(found[0], resolution.universe.adversaries[found[0]], library)


def _enter(resolution: Resolution, group: list[Combatant], request: Entering) -> None:
    encounter, game = resolution.encounter, resolution.game
    resolution.allow_entered(request.result)
    for who in group:
        who.place = 0 if who.side == "player" else encounter.apart
        who.held = who.sheet.weapons[0].name if who.sheet.weapons else ""
        who.down = game.harm.is_down(who)
    ranks = game.checks.initiative(resolution, group, request)
    for who, rank in zip(group, ranks, strict=True):
        encounter.combatants.append(who)
        slot = Slot(resolution.new_id(), who.side, rank, who.id)
        if not order.insert(encounter, slot):
            slot.status, who.late = "done", True
            resolution.did(who, Happened("late"))
    first, private = group[0], group[0].side == "gm"
    if assumed := game.harm.assumptions(first.sheet):
        resolution.did(first, Assumed(assumed, private=private))
    if foreign := game.parser.inert_words(first.sheet):
        resolution.did(first, Ignored(foreign, private=private))
    if first.harm.afflictions or first.harm.shots:
        resolution.did(first, Carried("in", first.harm.afflictions, dict(first.harm.shots)))
    naming.make_way(resolution)
