"""What happens out of turn: readied actions, reactions and Attacks of Opportunity."""

from msgspec.structs import replace

from bot.rules.d20 import attack
from bot.rules.encounter import actions, attacks, conditions, control, position, projection
from bot.rules.encounter.game import Deed, Game
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.events import Triggered
from bot.rules.model.questions import Choice, Question
from bot.rules.model.requests import Act, Attack, Move, Request
from bot.rules.model.state import IDS_PER_STEP, Combatant, Encounter


def fire_readied(resolution: Resolution, who: Combatant) -> bool:
    if not who.readied:
        return False
    resolution.did(who, f"takes the readied action: {who.readied}")
    who.readied, who.triggered = "", False
    return True


def may_be_readied(game: Game, request: Request) -> bool:
    if isinstance(request, Act):
        deed = actions.named(game, request.do)
        return deed.cost == "action" and deed not in (DEEDS["ready"], game.deeds["dash"])
    return isinstance(request, Attack | Move)


def choices(encounter: Encounter, since_step: int, gm: bool) -> list[Choice]:
    seen = {who.id: who for who in projection.visible(encounter, gm) if not who.down}
    found = []
    for offer in encounter.offers:
        target = encounter.combatant(offer.target)
        if offer.reactor in seen and target and offer.id // IDS_PER_STEP >= since_step:
            label = f"{seen[offer.reactor].name}: Attack of Opportunity on {projection.name(target, gm=False)}"
            found.append(Choice(label, Act(offer.reactor, do="opportunity", detail=str(offer.id)), major=True))
    readied = [] if since_step else [who for who in seen.values() if who.readied]
    return found + [Choice(f"Trigger: {who.name}", Act(who.id, do="trigger"), major=True) for who in readied]


def ways_to_act(game: Game, who: Combatant) -> list[Choice]:
    """How a readied action whose trigger has been called can be carried out."""
    others = [
        Choice(deed.label, Act(who.id, do=key)) for key, deed in game.deeds.items() if may_be_readied(game, Act(do=key))
    ]
    waive = Choice("GM: waive it", Act(who.id, do="waive"), major=True)
    return [Choice("Attack", Attack(who.id), major=True), Choice("Dash", Move(who.id), major=True), waive, *others]


def lapse(resolution: Resolution, who: Combatant) -> None:
    """One whose trigger has been called is still owed."""
    if who.readied and (who.down or not who.triggered):
        resolution.did(who, f"lets the readied action lapse: {who.readied}")
        who.readied, who.triggered = "", False


def require_taken(resolution: Resolution, who: Combatant) -> None:
    if who.triggered and not who.down:
        _waive(resolution, who, Act(), "")


def _waive(resolution: Resolution, who: Combatant, request: Act, paid: str) -> None:
    if not who.readied:
        raise Refusal(f"{who.label} has no readied action.")
    if resolution.actor.id and not resolution.is_gm:
        resolution.forbid(f"{who.label} readied an action, which must happen once its trigger is called.")
    resolution.ruled("waives the readied action of", who, who.readied)
    who.readied, who.triggered = "", False


def turn_ended(encounter: Encounter, who: Combatant) -> None:
    encounter.offers = [
        replace(offer, fresh=False) if offer.reactor == who.id else offer
        for offer in encounter.offers
        if offer.reactor != who.id or offer.fresh
    ]
    still_open = {offer.round for offer in encounter.offers if offer.reactor == who.id}
    who.reactions = [round for round in who.reactions if round == encounter.round or round in still_open]


def _use_reaction(resolution: Resolution, who: Combatant, round: int) -> None:
    encounter = resolution.encounter
    if who.down:
        resolution.forbid(f"{who.label} is down.")
    if round in who.reactions:
        resolution.forbid(f"{who.label} has already used their reaction this round.")
    who.reactions.append(round)
    encounter.offers = [offer for offer in encounter.offers if (offer.reactor, offer.round) != (who.id, round)]


def _ready(resolution: Resolution, who: Combatant, request: Act, paid: str) -> None:
    require_taken(resolution, who)
    who.readied = actions.own_words(resolution, request.detail, "What will you do, and when?")
    resolution.did(who, f"readies an action: {who.readied}")


def _trigger(resolution: Resolution, who: Combatant, request: Act, paid: str) -> None:
    """A readied action can't be declined, so the only question is how it is carried out."""
    if not who.readied:
        raise Refusal(f"{who.label} has no readied action.")
    if request.target:
        shot = Attack(who.id, target=request.target, modifiers=request.modifiers, result=request.result)
        attacks.attack(resolution, shot)
        return
    if who.triggered:
        raise Question(f"{who.name} readied: {who.readied}", ways_to_act(resolution.game, who))
    who.triggered = True
    resolution.emit(Triggered(who.readied, [who.delegate or who.owner] * bool(who.owner), who=who.ref))


def _react(resolution: Resolution, who: Combatant, request: Act, paid: str) -> None:
    words = actions.own_words(resolution, request.detail, "What is the reaction?")
    _use_reaction(resolution, who, resolution.encounter.round)
    resolution.did(who, f"reacts: {words}")


def _opportunity(resolution: Resolution, who: Combatant, request: Act, paid: str) -> None:
    encounter = resolution.encounter
    named = control.find(resolution, request.target, "target") if request.target else None
    offers = [
        offer
        for offer in encounter.offers
        if offer.reactor == who.id and request.detail in ("", str(offer.id)) and (not named or offer.target == named.id)
    ]
    target = named or (encounter.combatant(offers[0].target) if offers else None)
    if not target:
        raise Refusal(f"{who.label} has no such Attack of Opportunity open.")
    if len({offer.target for offer in offers}) > 1:
        labels = [projection.name(c, resolution.is_gm) for o in offers if (c := encounter.combatant(o.target))]
        raise resolution.question("On whom?", "detail", zip(labels, (str(offer.id) for offer in offers), strict=True))
    if not offers:
        resolution.forbid(f"{target.label} has not left {who.label}'s reach while they had a reaction.")
    _use_reaction(resolution, who, offers[0].round if offers else encounter.round)
    weapon = who.weapon if who.weapon and who.weapon.melee else resolution.game.parser.unarmed
    target.attacked = True
    attack.strike(
        resolution, who, target, weapon, position.ENGAGED, request.modifiers, request.result, [attack.OPPORTUNITY]
    )
    conditions.after_attack(resolution, who)


DEEDS = {
    "ready": Deed("Ready an action…", "action", _ready),
    "trigger": Deed(
        "Trigger a readied action", "free", _trigger, in_turn=False, able=lambda encounter, who: bool(who.readied)
    ),
    "waive": Deed(
        "Waive a readied action", "free", _waive, in_turn=False, able=lambda encounter, who: bool(who.readied)
    ),
    "reaction": Deed("Reaction…", "free", _react, in_turn=False),
    "opportunity": Deed(
        attack.OPPORTUNITY, "free", _opportunity, in_turn=False,
        able=lambda encounter, who: any(offer.reactor == who.id for offer in encounter.offers),
    ),
}  # fmt: skip
