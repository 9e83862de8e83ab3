"""Who is in the encounter: joining, adding and removing."""

from msgspec.structs import replace

from bot.rules import rollers
from bot.rules.encounter import harm, lasting, naming, order, people, position, turns
from bot.rules.encounter.state import MAX_COMBATANTS, Combatant, Slot
from bot.rules.errors import Refusal
from bot.rules.events import Side
from bot.rules.profiles import clean_name, weapon_lines
from bot.rules.questions import Choice, Question
from bot.rules.requests import Add, Entering, Join, Remove
from bot.rules.scene import OtherGame, Scene
from bot.rules.sheet import Character, Sheet
from bot.rules.words import MAX_NAME, fold, listed, matches, pick, resembling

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
    if character and (request.stats or request.weapon or request.armor):
        scene.did(who, "follows their saved sheet; what was typed here holds for this fight only")


def _link(scene: Scene, who: Combatant, character: Character) -> None:
    who.character, who.keeper = character.id, scene.actor.id
    lasting.bring(scene.universe, who, character.harm)


def _bring_sheet(scene: Scene, who: Combatant, character: Character, sheet: Sheet) -> None:
    """The GM added them by name. Only their player can let a fight touch the saved sheet."""
    who.sheet, who.held = sheet, sheet.weapons[0].name if sheet.weapons else ""
    _link(scene, who, character)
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
    hidden = request.concealed
    names = (naming.provisional_names if hidden else naming.public_names)(scene.encounter, sheet.name, request.count)
    group = [
        Combatant(
            scene.new_id(), replace(sheet, name=name), side, owner=request.player, group=sheet.name, concealed=hidden,
            lurking=hidden, unnumbered=hidden,
        )
        for name in names
    ]  # fmt: skip
    _enter(scene, group, request)
    if hidden:
        scene.did(group[0], "lurks: play never waits for it. Once its place has come, name it in any command to act")
    if request.player and not request.stats:
        scene.did(group[0], "has no saved sheet here until their player uses /init join")


def remove(scene: Scene, request: Remove) -> None:
    scene.require_gm("remove combatants")
    encounter = scene.encounter
    who = people.controlled(scene, request.who)
    turns.vacate(scene, who)
    position.leave(encounter, who)
    if who.character:
        lasting.leave(scene, who)
    encounter.combatants.remove(who)
    encounter.rolls = [roll for roll in encounter.rolls if roll.roller != who.id]
    encounter.offers = [offer for offer in encounter.offers if who.id not in (offer.reactor, offer.target)]
    if encounter.phase == "gathering" or who.lurking:
        encounter.slots = [slot for slot in encounter.slots if slot.rolled_by != who.id]
    if who.character:
        encounter.departed.append(who)
    scene.ruled("removes", who)


def _require_room(scene: Scene, count: int) -> None:
    encounter = scene.encounter
    if len(encounter.combatants) + count > MAX_COMBATANTS:
        raise Refusal(f"An encounter holds at most {MAX_COMBATANTS} combatants.")
    if max(len(encounter.slots), len(encounter.departed)) + count > MAX_SLOTS:
        raise Refusal(f"An encounter holds at most {MAX_SLOTS} slots, counting those of removed combatants.")


def _laid_over(scene: Scene, sheet: Sheet, request: Entering) -> Sheet:
    lines = weapon_lines(request.weapon)
    edited = scene.game.profiles.typed_over(sheet, request.stats, lines, request.armor, scene.context.library)
    # Notes and saved rolls stay with the saved sheet, out of every snapshot.
    return replace(edited, notes="", rolls={})


def _joining_sheet(scene: Scene, request: Join) -> tuple[Character | None, Sheet]:
    saved = {character.sheet.name: character for character in scene.context.characters}
    ready_made, profiles = scene.universe.characters, scene.game.profiles
    name = "" if request.new else _character_meant(scene, request, list(saved))
    if name in saved:
        sheet = scene.sheet_of(saved[name])
    elif name:
        sheet = profiles.sheet(name, ready_made[name], scene.context.library)
    else:
        sheet = Sheet(clean_name(request.name or scene.actor.name[:MAX_NAME]))
    if request.name and request.character:
        sheet = replace(sheet, name=clean_name(request.name))
    return saved.get(name), _laid_over(scene, sheet, request)


def _character_meant(scene: Scene, request: Join, saved: list[str]) -> str:
    """The name of a saved or ready-made character, or none for a new sheet. Asks if it could be either."""
    ready_made = [name for name in scene.universe.characters if name not in saved]
    if request.character:
        if not matches(request.character, ready_made):
            rollers.refuse_other_game(scene, request.character)
        return pick(request.character, ready_made + saved, "character of yours")
    if saved and not request.name and not request.stats:
        return saved[0]
    name = clean_name(request.name or scene.actor.name[:MAX_NAME])
    known = saved + (ready_made if request.name and not request.stats else [])
    if len(same := matches(name, known, whole=True)) == 1:
        return same[0]
    new = Choice(f"A new “{name}”, with no saved sheet", replace(request, new=True))
    if near := resembling(name, known) if request.name else saved[:1]:
        choices = [Choice(match, replace(request, name="", character=match)) for match in near]
        raise Question("Who joins?", [*choices, new])
    for other in scene.context.other_characters:
        if matches(name, [other.sheet.name], whole=True) or not (request.name or request.stats):
            raise Question(OtherGame(other, scene.game.title).cause, [new])
    return ""


def _stat_block(scene: Scene, request: Add) -> Sheet:
    """The saved adversary of that name, or a blank sheet. With stats typed, only its whole name counts."""
    name, library, profiles = clean_name(request.name), scene.context.library, scene.game.profiles
    known = list({**scene.universe.adversaries, **library.adversaries})
    found = [] if request.new else matches(name, known, whole=bool(request.stats))
    new = Choice(f"A new “{name}”", replace(request, new=True))
    unsure = not found and not request.stats and not request.new and not request.player
    # A guard is not the Guard Captain, whose name may be a secret.
    if len(found) > 1 or (found and fold(found[0]).startswith(f"{fold(name)} ")) or unsure:
        if near := found or resembling(name, known):
            choices = [Choice(match, replace(request, name=match)) for match in near]
            raise Question(f"Which adversary is “{name}”?", [*choices, new])
        if elsewhere := matches(name, scene.context.other_adversaries, whole=True):
            raise Question(f"{elsewhere[0]} belongs to another game or Universe than this encounter's.", [new])
    if not found:
        return Sheet(name)
    if found[0] in library.adversaries:
        return profiles.adopted(library.adversaries[found[0]], library.glossaries)
    return profiles.sheet(found[0], scene.universe.adversaries[found[0]], library)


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
    first, private = group[0], group[0].side == "gm"
    if assumed := game.assumptions(first.sheet):
        scene.did(first, assumed, private=private)
    if foreign := game.profiles.inert_words(first.sheet):
        scene.did(first, f"has {listed(foreign)}, of no effect since this Universe has no such thing", private=private)
    if still := lasting.describe(scene.universe, first.harm):
        scene.did(first, f"enters with {listed(still, most=40)}")
    naming.make_way(scene)
