"""What a turn card offers: only what is legal now."""

from typing import Literal

from msgspec.structs import replace

from bot.rules.encounter import actions, attacks, conditions, control, order, position, projection
from bot.rules.encounter.game import Game
from bot.rules.encounter.resolution import Resolution
from bot.rules.model.questions import Choice, Question
from bot.rules.model.requests import Act, Attack, Claim, End, EndTurn, Move, Overdue, Reserve, Spend
from bot.rules.model.state import Combatant, Encounter, Turn
from bot.rules.words import counted

MAX_CLAIM_BUTTONS = 8
MAX_SPEND_BUTTONS = 3


def turn_choices(game: Game, encounter: Encounter) -> list[Choice]:
    encounter = projection.for_table(encounter)
    window, acting = encounter.window, encounter.acting
    waiting = order.claimants(encounter, game.owned_slots)
    gm_side = order.open_side(encounter) == "gm"
    choices = [
        Choice(who.name, Claim(who=who.id, turn=window), major=index < MAX_CLAIM_BUTTONS)
        for index, who in enumerate(c for c in waiting if not c.concealed)
    ]
    if any(who.concealed for who in waiting) and not choices:
        choices.append(Choice("Claim", Claim(turn=window), major=True))
    alone = len(acting) + len(waiting) == 1
    # With one possible claimant, the first deed can claim the slot and save a tap.
    for who in acting + waiting if alone else acting:
        offered = _unseen_deeds(window) if who.concealed else deed_choices(game, encounter, who, alone)
        choices += [choice for choice in offered if choice not in choices]
    choices += _spends(game, encounter, acting + waiting)
    if gm_side and _gm_run(game, encounter) > 1:
        choices.append(Choice("All attack", Attack(who=attacks.EVERYONE, turn=window), major=True))
        choices.append(Choice("Skip the rest", EndTurn(rest=True, turn=window), major=True))
    elif gm_side and not acting and not alone:
        choices.append(Choice("Attack & end", Attack(end=True, close=True, turn=window), major=True))
    choices.append(Choice("End turn" if acting else "Skip", EndTurn(turn=window), major=True))
    if order.is_overdue(encounter):
        choices += overdue_choices(window, "GM: ")
    if beaten_side(encounter):
        choices.append(Choice("End encounter", End(turn=window), major=True))
    if encounter.options.pace == "post" and not game.owned_slots:
        coming = [slot for slot in encounter.slots if slot.side == "player" and slot.status == "waiting"]
        choices += [Choice("Reserve a later slot", Reserve(turn=window))] * any(not slot.taker for slot in coming)
        choices += [Choice("Release my slot", Reserve(release=True, turn=window))] * any(slot.taker for slot in coming)
    return choices + game.standing_choices(encounter)


def overdue_choices(window: int, prefix: str = "") -> list[Choice]:
    ways: dict[str, Literal["skip", "act", "wait"]] = {"Skip": "skip", "Act for them": "act", "Wait": "wait"}
    return [Choice(prefix + label, Overdue(do, turn=window), major=True) for label, do in ways.items()]


def _spends(game: Game, encounter: Encounter, up: list[Combatant]) -> list[Choice]:
    """A button for the Boons that this turn would use up, and one way to every other open roll."""
    ids = {who.id for who in up}
    rolls = [roll for roll in encounter.rolls if not roll.secret and roll.balance]
    lapsing = [roll for roll in rolls if roll.roller in ids and roll.boons][-MAX_SPEND_BUTTONS:]
    boon = game.universe.symbol_name("boon")
    choices = [
        Choice(
            f"Spend {counted(roll.boons, boon)} · #{roll.number}", Spend(roll=roll.number, turn=encounter.window), True
        )
        for roll in lapsing
    ]
    return choices + [Choice("Spend other symbols…", Spend(turn=encounter.window))] * (len(rolls) > len(lapsing))


def _unseen_deeds(window: int) -> list[Choice]:
    """Always the same, since what it can and can't do would tell of its conditions and its weapon."""
    return [
        Choice("Attack", Attack(turn=window), major=True),
        Choice("Move", Move(turn=window), major=True),
        Choice("Other deeds…", Act(turn=window), major=True),
    ]


def unseen_choices(game: Game, encounter: Encounter) -> list[Choice]:
    """For the GM alone: the lurkers who could act now, and what the concealed may do out of turn."""
    ready = [who for who in encounter.combatants if order.may_act_unseen(encounter, who, game.owned_slots)]
    choices = [Choice(f"Act: {who.name}", Act(who.id, fight=encounter.id), major=True) for who in ready]
    public = game.standing_choices(encounter)
    return choices + [choice for choice in game.standing_choices(encounter, gm=True) if choice not in public]


def act(resolution: Resolution, request: Act) -> None:
    """With no deed named, asks privately which one."""
    if not request.do.strip():
        who = control.controlled(resolution, request.who)
        legal = deed_choices(resolution.game, resolution.encounter, who, alone=False)
        raise Question(f"What does {who.name} do?", [Choice(c.label, replace(c.request, who=who.id)) for c in legal])
    actions.act(resolution, request)


def beaten_side(encounter: Encounter) -> str:
    """The side, if any, whose members in plain sight are all down."""
    seen = [who for who in encounter.combatants if not who.concealed]
    return next(iter({who.side for who in seen} - {who.side for who in seen if not who.down}), "")


def _gm_run(game: Game, encounter: Encounter) -> int:
    """How many GM turns follow one another from here."""
    ahead = [slot for slot in order.play_order(encounter) if slot.status != "done"]
    length = 0
    for slot in ahead:
        usable = slot.status == "taken" or order.eligible(encounter, slot, game.owned_slots)
        if usable and slot.side != "gm":
            break
        length += bool(usable)
        if length > 1:
            break
    return min(length, sum(c.side == "gm" and (order.yet_to_act(c) or bool(c.turn)) for c in encounter.combatants))


def deed_choices(game: Game, encounter: Encounter, who: Combatant, alone: bool) -> list[Choice]:
    window, light = encounter.window, encounter.options.light
    turn = who.turn or Turn(slot=0)
    choices: list[Choice] = []
    weapon = attacks.in_hand(game, who)
    can_act = light or not game.cost_obstacle(who, turn, "action")
    can_move = not light and game.may_move(who, turn) and not conditions.movement_obstacle(game.universe, who)
    armed = not game.weapon_obstacle(encounter, who, weapon)
    if can_act and armed and attacks.enemies(encounter, who, gm=False):
        choices.append(Choice("Attack", Attack(turn=window), major=True))
        if alone and (target := attacks.usual_target(encounter, who, gm=False)):
            distance = position.distance(encounter, who, target)
            in_range = light or game.reaches(weapon, distance)
            if in_range or (can_move and weapon.melee and game.may_close(encounter, who, turn, distance)):
                request = Attack(target=target.id, end=True, close=not in_range, turn=window)
                choices.append(Choice(f"{'Attack' if in_range else 'Charge'} {target.name} & end", request, major=True))
    if can_move:
        choices.append(
            Choice("Move", Move(pay="" if "pay" in game.foreign_options else "ask", turn=window), major=True)
        )
    for key, deed in game.deeds.items():
        affordable = not light and not game.cost_obstacle(who, turn, deed.cost)
        if deed.in_turn and affordable and not deed.obstacle(encounter, who):
            choices.append(
                Choice(deed.label, Act(do=key, pay="ask" if deed.cost == "maneuver" else "", turn=window), deed.major)
            )
    return choices
