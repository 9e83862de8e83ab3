"""Who is in the encounter: joining, adding and removing."""

from copy import deepcopy

from msgspec.structs import replace

from bot.rules.encounter import harm, order, people, position, turns
from bot.rules.encounter.state import MAX_COMBATANTS, Combatant, Slot
from bot.rules.errors import Refusal
from bot.rules.events import Did, Side
from bot.rules.profiles import clean_name, weapon_lines
from bot.rules.questions import Choice, Question
from bot.rules.requests import Add, Entering, Join, Remove
from bot.rules.scene import Scene
from bot.rules.sheet import Character, Harm, Sheet
from bot.rules.words import MAX_NAME, fold, listed, matches, pick

MAX_SLOTS = 3 * MAX_COMBATANTS


def join(scene: Scene, request: Join) -> None:
    encounter = scene.encounter
    _require_room(scene, 1)
    character, sheet = _joining_sheet(scene, request)
    mine = [c for c in encounter.combatants if c.owner == scene.actor.id]
    stand_in = next((c for c in mine if not c.character and fold(c.name) == fold(sheet.name) and c.group), None)
    if character and stand_in and not any(c.character == character.id for c in encounter.combatants):
        _bring_sheet(scene, stand_in, character, sheet)
        return
    for other in people.in_sight(scene):
        if fold(other.name) == fold(sheet.name) or (character and other.character == character.id):
            hint = " The GM can change stats with /init edit." if other in mine else " Choose another name."
            raise Refusal(f"{other.name} is already in this encounter.{hint}")
    if mine and not scene.is_gm:
        scene.forbid(f"You already play {mine[0].name} in this encounter.")
    who = Combatant(scene.new_id(), sheet, "player", owner=scene.actor.id)
    if character:
        _link(scene, who, character)
    _enter(scene, [who], request)


def _link(scene: Scene, who: Combatant, character: Character) -> None:
    saved, since = character.harm, who.harm
    who.character, who.keeper, who.brought = character.id, scene.actor.id, deepcopy(saved)
    who.harm = Harm(saved.wounds + since.wounds, saved.strain + since.strain, saved.injuries + since.injuries)


def _bring_sheet(scene: Scene, who: Combatant, character: Character, sheet: Sheet) -> None:
    """The GM added them by name. Only their player can let a fight touch the saved sheet."""
    _link(scene, who, character)
    who.sheet, who.held = sheet, sheet.weapons[0].name if sheet.weapons else ""
    scene.did(who, "now follows their saved sheet")
    harm.review(scene, who)


def add(scene: Scene, request: Add) -> None:
    scene.require_gm("add combatants")
    if request.count < 1:
        raise Refusal("The count must be at least 1.")
    if request.player and request.concealed:
        raise Refusal("Only adversaries can be concealed, and this one has a player.")
    _require_room(scene, request.count)
    sheet = _laid_over(scene, _stat_block(scene, request), request)
    side: Side = "player" if request.player else "gm"
    group = [
        Combatant(
            scene.new_id(), replace(sheet, name=name), side, owner=request.player, concealed=request.concealed,
            group=sheet.name,
        )
        for name in _numbered(scene, sheet.name, request.count)
    ]  # fmt: skip
    _enter(scene, group, request)
    if request.player and not request.stats:
        scene.did(group[0], "has no saved sheet here until their player uses /init join")


def remove(scene: Scene, request: Remove) -> None:
    scene.require_gm("remove combatants")
    encounter = scene.encounter
    who = people.controlled(scene, request.who)
    turns.vacate(scene, who)
    position.leave(encounter, who)
    encounter.combatants.remove(who)
    encounter.rolls = [roll for roll in encounter.rolls if roll.roller != who.id]
    encounter.offers = [offer for offer in encounter.offers if who.id not in (offer.reactor, offer.target)]
    if encounter.phase == "gathering":
        encounter.slots = [slot for slot in encounter.slots if slot.rolled_by != who.id]
    if who.character:
        encounter.departed.append(who)
    scene.ruled("removes", who)


def _require_room(scene: Scene, count: int) -> None:
    encounter = scene.encounter
    if len(encounter.combatants) + count > MAX_COMBATANTS:
        raise Refusal(f"An encounter holds at most {MAX_COMBATANTS} combatants.")
    if len(encounter.slots) + count > MAX_SLOTS:
        raise Refusal(f"An encounter holds at most {MAX_SLOTS} slots, counting those of removed combatants.")


def _laid_over(scene: Scene, sheet: Sheet, request: Entering) -> Sheet:
    lines = weapon_lines(request.weapon)
    edited = scene.game.profiles.edited(sheet, request.stats, lines, request.armor, scene.context.library)
    # Notes and saved rolls stay with the saved sheet, out of every snapshot.
    return replace(edited, notes="", rolls={})


def _joining_sheet(scene: Scene, request: Join) -> tuple[Character | None, Sheet]:
    saved = {character.sheet.name: character for character in scene.context.characters}
    ready_made, profiles = scene.universe.characters, scene.game.profiles
    name = ""
    if request.character:
        name = pick(request.character, {**ready_made, **saved}, "character of yours for this game")
    elif not request.stats:
        same = [known for known in saved if not request.name or fold(known) == fold(request.name)]
        name = same[0] if same else ""
    if name in saved:
        sheet = profiles.adopted(saved[name].sheet)
    elif name:
        sheet = profiles.sheet(name, ready_made[name], scene.context.library)
    else:
        sheet = Sheet(clean_name(request.name or scene.actor.name[:MAX_NAME]))
    if request.name and request.character:
        sheet = replace(sheet, name=clean_name(request.name))
    if name in saved and (foreign := scene.game.profiles.unknown_words(sheet)):
        scene.emit(Did(f"This Universe has no {listed(foreign, 'or')}, so that has no effect on {sheet.name}."))
    return saved.get(name), _laid_over(scene, sheet, request)


def _stat_block(scene: Scene, request: Add) -> Sheet:
    """The saved adversary of that name, or a blank sheet. A prefix counts only when no stats are typed."""
    name, library = clean_name(request.name), scene.context.library
    known = {**scene.universe.adversaries, **library.adversaries}
    found = [match for match in matches(name, known) if not request.stats or fold(match) == fold(name)]
    # A guard is not the Guard Captain, whose name may be a secret.
    if len(found) > 1 or (found and fold(found[0]).startswith(f"{fold(name)} ")):
        choices = [Choice(match, replace(request, name=match)) for match in found]
        raise Question(
            f"Which adversary is “{name}”?", [*choices, Choice(f"A new “{name}”", replace(request, stats=" "))]
        )
    if not found:
        return Sheet(name)
    if found[0] in library.adversaries:
        return scene.game.profiles.adopted(library.adversaries[found[0]])
    return scene.game.profiles.sheet(found[0], scene.universe.adversaries[found[0]], library)


def _numbered(scene: Scene, name: str, count: int) -> list[str]:
    """Names that no combatant has or, within this group, ever had."""
    encounter, key = scene.encounter, fold(name)
    taken = {fold(combatant.name) for combatant in encounter.combatants}
    number = encounter.numbered.get(key, int(key in taken))
    names = [name] if count == 1 and not number else []
    while len(names) < count:
        number += 1
        candidate = f"{name[: MAX_NAME - len(str(number)) - 1].rstrip()} {number}"
        if fold(candidate) not in taken:
            names.append(candidate)
    encounter.numbered[key] = number or 1
    return names


def _enter(scene: Scene, group: list[Combatant], request: Entering) -> None:
    encounter, game = scene.encounter, scene.game
    scene.allow_entered(request.result)
    for who in group:
        who.place = 0 if who.side == "player" else encounter.apart
        who.held = who.sheet.weapons[0].name if who.sheet.weapons else ""
        who.down = game.is_down(who)
    ranks = game.initiative(scene, group, request)
    for who, rank in zip(group, ranks, strict=True):
        encounter.combatants.append(who)
        slot = Slot(scene.new_id(), who.side, rank, who.id)
        if not order.insert(encounter, slot):
            slot.status, who.late = "done", True
            scene.did(who, "first acts next round")
    if assumed := game.assumptions(group[0].sheet):
        scene.did(group[0], assumed, private=group[0].side == "gm")
