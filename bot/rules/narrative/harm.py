"""Wounds and Strain, as the shared rules of symbol-dice games need them."""

from abc import abstractmethod

from bot.rules.encounter.game import Game
from bot.rules.encounter.parts import HarmRules
from bot.rules.encounter.resolution import Resolution
from bot.rules.model.events import Reason, Term
from bot.rules.model.sheet import Sheet, Weapon
from bot.rules.model.state import Combatant
from bot.rules.narrative.facts import Hindrance
from bot.rules.narrative.state import Hit


class NarrativeHarm(HarmRules):
    track = "wounds"

    @abstractmethod
    def damage(self, sheet: Sheet, weapon: Weapon, successes: int) -> list[Term]:
        """What a hit deals before it is resisted."""

    @abstractmethod
    def strike(
        self, resolution: Resolution, victim: Combatant, weapon: Weapon, damage: list[Term], cause: Reason = ""
    ) -> Hit:
        """Lands a hit."""

    def exported(self, who: Combatant) -> dict[str, object]:
        return {"wounds": who.harm.wounds, "strain": who.harm.strain, "critical_injuries": who.harm.injuries}


def strain_obstacle(game: Game, who: Combatant, amount: int) -> Hindrance | None:
    """Why they can't pay this much Strain of their own free will."""
    gauge = game.harm.gauges(who.sheet, who.harm)[-1]
    too_much = amount and gauge.limit is not None and gauge.value + amount >= gauge.limit
    return Hindrance("strain_would_drop", who.mention, amount=amount) if too_much else None
