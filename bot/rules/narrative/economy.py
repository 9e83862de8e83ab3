"""One Action and up to two Maneuvers, and the Maneuvers that need no data."""

from typing import Literal

from bot.rules.content.universe import Cost
from bot.rules.encounter.game import Action
from bot.rules.encounter.parts import Turns
from bot.rules.encounter.resolution import Resolution
from bot.rules.facts import Fact
from bot.rules.model.effects import Effect, Filter
from bot.rules.model.questions import Choice
from bot.rules.model.requests import Act, Pay, Spend
from bot.rules.model.state import Combatant, Encounter, Turn
from bot.rules.narrative import lapsing
from bot.rules.narrative.facts import Aim, Balance, Hindrance, Maneuvered, Source
from bot.rules.narrative.harm import strain_obstacle
from bot.rules.narrative.state import own
from bot.rules.words import pick

MAX_MANEUVERS = 2
MAX_SPEND_BUTTONS = 3
COVER = {"Light": 1, "Heavy": 2}


class NarrativeTurns(Turns):
    costs = ("free", "action", "maneuver")
    began = staticmethod(lapsing.turn_began)
    ended = staticmethod(lapsing.turn_ended)
    round_ended = staticmethod(lapsing.round_ended)
    encounter_ended = staticmethod(lapsing.encounter_ended)

    def obstacle(self, who: Combatant, turn: Turn, cost: Cost) -> Fact | None:
        if cost != "maneuver":
            return super().obstacle(who, turn, cost)
        if own(turn).maneuvers >= MAX_MANEUVERS:
            return Hindrance("third_maneuver", who.mention)
        needs_strain = own(turn).maneuvers and super().obstacle(who, turn, "action")
        return strain_obstacle(self.game, who, self.universe.maneuver_strain) if needs_strain else None

    def pay(self, resolution: Resolution, who: Combatant, turn: Turn, cost: Cost, how: Pay = "") -> Fact | None:
        if resolution.encounter.options.light:
            return None
        if cost != "maneuver":
            return super().pay(resolution, who, turn, cost)
        turn, price = own(turn), self.universe.maneuver_strain
        turn.maneuvers += 1
        if turn.maneuvers > MAX_MANEUVERS:
            resolution.forbid(Hindrance("third_maneuver", who.mention))
        if turn.maneuvers != MAX_MANEUVERS:
            return None
        if how == "ask" and price and not self.obstacle(who, turn, "action"):
            ways = [] if strain_obstacle(self.game, who, price) else [(f"Suffer {price} Strain", "strain")]
            ways.append(("Give up the Action", "action"))
            raise resolution.question("How do you pay for a second Maneuver?", "pay", ways)
        if how == "action":
            super().pay(resolution, who, turn, "action")
            return Source("for_action")
        if price:
            self.game.harm.strain(resolution, who, price, Source("second_maneuver"), willing=True)
        return None

    def choices(self, encounter: Encounter, up: list[Combatant]) -> list[Choice]:
        """A button for the Boons that this turn would use up, and one way to every other open roll."""
        ids, window = {who.id for who in up}, encounter.window
        rolls = [roll for roll in own(encounter).rolls if not roll.secret and roll.balance]
        soon = [roll for roll in rolls if roll.roller in ids and roll.boons][-MAX_SPEND_BUTTONS:]
        labels = [Balance("lapsing", roll.number, (("boons", roll.boons),)) for roll in soon]
        found = [Choice(label, Spend(roll=label.number, turn=window), major=True) for label in labels]
        return found + [Choice(Balance("others"), Spend(turn=window))] * (len(rolls) > len(soon))


def aims(turn: Turn) -> int:
    return sum(effect.source.times for effect in turn.effects if isinstance(effect.source, Aim))


def _aim(resolution: Resolution, who: Combatant, request: Act, paid: Fact | None) -> None:
    if turn := who.turn:
        times = aims(turn) + 1
        aimed = Effect(Aim(times), f"+{times} boon", only=Filter(needs=("attack",)), once=True)
        turn.effects = [*(effect for effect in turn.effects if not isinstance(effect.source, Aim)), aimed]
    resolution.did(who, Maneuvered("aim", paid=paid))


def _aim_obstacle(encounter: Encounter, who: Combatant) -> Hindrance | None:
    return Hindrance("aim_too_late") if who.turn and who.turn.action else None


def _take_cover(resolution: Resolution, who: Combatant, request: Act, paid: Fact | None) -> None:
    if not request.detail and request.turn:
        raise resolution.question("What kind of cover?", "detail", [(f"{kind} cover", kind) for kind in COVER])
    own(who).cover = COVER[pick(request.detail.lower().removesuffix("cover") or "Light", COVER, "cover")]
    resolution.did(who, Maneuvered(cover_kind(own(who).cover), paid=paid))


def cover_kind(cover: int) -> Literal["light_cover", "heavy_cover"]:
    return "heavy_cover" if cover >= COVER["Heavy"] else "light_cover"


ACTIONS = {
    "aim": Action("Aim", "maneuver", _aim, _aim_obstacle, major=True),
    "cover": Action("Take cover", "maneuver", _take_cover),
}
