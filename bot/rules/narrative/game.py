"""The base of a game with symbol dice."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial

from bot.rules.content.universe import Universe
from bot.rules.dice.pool import DIFFICULTIES
from bot.rules.encounter import actions
from bot.rules.encounter.game import Game, StateKinds
from bot.rules.model.requests import Spend
from bot.rules.model.state import Encounter
from bot.rules.narrative import economy, spends, weapons
from bot.rules.narrative.facts import Improvised
from bot.rules.narrative.ranges import Bands
from bot.rules.narrative.sale import Purchase
from bot.rules.narrative.state import NarrativeCombatant, NarrativeEncounter, NarrativeOptions, NarrativeTurn, OpenRoll
from bot.rules.words import matches

_SYMBOL_DICE = re.compile(r"(?i)boon|bane|upgrade|downgrade|success|failure|breakthrough|calamit")


class NarrativeGame(Game, ABC):
    state = StateKinds(NarrativeEncounter, NarrativeOptions, NarrativeCombatant, NarrativeTurn)
    options = ("wounds", "strain", "surprised", "flanking", "harder", "pay", "convert", "cover", "ammo", "terrain")
    sections = (
        "faces", "dice_names", "symbol_names", "convert_excess", "bands", "melee_attack", "maneuver_strain",
        "qualities", "injuries", "initiative",
    )  # fmt: skip
    notation = {
        "modifiers": lambda text: f"“{found[0]}”" if (found := _SYMBOL_DICE.search(text)) else "",
        "difficulty": lambda text: f"The difficulty “{text}”" if matches(text, DIFFICULTIES) else "",
        "result": lambda text: "A result in symbols" if _SYMBOL_DICE.search(text) else "",
    }
    handlers = {Spend: spends.spend}
    distance: Bands

    def __init__(self, universe: Universe, others: Sequence[Game] = ()) -> None:
        super().__init__(universe, others)
        self.turns = economy.NarrativeTurns(self)
        self.distance = Bands(self)
        self.actions = {
            **economy.ACTIONS,
            "weapon": actions.change_weapon("maneuver"),
            **weapons.ACTIONS,
            **actions.from_universe(universe),
            "check": actions.skill_check("Skill check"),
            "action": actions.free_form("Another Action…", "action", partial(Improvised, "action")),
            "maneuver": actions.free_form("Another Maneuver…", "maneuver", partial(Improvised, "maneuver")),
            "quick": actions.free_form("Quick Action…", "free", partial(Improvised, "quick")),
        }

    @abstractmethod
    def purchases(self, encounter: Encounter, roll: OpenRoll) -> list[Purchase]:
        """All that the roll has the right kind of symbol for, affordable or not."""

    @staticmethod
    def table_problems(universe: Universe) -> list[str]:
        found = ["bands: there must be at least two, the first being the reach of melee."] * (len(universe.bands) < 2)
        free = [number for number, band in enumerate(universe.bands[1:], 2) if not band.cost]
        found += [f"bands[{number}].cost: crossing a band costs at least 1." for number in free]
        starts = [row.lowest for row in universe.injuries]
        if min(starts, default=0) != 1 or len(set(starts)) < len(starts):
            found.append("injuries: one row must be from 1, and no two rows from the same number.")
        return found
