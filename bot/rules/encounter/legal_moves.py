"""What a turn card offers: only what is legal now."""

from itertools import islice
from typing import Literal

from msgspec.structs import replace

from bot.rules.encounter import actions, attacks, conditions, control, order, position, projection
from bot.rules.encounter.game import Game
from bot.rules.encounter.resolution import Resolution
from bot.rules.model.questions import Choice, Question
from bot.rules.model.reasons import Label, OverdueLabel
from bot.rules.model.requests import Act, Attack, Claim, End, EndTurn, Move, Overdue, Reserve
from bot.rules.model.state import Combatant, Encounter

MAX_CLAIM_BUTTONS = 8


def turn_choices(game: Game, encounter: Encounter) -> list[Choice]:
    encounter = projection.for_table(encounter)
    window, acting = encounter.window, encounter.acting
    waiting = order.claimants(encounter)
    gm_side = order.open_side(encounter) == "gm"
    choices = [
        Choice(who.name, Claim(who=who.id, turn=window), major=index < MAX_CLAIM_BUTTONS)
        for index, who in enumerate(c for c in waiting if not c.concealed)
    ]
    if any(who.concealed for who in waiting) and not choices:
        choices.append(Choice(Label("claim"), Claim(turn=window), major=True))
    alone = len(acting) + len(waiting) == 1
    # With one possible claimant, the first action can claim the slot and save a tap.
    for who in acting + waiting if alone else acting:
        offered = _unseen_actions(window) if who.concealed else action_choices(game, encounter, who, alone)
        choices += [choice for choice in offered if choice not in choices]
    choices += game.turns.choices(encounter, acting + waiting)
    if gm_side and _several_gm_turns(encounter):
        choices.append(Choice(Label("all_attack"), Attack(who=attacks.EVERYONE, turn=window), major=True))
        choices.append(Choice(Label("skip_rest"), EndTurn(rest=True, turn=window), major=True))
    elif gm_side and not acting and not alone:
        choices.append(Choice(Label("attack_and_end"), Attack(end=True, close=True, turn=window), major=True))
    choices.append(Choice(Label("end_turn" if acting else "skip"), EndTurn(turn=window), major=True))
    if order.is_overdue(encounter):
        choices += overdue_choices(window, shared=True)
    if beaten_side(encounter):
        choices.append(Choice(Label("end_encounter"), End(turn=window), major=True))
    if encounter.options.pace == "post" and not encounter.owned_slots:
        coming = [slot for slot in encounter.slots if slot.side == "player" and slot.status == "waiting"]
        choices += [Choice(Label("reserve"), Reserve(turn=window))] * any(not slot.taker for slot in coming)
        choices += [Choice(Label("release"), Reserve(release=True, turn=window))] * any(slot.taker for slot in coming)
    return choices + game.reactions.choices(encounter)


def overdue_choices(window: int, shared: bool = False) -> list[Choice]:
    ways: list[Literal["skip", "act", "wait"]] = ["skip", "act", "wait"]
    return [Choice(OverdueLabel(do, shared), Overdue(do, turn=window), major=True) for do in ways]


def _unseen_actions(window: int) -> list[Choice]:
    """Always the same, since what it can and can't do would tell of its conditions and its weapon."""
    return [
        Choice(Label("attack"), Attack(turn=window), major=True),
        Choice(Label("move"), Move(turn=window), major=True),
        Choice(Label("other_actions"), Act(turn=window), major=True),
    ]


def unseen_choices(game: Game, encounter: Encounter) -> list[Choice]:
    """For the GM alone: the lurkers who could act now, and what the concealed may do out of turn."""
    ready = [who for who in encounter.combatants if order.may_act_unseen(encounter, who)]
    choices = [Choice(Label("act_unseen", who.name), Act(who.id, fight=encounter.id), major=True) for who in ready]
    public = game.reactions.choices(encounter)
    return choices + [choice for choice in game.reactions.choices(encounter, gm=True) if choice not in public]


def act(resolution: Resolution, request: Act) -> None:
    """With no action named, asks privately which one."""
    if not request.do.strip():
        who = control.controlled(resolution, request.who)
        legal = action_choices(resolution.game, resolution.encounter, who, alone=False)
        legal = legal or [Choice(Label("end_turn"), EndTurn(turn=resolution.encounter.window))]
        raise Question(f"What does {who.name} do?", [Choice(c.label, replace(c.request, who=who.id)) for c in legal])
    actions.act(resolution, request)


def beaten_side(encounter: Encounter) -> str:
    """The side, if any, whose members in plain sight are all down."""
    seen = [who for who in encounter.combatants if not who.concealed]
    return next(iter({who.side for who in seen} - {who.side for who in seen if not who.down}), "")


def _several_gm_turns(encounter: Encounter) -> bool:
    """Whether the next two turns, counting any that is under way, are both the GM's."""
    ahead = [slot for slot in order.play_order(encounter) if slot.status != "done"]
    sides = (slot.side for slot in ahead if slot.status == "taken" or order.eligible(encounter, slot))
    able = [c for c in encounter.combatants if c.side == "gm" and (order.yet_to_act(c) or c.turn)]
    return list(islice(sides, 2)) == ["gm", "gm"] and len(able) > 1


def action_choices(game: Game, encounter: Encounter, who: Combatant, alone: bool) -> list[Choice]:
    window, light = encounter.window, encounter.options.light
    turn = game.turn_of(who)
    choices: list[Choice] = []
    weapon = who.weapon or game.parser.unarmed
    can_act = light or not game.turns.obstacle(who, turn, "action")
    can_move = not light and game.distance.may_move(who, turn) and not conditions.movement_obstacle(game.universe, who)
    armed = not game.attacks.obstacle(encounter, who, weapon)
    if can_act and armed and attacks.enemies(encounter, who, gm=False):
        choices.append(Choice(Label("attack"), Attack(turn=window), major=True))
        if alone and (target := attacks.usual_target(encounter, who, gm=False)):
            distance = position.distance(encounter, who, target)
            in_range = light or game.distance.reaches(weapon, distance)
            if in_range or (can_move and weapon.melee and game.distance.may_close(encounter, who, turn, distance)):
                label = Label("attack_target" if in_range else "charge_target", target.name)
                request = Attack(target=target.id, end=True, close=not in_range, turn=window)
                choices.append(Choice(label, request, major=True))
    if can_move:
        choices.append(Choice(Label("move"), Move(pay="ask" if "pay" in game.options else "", turn=window), major=True))
    for key, action in game.actions.items():
        affordable = not light and not game.turns.obstacle(who, turn, action.cost)
        if action.in_turn and affordable and not action.obstacle(encounter, who):
            doing = Act(do=key, pay="ask" if action.cost == "maneuver" else "", turn=window)
            choices.append(Choice(action.label, doing, action.major))
    return choices
