"""A d20 turn: an Action and a Bonus Action, and the reactions that begin and end with it."""

from bot.rules.content.universe import Cost
from bot.rules.d20 import reactions
from bot.rules.d20.facts import D20Obstacle
from bot.rules.d20.state import own
from bot.rules.encounter.parts import Turns
from bot.rules.encounter.resolution import Resolution
from bot.rules.facts import Fact
from bot.rules.model.requests import Pay
from bot.rules.model.state import Combatant, Turn


class D20Turns(Turns):
    costs = ("free", "action", "bonus")

    def obstacle(self, who: Combatant, turn: Turn, cost: Cost) -> Fact | None:
        if cost == "bonus" and own(turn).bonus:
            return D20Obstacle("bonus_used", who.mention)
        return super().obstacle(who, turn, cost)

    def pay(self, resolution: Resolution, who: Combatant, turn: Turn, cost: Cost, how: Pay = "") -> Fact | None:
        # When turns open together, a trigger can come before its owner's own turn has ended.
        if cost == "action" and (turn.action or own(who).triggered) and self.game.reactions.use_action(resolution, who):
            return None
        super().pay(resolution, who, turn, cost)
        own(turn).bonus |= cost == "bonus"
        return None

    def began(self, resolution: Resolution, who: Combatant) -> None:
        reactions.lapse(resolution, who)

    def ended(self, resolution: Resolution, who: Combatant) -> None:
        reactions.require_taken(resolution, who)
        reactions.turn_ended(resolution.encounter, who)

    def missed(self, resolution: Resolution, who: Combatant) -> None:
        if who.down:
            reactions.lapse(resolution, who)
            reactions.turn_ended(resolution.encounter, who)
