"""What the shared screens ask of a game. All answers are plain text unless they say otherwise."""

from bot.rules.content.universe import Universe
from bot.rules.dice.result import Result
from bot.rules.dice.tree import write
from bot.rules.encounter.game import Game
from bot.rules.model.questions import Choice
from bot.rules.model.state import Combatant, Encounter, Turn


class GameView:
    down = "down"
    engaged = "Engaged"
    critical = "Critical hit"
    """What the odds of an attack call AttackOdds.critical."""

    def heading(self, encounter: Encounter) -> list[str]:
        """Lines for the top of the tracker."""
        return []

    def notes(self, game: Game, encounter: Encounter, who: Combatant) -> list[str]:
        """What the tracker lists after conditions."""
        return []

    def defenses(self, game: Game, who: Combatant) -> list[str]:
        return []

    def turn_left(self, game: Game, who: Combatant, turn: Turn) -> str:
        return f"Left: {'nothing' if game.turns.obstacle(who, turn, 'action') else 'Action'}"

    def under_rolls(self, game: Game, encounter: Encounter, step: int, numbers: set[int]) -> tuple[list[Choice], str]:
        """The buttons and the footer for a message that shows these rolls of a step."""
        return [], ""

    def attack_dice(self, universe: Universe, result: Result) -> str:
        """Markdown: what a rehearsed attack would roll."""
        return f"**Roll** {write(result.tree)}" if result.tree else ""
