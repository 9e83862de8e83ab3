"""Rounds and turns: opening slots, claiming them, and what happens as a turn begins and ends."""

from collections.abc import Iterator
from itertools import repeat

from bot.rules.encounter import conditions, order, people
from bot.rules.encounter.state import Combatant, Encounter, Slot, Turn
from bot.rules.errors import Refusal
from bot.rules.events import Did, RoundBegan, TurnBegan, TurnEnded
from bot.rules.requests import Claim, EndTurn, Start
from bot.rules.scene import Scene
from bot.rules.words import listed


def bounded(encounter: Encounter) -> Iterator[None]:
    """Passes for a loop that uses up a slot or a round in each. No sound encounter needs them all."""
    yield from repeat(None, 2 * len(encounter.slots) + 8)
    raise Refusal("The order of turns is stuck, so nothing has changed. The GM can undo, or remove someone.")


def start(scene: Scene, request: Start) -> None:
    scene.require_gm("start the fight")
    encounter = scene.encounter
    if encounter.phase == "running":
        raise Refusal("The fight has already started. To see where it stands:", "/init show")
    if all(who.lurking for who in encounter.combatants):
        raise Refusal("Nobody is in the encounter yet. Players use /init join, and you add adversaries:", "/init add")
    encounter.phase = "running"
    _begin_round(scene)


def claim(scene: Scene, request: Claim) -> None:
    _require_running(scene)
    who = people.controlled(scene, request.who)
    if who.turn:
        raise Refusal(f"{who.label} is already acting.")
    people.note_stand_in(scene, who)
    encounter = scene.encounter
    if slot := order.slot_for(encounter, who, scene.game.owned_slots):
        begin(scene, who, slot)
    elif not who.down and (
        slot := order.own_slot(encounter, who) if who.lurking else next(iter(encounter.open_slots), None)
    ):
        scene.forbid(_why_not(scene, who))
        begin(scene, who, slot)
    else:
        raise Refusal(_why_not(scene, who))


def take(scene: Scene, who: Combatant) -> Turn | None:
    """Their turn, claiming an open slot first. None if it began and they dropped at once."""
    people.note_stand_in(scene, who)
    if who.turn:
        return who.turn
    if slot := order.slot_for(scene.encounter, who, scene.game.owned_slots):
        begin(scene, who, slot)
        return None if who.down else who.turn
    if who.down or not scene.game.acts_out_of_turn(scene, who):
        if scene.request.turn:
            raise Refusal(_why_not(scene, who))
        scene.forbid(_why_not(scene, who))
    return Turn(slot=0)


def end_turn(scene: Scene, request: EndTurn) -> None:
    _require_running(scene)
    encounter = scene.encounter
    if request.rest:
        scene.require_gm("skip the rest of a side's slots")
        side, round = order.open_side(encounter), encounter.round
        if not side:
            raise Refusal("Nobody is able to act.")
        for _ in bounded(encounter):
            if order.open_side(encounter) != side or encounter.round != round:
                return
            for who in order.awaited(encounter, scene.game.owned_slots)[:1]:
                pass_turn(scene, who)
            settle(scene)
    awaited = order.awaited(encounter, scene.game.owned_slots)
    if not awaited:
        raise Refusal("Nobody is able to act. The GM can heal or add someone, or end the encounter.")
    if scene.is_gm and not request.who and not encounter.acting:
        who = awaited[0]
    else:
        who = people.controlled(scene, request.who)
    if not who.turn and not order.slot_for(encounter, who, scene.game.owned_slots):
        raise Refusal(_why_not(scene, who))
    people.note_stand_in(scene, who)
    pass_turn(scene, who)


def pass_turn(scene: Scene, who: Combatant) -> None:
    """Ends their turn, giving them an empty one first if they hadn't claimed it."""
    if not who.turn and (slot := order.slot_for(scene.encounter, who, scene.game.owned_slots)):
        begin(scene, who, slot)
    end(scene, who)


def begin(scene: Scene, who: Combatant, slot: Slot) -> None:
    for other in scene.encounter.slots:
        if other.taker == who.id and other.status != "done":
            other.taker = 0
    # A lurker's turn runs beside the others and holds nobody up.
    slot.status, slot.taker = "done" if who.lurking else "taken", who.id
    who.turn, who.acted, who.delayed = Turn(slot.id), True, False
    scene.emit(TurnBegan(who=who.ref))
    scene.game.turn_began(scene, who)
    conditions.strike(scene, who, at_end=False)


def end(scene: Scene, who: Combatant) -> None:
    if not who.turn:
        return
    scene.emit(TurnEnded(who=who.ref))
    if who.side == "player" and scene.actor.id:
        scene.encounter.skips = 0
    scene.game.turn_ended(scene, who)
    conditions.strike(scene, who, at_end=True)
    conditions.count_down(scene, who)
    vacate(scene, who)


def vacate(scene: Scene, who: Combatant) -> None:
    for slot in scene.encounter.slots:
        if who.turn and slot.id == who.turn.slot:
            slot.status = "done"
    who.turn = None


def settle(scene: Scene) -> None:
    """Moves play on until somebody can act, or nobody at all is able to."""
    encounter, owned = scene.fight, scene.game.owned_slots
    if not encounter or encounter.phase != "running":
        return
    for _ in bounded(encounter):
        for who in encounter.combatants:
            if who.turn and who.down:
                end(scene, who)
        for slot in encounter.open_slots:
            if not order.eligible(encounter, slot, owned):
                slot.status = "done"
        if order.open_side(encounter):
            if not encounter.window:
                _open_window(scene)
            return
        if all(who.down or who.lurking for who in encounter.combatants):
            if encounter.window:
                scene.emit(Did("Nobody is able to act. The encounter waits for the GM."))
            encounter.window, encounter.deadline = 0, 0
            return
        if not _open_next(scene):
            _end_round(scene)
            _begin_round(scene)


def _open_window(scene: Scene) -> None:
    scene.encounter.window = scene.new_id()
    restart_clock(scene)


def restart_clock(scene: Scene) -> None:
    encounter = scene.encounter
    running = encounter.window and encounter.options.clock and not encounter.options.paused
    encounter.deadline = scene.context.now + encounter.options.clock if running else 0
    encounter.alarms = 0


def _open_next(scene: Scene) -> bool:
    encounter, owned = scene.encounter, scene.game.owned_slots
    together = encounter.options.pace != "live"
    opened: list[Slot] = []
    lurkers = {who.id: who for who in encounter.combatants if who.lurking}
    for slot in order.play_order(encounter):
        if slot.status != "waiting":
            continue
        if lurker := lurkers.get(slot.rolled_by):
            if not opened or (together and opened[0].side == "player"):
                slot.status, lurker.delayed = "done", order.yet_to_act(lurker)
            continue
        usable = bool(order.eligible(encounter, slot, owned))
        if opened and not (together and opened[0].side == "player" and (slot.side == "player" or not usable)):
            break
        slot.status = "open" if usable else "done"
        if usable:
            opened.append(slot)
    if not opened:
        return False
    _open_window(scene)
    if owned:
        for slot in opened:
            begin(scene, order.eligible(encounter, slot, owned)[0], slot)
    return True


def _end_round(scene: Scene) -> None:
    """Time passes for those who had no turn, too."""
    for who in scene.encounter.combatants:
        end(scene, who)
        if (who.down or who.lurking) and not who.acted:
            scene.game.turn_missed(scene, who)
            conditions.strike(scene, who, at_end=False)
            conditions.strike(scene, who, at_end=True)
            conditions.count_down(scene, who)
    scene.game.round_ended(scene)


def _begin_round(scene: Scene) -> None:
    encounter = scene.encounter
    encounter.round += 1
    for slot in encounter.slots:
        slot.status, slot.taker = "waiting", 0
    for who in encounter.combatants:
        who.acted = who.late = False
        who.lurking = who.concealed and not who.noticed
    scene.emit(RoundBegan(encounter.round))


def _require_running(scene: Scene) -> None:
    if scene.encounter.phase != "running":
        raise Refusal("The fight hasn't started. The GM starts it with:", "/init start")


def _why_not(scene: Scene, who: Combatant) -> str:
    encounter = scene.encounter
    if encounter.phase != "running":
        return "The fight hasn't started."
    if who.down:
        return f"{who.label} is {scene.game.down_word}."
    if who.acted:
        return f"{who.label} has already had a turn this round."
    if who.late:
        return f"{who.label} joined after their place had passed, and first acts next round."
    if who.lurking:
        return f"{who.label}'s place in the order has not come yet."
    if acting := encounter.acting:
        return f"It is {listed(other.label for other in acting)}'s turn, not {who.label}'s."
    if order.open_side(encounter) == who.side:
        return "Someone else has reserved the open slot."
    return f"The open slot is the {'GM' if who.side == 'player' else 'players'}'s.".replace("s's", "s'")
