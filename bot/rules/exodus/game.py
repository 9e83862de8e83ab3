"""Exodus NDS: what it adds to the rules that symbol-dice games share."""

from collections.abc import Sequence

from bot.rules.content.universe import Universe
from bot.rules.encounter.game import Game
from bot.rules.encounter.parts import Attempt
from bot.rules.encounter.resolution import Resolution
from bot.rules.exodus import health, purchases
from bot.rules.exodus.odds import ExodusAttacks
from bot.rules.exodus.sheet_parser import ExodusSheetParser
from bot.rules.model.reasons import Cause
from bot.rules.model.requests import AddInjury, Entering
from bot.rules.model.state import Combatant, Encounter
from bot.rules.narrative import open_rolls, pools
from bot.rules.narrative.checks import NarrativeChecks
from bot.rules.narrative.facts import Hindrance
from bot.rules.narrative.game import NarrativeGame
from bot.rules.narrative.sale import Purchase
from bot.rules.narrative.state import OpenRoll, own


class Exodus(NarrativeGame):
    title = "Exodus NDS"
    handlers = {**NarrativeGame.handlers, AddInjury: health.add_injury}
    spend_names = purchases.NAMES

    def __init__(self, universe: Universe, others: Sequence[Game] = ()) -> None:
        super().__init__(universe, others)
        self.parser = ExodusSheetParser(universe)
        self.checks = ExodusChecks(self)
        self.harm = health.ExodusHarm(self)
        self.attacks = ExodusAttacks(self, self.distance, self.harm)

    def purchases(self, encounter: Encounter, roll: OpenRoll) -> list[Purchase]:
        return purchases.purchases(self, encounter, roll)


class ExodusChecks(NarrativeChecks):
    def initiative(self, resolution: Resolution, group: list[Combatant], request: Entering) -> list[int]:
        pairing = self.universe.initiative["surprised" if _surprised(resolution, group[0], request) else "prepared"]
        ranks = []
        for who in group:
            attempt = Attempt(
                sheet=who.sheet, who=who, skill=pairing.skill, characteristic=pairing.characteristic,
                modifiers=[(Cause("typed"), request.modifiers)], free=True,
            )  # fmt: skip
            parts, name = self.parts(resolution, attempt)
            result = pools.roll(resolution, parts, request.result)
            open_rolls.keep(resolution, who, resolution.rolled(result, "initiative", who, label=name), free=True)
            ranks.append(max(0, result.net.successes))
        return ranks


def _surprised(resolution: Resolution, who: Combatant, request: Entering) -> bool:
    encounter = own(resolution.encounter)
    side = "players" if who.side == "player" else "adversaries"
    by_the_gm = encounter.round <= 1 and encounter.options.surprised in (side, "both")
    if by_the_gm and request.surprised is False and not resolution.is_gm:
        resolution.forbid(Hindrance("surprised"))
    return by_the_gm if request.surprised is None else request.surprised
