"""What happens out of turn: readied actions, reactions and Attacks of Opportunity."""

from bot.rules.d20 import attack
from bot.rules.d20.facts import D20Acted, D20Label, D20Obstacle, D20Source
from bot.rules.d20.state import own
from bot.rules.encounter import actions, attacks, conditions, control, position, projection
from bot.rules.encounter.game import Action, Game
from bot.rules.encounter.parts import Reactions, Strike
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.facts import Fact
from bot.rules.model.events import Triggered
from bot.rules.model.questions import Choice, Question
from bot.rules.model.reasons import Label, Obstacle
from bot.rules.model.requests import Act, Attack, Move, Request
from bot.rules.model.state import IDS_PER_STEP, Combatant, Encounter


class D20Reactions(Reactions):
    def choices(self, encounter: Encounter, since_step: int = 0, gm: bool = False) -> list[Choice]:
        seen = {who.id: own(who) for who in projection.visible(encounter, gm) if not who.down}
        found = []
        for offer in own(encounter).offers:
            target = encounter.combatant(offer.target)
            if offer.reactor in seen and target and offer.id // IDS_PER_STEP >= since_step:
                label = D20Label("opportunity", seen[offer.reactor].name, target.mention)
                found.append(Choice(label, Act(offer.reactor, do="opportunity", detail=str(offer.id)), major=True))
        readied = [] if since_step else [who for who in seen.values() if who.readied]
        return found + [Choice(D20Label("trigger", who.name), Act(who.id, do="trigger"), major=True) for who in readied]

    def waiting(self, encounter: Encounter) -> list[Combatant]:
        offered = {offer.reactor for offer in own(encounter).offers}
        return [who for who in own(encounter).combatants if not who.down and (who.triggered or who.id in offered)]

    def owed(self, who: Combatant) -> list[Choice]:
        if not own(who).triggered:
            return []
        game = self.game
        others = {key: action for key, action in game.actions.items() if _may_be_readied(game, Act(do=key))}
        return [
            Choice(Label("attack"), Attack(who.id), major=True),
            Choice(game.actions["dash"].label, Move(who.id), major=True),
            Choice(D20Label("waive"), Act(who.id, do="waive"), major=True),
            *(Choice(action.label, Act(who.id, do=key)) for key, action in others.items()),
        ]

    def use_action(self, resolution: Resolution, who: Combatant) -> bool:
        request, who = resolution.request, own(who)
        triggered = isinstance(request, Act) and actions.named(self.game, request.do) is ACTIONS["trigger"]
        if not who.readied or not (triggered or _may_be_readied(self.game, request)):
            return False
        resolution.did(who, D20Acted("took_readied", who.readied))
        who.readied, who.triggered = "", False
        return True


def _may_be_readied(game: Game, request: Request) -> bool:
    if isinstance(request, Act):
        action = actions.named(game, request.do)
        return action.cost == "action" and action not in (ACTIONS["ready"], game.actions["dash"])
    return isinstance(request, Attack | Move)


def lapse(resolution: Resolution, who: Combatant) -> None:
    """One whose trigger has been called is still owed."""
    who = own(who)
    if who.readied and (who.down or not who.triggered):
        resolution.did(who, D20Acted("lapsed", who.readied))
        who.readied, who.triggered = "", False


def require_taken(resolution: Resolution, who: Combatant) -> None:
    if own(who).triggered and not who.down:
        _waive(resolution, who, Act(), None)


def _waive(resolution: Resolution, who: Combatant, request: Act, paid: Fact | None) -> None:
    who = own(who)
    if not who.readied:
        raise Refusal(f"{who.label} has no readied action.")
    if resolution.actor.id and not resolution.is_gm:
        resolution.forbid(D20Obstacle("readied_owed", who.mention))
    resolution.decided("waives_action", who, who.readied)
    who.readied, who.triggered = "", False


def turn_ended(encounter: Encounter, who: Combatant) -> None:
    encounter, who = own(encounter), own(who)
    encounter.offers = [offer for offer in encounter.offers if offer.reactor != who.id or offer.fresh]
    theirs = [offer for offer in encounter.offers if offer.reactor == who.id]
    for offer in theirs:
        offer.fresh = False
    still_open = {offer.round for offer in theirs}
    who.reactions = [round for round in who.reactions if round == encounter.round or round in still_open]


def _use_reaction(resolution: Resolution, who: Combatant, round: int) -> None:
    encounter, who = own(resolution.encounter), own(who)
    if who.down:
        resolution.forbid(Obstacle("down", who.mention))
    if round in who.reactions:
        resolution.forbid(D20Obstacle("reaction_used", who.mention))
    who.reactions.append(round)
    encounter.offers = [offer for offer in encounter.offers if (offer.reactor, offer.round) != (who.id, round)]


def _ready(resolution: Resolution, who: Combatant, request: Act, paid: Fact | None) -> None:
    require_taken(resolution, who)
    own(who).readied = actions.own_words(resolution, request.detail, "What will you do, and when?")
    resolution.did(who, D20Acted("readied", own(who).readied))


def _trigger(resolution: Resolution, who: Combatant, request: Act, paid: Fact | None) -> None:
    """A readied action can't be declined, so the only question is how it is carried out."""
    who = own(who)
    if not who.readied:
        raise Refusal(f"{who.label} has no readied action.")
    if request.target:
        shot = Attack(who.id, target=request.target, modifiers=request.modifiers, result=request.result)
        attacks.attack(resolution, shot)
        return
    if who.triggered:
        raise Question(f"{who.name} readied: {who.readied}", resolution.game.reactions.owed(who))
    who.triggered = True
    resolution.emit(Triggered(who.readied, [who.delegate or who.owner] * bool(who.owner), who=who.ref))


def _react(resolution: Resolution, who: Combatant, request: Act, paid: Fact | None) -> None:
    words = actions.own_words(resolution, request.detail, "What is the reaction?")
    _use_reaction(resolution, who, resolution.encounter.round)
    resolution.did(who, D20Acted("reaction", words))


def _opportunity(resolution: Resolution, who: Combatant, request: Act, paid: Fact | None) -> None:
    encounter = own(resolution.encounter)
    named = control.find(resolution, request.target, "target") if request.target else None
    offers = [o for o in encounter.offers if o.reactor == who.id and request.detail in ("", str(o.id))]
    offers = [offer for offer in offers if not named or offer.target == named.id]
    target = named or (encounter.combatant(offers[0].target) if offers else None)
    if not target:
        raise Refusal(f"{who.label} has no such Attack of Opportunity open.")
    if len({offer.target for offer in offers}) > 1:
        labels = [c.name if resolution.is_gm else c.label for o in offers if (c := encounter.combatant(o.target))]
        raise resolution.question("On whom?", "detail", zip(labels, (str(offer.id) for offer in offers), strict=True))
    if not offers:
        resolution.forbid(D20Obstacle("no_opportunity", who.mention, target.mention))
    _use_reaction(resolution, who, offers[0].round if offers else encounter.round)
    weapon = who.weapon if who.weapon and who.weapon.melee else resolution.game.parser.unarmed
    target.attacked = True
    strike = Strike(who, resolution.game.turn_of(who), target, weapon)
    attack.roll(resolution, strike, position.ENGAGED, request, [D20Source("opportunity")])
    conditions.after_attack(resolution, who)


ACTIONS = {
    "ready": Action("Ready an action…", "action", _ready),
    "trigger": Action(
        "Trigger a readied action", "free", _trigger, in_turn=False, able=lambda encounter, who: bool(own(who).readied)
    ),
    "waive": Action(
        "Waive a readied action", "free", _waive, in_turn=False, able=lambda encounter, who: bool(own(who).readied)
    ),
    "reaction": Action("Reaction…", "free", _react, in_turn=False),
    "opportunity": Action(
        "Attack of Opportunity", "free", _opportunity, in_turn=False,
        able=lambda encounter, who: any(offer.reactor == who.id for offer in own(encounter).offers),
    ),
}  # fmt: skip
