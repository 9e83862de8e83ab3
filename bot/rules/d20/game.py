"""The d20 game, put together from its parts."""

import re
from collections.abc import Sequence
from functools import partial

from bot.rules.content.universe import Universe
from bot.rules.d20 import movement, reactions
from bot.rules.d20.attack import D20Attacks
from bot.rules.d20.checks import D20Checks
from bot.rules.d20.economy import D20Turns
from bot.rules.d20.facts import D20Acted
from bot.rules.d20.health import HitPoints
from bot.rules.d20.sheet_parser import D20SheetParser
from bot.rules.d20.state import D20Combatant, D20Encounter, D20Turn
from bot.rules.encounter import actions
from bot.rules.encounter.game import Action, Game, StateKinds
from bot.rules.model.state import Options

_EDGE = re.compile(r"(?i)\b(adv|dis)(adv)?(antage)?\b")


class D20(Game):
    title = "the d20 game"
    state = StateKinds(D20Encounter, Options, D20Combatant, D20Turn)
    options = ("hp", "terrain")
    sections = ("speeds",)
    notation = {
        "modifiers": lambda text: f"“{found[0]}”" if (found := _EDGE.search(text)) else "",
        "difficulty": lambda text: "A target number" if text.strip().isdigit() else "",
        "range": lambda text: "A range in metres" if text.strip()[:1].isdigit() else "",
    }

    def __init__(self, universe: Universe, others: Sequence[Game] = ()) -> None:
        super().__init__(universe, others)
        self.parser = D20SheetParser(universe)
        self.checks = D20Checks(self)
        self.turns = D20Turns(self)
        self.reactions = reactions.D20Reactions(self)
        self.distance = movement.Metres(self)
        self.harm = HitPoints(self)
        self.attacks = D20Attacks(self)
        self.actions = {
            "dash": Action("Dash", "action", lambda resolution, who, *_: movement.dash(resolution, who), major=True),
            **actions.from_universe(universe),
            "ability": actions.skill_check("Use an ability", lambda universe, sheet: universe.characteristics),
            "skill": actions.skill_check("Use a skill", lambda universe, sheet: [*universe.skills, *sheet.links]),
            "device": actions.free_form("Use a device…", "action", partial(D20Acted, "device")),
            "bonus": actions.free_form("Bonus Action…", "bonus", partial(D20Acted, "bonus")),
            "weapon": actions.change_weapon("free"),
            **reactions.ACTIONS,
        }
