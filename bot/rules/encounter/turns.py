"""Rounds and turns: opening slots, claiming them, and what happens as a turn begins and ends."""

from collections.abc import Iterator
from itertools import repeat

from bot.rules.encounter import conditions, control, effects, order
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.events import RoundBegan, TurnBegan, TurnEnded
from bot.rules.model.outcomes import Notice
from bot.rules.model.questions import Blocked
from bot.rules.model.reasons import Obstacle
from bot.rules.model.requests import Claim, EndTurn, Start
from bot.rules.model.state import Combatant, Encounter, Slot, Turn


def bounded(encounter: Encounter) -> Iterator[None]:
    """Caps a loop that uses up a slot or a round in each pass, so that a damaged order can't hang the bot."""
    yield from repeat(None, 2 * len(encounter.slots) + 8)
    raise Refusal("The order of turns is stuck, so nothing has changed. The GM can undo, or remove someone.")


def start(resolution: Resolution, request: Start) -> None:
    resolution.require_gm("start the fight")
    encounter = resolution.encounter
    if encounter.phase == "running":
        raise Refusal("The fight has already started. To see where it stands:", "/init show")
    if all(who.lurking for who in encounter.combatants):
        raise Refusal("Nobody is in the encounter yet. Players use /init join, and you add adversaries:", "/init add")
    encounter.phase = "running"
    _begin_round(resolution)


def claim(resolution: Resolution, request: Claim) -> None:
    encounter = _running(resolution)
    who = control.controlled(resolution, request.who)
    if who.turn:
        raise Refusal(f"{who.label} is already acting.")
    control.note_stand_in(resolution, who)
    if not (slot := order.slot_for(encounter, who)):
        slot = order.own_slot(encounter, who) if who.lurking else next(iter(encounter.open_slots), None)
        if who.down or not slot:
            raise Blocked(_why_not(encounter, who))
        resolution.forbid(_why_not(encounter, who))
    begin(resolution, who, slot)


def take(resolution: Resolution, who: Combatant) -> Turn | None:
    """Their turn, claiming an open slot first. None if it began and they dropped at once."""
    control.note_stand_in(resolution, who)
    if who.turn:
        return who.turn
    if slot := order.slot_for(resolution.encounter, who):
        begin(resolution, who, slot)
        return None if who.down else who.turn
    if who.down or not resolution.game.reactions.use_action(resolution, who):
        if resolution.request.turn:
            raise Blocked(_why_not(resolution.encounter, who))
        resolution.forbid(_why_not(resolution.encounter, who))
    return resolution.game.state.turn(slot=0)


def end_turn(resolution: Resolution, request: EndTurn) -> None:
    encounter = _running(resolution)
    if request.rest:
        resolution.require_gm("skip the rest of a side's slots")
        side, round = order.open_side(encounter), encounter.round
        if not side:
            raise Refusal("Nobody is able to act.")
        for _ in bounded(encounter):
            if order.open_side(encounter) != side or encounter.round != round:
                return
            for who in order.awaited(encounter)[:1]:
                pass_turn(resolution, who)
            settle(resolution)
    awaited = order.awaited(encounter)
    if not awaited:
        raise Refusal("Nobody is able to act. The GM can heal or add someone, or end the encounter.")
    if resolution.is_gm and not request.who and not encounter.acting:
        who = awaited[0]
    else:
        who = control.controlled(resolution, request.who)
    if not who.turn and not order.slot_for(encounter, who):
        raise Blocked(_why_not(encounter, who))
    control.note_stand_in(resolution, who)
    pass_turn(resolution, who)


def pass_turn(resolution: Resolution, who: Combatant) -> None:
    """Ends their turn, giving them an empty one first if they hadn't claimed it."""
    if not who.turn and (slot := order.slot_for(resolution.encounter, who)):
        begin(resolution, who, slot)
    end(resolution, who)


def begin(resolution: Resolution, who: Combatant, slot: Slot) -> None:
    for other in resolution.encounter.slots:
        if other.taker == who.id and other.status != "done":
            other.taker = 0
    # A lurker's turn runs beside the others and holds nobody up.
    slot.status, slot.taker = "done" if who.lurking else "taken", who.id
    who.turn, who.acted, who.delayed = resolution.game.state.turn(slot.id), True, False
    resolution.emit(TurnBegan(who=who.ref))
    resolution.game.turns.began(resolution, who)
    conditions.deal_harm(resolution, who, at_end=False)


def end(resolution: Resolution, who: Combatant) -> None:
    if not who.turn:
        return
    resolution.emit(TurnEnded(who=who.ref))
    if who.side == "player" and resolution.actor.id:
        resolution.encounter.skips = 0
    resolution.game.turns.ended(resolution, who)
    _pass_time(resolution, who)
    vacate(resolution, who)


def _pass_time(resolution: Resolution, who: Combatant) -> None:
    conditions.deal_harm(resolution, who, at_end=True)
    conditions.count_down(resolution, who)
    effects.count_down(who)


def vacate(resolution: Resolution, who: Combatant) -> None:
    for slot in resolution.encounter.slots:
        if who.turn and slot.id == who.turn.slot:
            slot.status = "done"
    who.turn = None


def settle(resolution: Resolution) -> None:
    """Moves play on until somebody can act, or nobody at all is able to."""
    encounter = resolution.fight
    if not encounter or encounter.phase != "running":
        return
    for _ in bounded(encounter):
        for who in encounter.combatants:
            if who.turn and who.down:
                end(resolution, who)
        for slot in encounter.open_slots:
            if not order.eligible(encounter, slot):
                slot.status = "done"
        if order.open_side(encounter):
            if not encounter.window:
                _open_window(resolution)
            return
        if all(who.down or who.lurking for who in encounter.combatants):
            if encounter.window:
                resolution.emit(Notice("nobody_able"))
            encounter.window, encounter.deadline = 0, 0
            return
        if not _open_next(resolution):
            _end_round(resolution)
            _begin_round(resolution)


def _open_window(resolution: Resolution) -> None:
    resolution.encounter.window = resolution.new_id()
    restart_clock(resolution)


def restart_clock(resolution: Resolution) -> None:
    encounter = resolution.encounter
    running = encounter.window and encounter.options.clock and not encounter.options.paused
    encounter.deadline = resolution.context.now + encounter.options.clock if running else 0
    encounter.alarms = 0


def _open_next(resolution: Resolution) -> bool:
    encounter = resolution.encounter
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
        usable = bool(order.eligible(encounter, slot))
        if opened and not (together and opened[0].side == "player" and (slot.side == "player" or not usable)):
            break
        slot.status = "open" if usable else "done"
        if usable:
            opened.append(slot)
    if not opened:
        return False
    _open_window(resolution)
    if encounter.owned_slots:
        for slot in opened:
            begin(resolution, order.eligible(encounter, slot)[0], slot)
    return True


def _end_round(resolution: Resolution) -> None:
    """Time passes for those who had no turn, too."""
    for who in resolution.encounter.combatants:
        end(resolution, who)
        if (who.down or who.lurking) and not who.acted:
            resolution.game.turns.missed(resolution, who)
            conditions.deal_harm(resolution, who, at_end=False)
            _pass_time(resolution, who)
    resolution.game.turns.round_ended(resolution)


def _begin_round(resolution: Resolution) -> None:
    encounter = resolution.encounter
    encounter.round += 1
    for slot in encounter.slots:
        slot.status, slot.taker = "waiting", 0
    for who in encounter.combatants:
        who.acted = who.late = False
        who.lurking = who.concealed and not who.noticed
    resolution.emit(RoundBegan(encounter.round))


def _running(resolution: Resolution) -> Encounter:
    if resolution.encounter.phase != "running":
        raise Refusal("The fight hasn't started. The GM starts it with:", "/init start")
    return resolution.encounter


def _why_not(encounter: Encounter, who: Combatant) -> Obstacle:
    if encounter.phase != "running":
        return Obstacle("not_started")
    if who.down or who.acted:
        return Obstacle("down" if who.down else "acted", who.mention)
    if who.late or who.lurking:
        return Obstacle("late" if who.late else "too_early", who.mention)
    if acting := encounter.acting:
        return Obstacle("others_turn", who.mention, others=tuple(other.mention for other in acting))
    if order.open_side(encounter) == who.side:
        return Obstacle("slot_reserved")
    return Obstacle("gm_slot" if who.side == "player" else "player_slot")
