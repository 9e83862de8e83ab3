"""The phrases, rolls and screens of the d20 game."""

from bot.render.games.view import GameView
from bot.render.message import BAD, GOOD, PLAIN
from bot.render.numbers import working
from bot.render.phrases import PHRASES, sum_of, words
from bot.render.pools import Emojis
from bot.render.rolls import NUMBERS_LIMIT, Shown, outcome, show_result
from bot.render.text import escape
from bot.rules.content.universe import Cost, Universe
from bot.rules.d20 import attack, facts, movement
from bot.rules.d20.state import own
from bot.rules.dice.result import Result
from bot.rules.encounter.game import Game
from bot.rules.model.events import Rolled
from bot.rules.model.state import Combatant, Encounter, Turn
from bot.rules.words import listed


class D20View(GameView):
    critical = "Natural 20"

    def notes(self, game: Game, encounter: Encounter, who: Combatant) -> list[str]:
        who = own(who)
        readied = [f"{'triggered' if who.triggered else 'readied'}: {who.readied}"] * bool(who.readied)
        return readied + ["reaction used"] * (encounter.round in who.reactions)

    def defenses(self, game: Game, who: Combatant) -> list[str]:
        return [f"AC {attack.armour_class(who.sheet)}"]

    def turn_left(self, game: Game, who: Combatant, turn: Turn) -> str:
        costs: dict[Cost, str] = {"action": "Action", "bonus": "Bonus Action"}
        parts = [name for cost, name in costs.items() if not game.turns.obstacle(who, turn, cost)]
        return f"Left: {', '.join([f'{movement.left(game.universe, who, turn):g} m', *parts])}"

    def attack_dice(self, universe: Universe, result: Result) -> str:
        assert isinstance(result, facts.D20Roll)
        edge = {1: ", with advantage", -1: ", with disadvantage", 0: ""}[result.edge]
        return f"**Roll** d20 + {sum_of(universe, result.terms)}{edge}".replace("+ −", "−")


VIEW = D20View()


@show_result.register
def _show(result: facts.D20Roll, universe: Universe, roll: Rolled, emojis: Emojis) -> Shown:
    attacking, kept = roll.purpose == "attack", result.faces.index(result.natural)
    faces = ", ".join(str(face) if index == kept else f"~~{face}~~" for index, face in enumerate(result.faces))
    modifiers = sum_of(universe, result.terms)
    joint = "" if not modifiers else " " if modifiers.startswith("−") else " + "
    against = "" if result.target is None else f" against {'AC ' if attacking else ''}{result.target}"
    lines = [f"d20 ({faces}{', entered' if result.entered else ''}){joint}{modifiers} = **{result.total}**{against}"]
    edges = [
        f"{'Advantage' if edge.amount > 0 else 'Disadvantage'} ({escape(words(universe, edge.reason) or 'as asked')})"
        for edge in result.edges
    ]
    cancelled = ": they cancel" if len({edge.amount for edge in result.edges}) > 1 else ""
    more = [", ".join(edges) + cancelled] if edges else []
    if result.damage:
        rolls = " and ".join(working(damage, NUMBERS_LIMIT // 4) for damage in result.damage)
        more.append(f"**Damage** {rolls} = {max(0, sum(damage.total for damage in result.damage))}")
    verdict = f"INITIATIVE {result.total}" if roll.purpose == "initiative" else str(result.total)
    if result.succeeded is not None:
        verdict = outcome(roll, result.succeeded) + ("" if attacking else f" · {verdict}")
    if attacking and result.natural in (1, 20):
        verdict += f" · NATURAL {result.natural}"
    colour = PLAIN if result.succeeded is None else GOOD if result.succeeded else BAD
    return Shown(verdict, colour, lines, more, summary=f"{result.total} to hit" * attacking, entered=result.entered)


def _assumed(universe: Universe, assumed: facts.D20Assumption) -> str:
    stats = [f"{name} +0" for name in assumed.abilities] + [f"AC {assumed.ac}"] * bool(assumed.ac)
    return f"is assumed to have {listed(stats + [f'a speed of {assumed.speed:g} m'] * bool(assumed.speed))}"


PHRASES[facts.D20Acted] = {
    "device": "uses a device: {text}",
    "bonus": "takes a Bonus Action: {text}",
    "reaction": "reacts: {text}",
    "readied": "readies an action: {text}",
    "took_readied": "takes the readied action: {text}",
    "lapsed": "lets the readied action lapse: {text}",
    "shared_roll": "shares that roll with",
    "may_strike": "may make an Attack of Opportunity on",
}
PHRASES[facts.MovedMetres] = {
    kind: f"{verb}\n{{metres}} m moved, now {{range}}"
    for kind, verb in {"engage": "closes with", "toward": "moves toward", "away": "moves away from"}.items()
}
PHRASES[facts.D20Source] = {
    "assumed": "{name}, assumed",
    "against_blaster": "melee against a blaster",
    "opportunity": "Attack of Opportunity",
    "stay_upright": "to stay upright",
    "fall": "the fall, 1d{amount}",
    "unknown_ac": lambda u, s: (
        f"Its armour class is unknown until it is attacked. An ordinary hit averages {s.amount:.1f}."
    ),
}
PHRASES[facts.D20Obstacle] = {
    "bonus_used": "{who} has already used their Bonus Action this turn.",
    "reaction_used": "{who} has already used their reaction this round.",
    "out_of_reach": "{who} is {range} away, and melee reaches 2 m.",
    "too_far": "That move takes {needed} m, and {who} has {left} m left.",
    "readied_owed": "{who} readied an action, which must happen once its trigger is called.",
    "no_opportunity": "{other} has not left {who}'s reach while they had a reaction.",
}
PHRASES[facts.Dashed] = "dashes\n{metres} m more"
PHRASES[facts.Fell] = (
    "{name} falls {condition} and takes {damage} damage (1d{sides})\noutside an encounter, /damage puts it on the sheet"
)
PHRASES[facts.D20Assumption] = {"stats": _assumed, "no_hp": "has no hit points stated, so is never declared down"}
PHRASES[facts.D20Label] = {
    "opportunity": "{name}: Attack of Opportunity on {target}",
    "trigger": "Trigger: {name}",
    "waive": "GM: waive it",
}
