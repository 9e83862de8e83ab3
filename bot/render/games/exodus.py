"""The phrases and screens that only Exodus has."""

from bot.render.games.narrative import NarrativeView
from bot.render.phrases import PHRASES, words
from bot.rules.content.universe import Universe
from bot.rules.encounter.game import Game
from bot.rules.exodus import facts, health
from bot.rules.model.state import Combatant
from bot.rules.narrative import weapons
from bot.rules.narrative.state import own
from bot.rules.words import counted, listed


class ExodusView(NarrativeView):
    def defenses(self, game: Game, who: Combatant) -> list[str]:
        melee = who.sheet.protection("melee defense") + weapons.rating(game.universe, who.weapon, "defensive")
        ranged = who.sheet.protection("ranged defense") + own(who).cover
        defense = f"{melee}" if melee == ranged else f"{melee} melee, {ranged} ranged"
        resistance = f"Resistance {health.resistance(game.universe, who.sheet)}"
        return [f"{resistance}, Defense {defense}" if melee or ranged else resistance]


VIEW = ExodusView()


def _quality(universe: Universe, offered: facts.QualityOffered) -> str:
    name = f"{offered.name} {offered.rating}" if offered.rating else offered.name
    return f"{name}: {listed([who.name for who in offered.caught], most=4)}" if offered.caught else name


PHRASES[facts.Working] = {
    "resistance": "Resistance",
    "d100": "d100",
    "d100_entered": "d100, entered",
    "earlier_injuries": "earlier injuries",
    "by_hand": "by hand",
    "stunned": "stunned instead",
}
PHRASES[facts.Assumption] = {
    "characteristics": "is assumed to have {amount} in {names}",
    "no_limits": "has no Wound limit and no Strain limit, so is never declared incapacitated by Wounds or Strain",
    "no_wound_limit": "has no Wound limit, so is never declared incapacitated by Wounds",
    "no_strain_limit": "has no Strain limit, so is never declared incapacitated by Strain",
    "resistance": "has Resistance {amount} in all, as stated, to which armor adds nothing",
    "defenses_unknown": "Its Defense and Resistance are unknown until it is attacked, so these figures leave them out.",
}
PHRASES[facts.Offered] = {
    "critical": "Critical Injury",
    "setup": "Set up an ally",
    "recover": "Recover Strain",
    "inflict": "Inflict a condition",
    "position": "Small advantage",
    "detail": "Notice a detail",
    "narrate": "In your own words",
    "breakthrough": "Narrate the Breakthrough",
    "tire": "GM: Strain",
    "uncover": "GM: lose cover",
    "afflict": "GM: a condition",
    "expose": "GM: help an enemy",
    "setback": "GM: narrate a setback",
    "calamity": "GM: narrate the Calamity",
}
PHRASES[facts.Bought] = {
    "critical": "a Critical Injury for",
    "die": lambda u, b: f"a {u.die_name('boon')} Die on the next check for",
    "die_on_target": lambda u, b: f"a {u.die_name('boon')} Die on the next check against that target for",
    "recover": "a breather",
    "tire": "the effort tells",
    "uncover": "their cover is lost",
    "condition": "a condition for",
    "position": "a small advantage",
    "detail": "notices a detail, danger or opening",
    "quality": "{name} {rating}",
    "quality_on": "{name} {rating} on",
}
PHRASES[facts.Unbuyable] = {
    "no_ally": "There is no ally to set up.",
    "target_gone": "The die would count only against that attack's target, who is out of the fight.",
    "no_enemy": "No enemy is able to act.",
    "no_strain": "{who} has no Strain to recover.",
    "less_strain": "{who} has less Strain than that to recover.",
    "free_check": "That check cost no Action, so its Boons need the GM's leave to inflict a condition.",
    "no_cover": "{who} has no cover.",
    "no_wounds": "A Critical Injury needs a hit of at least 1 Wound.",
    "injury_limit": "{who} has {amount} Critical Injuries, which is the limit.",
    "nobody_caught": "Nobody else in sight was Engaged with {who}.",
    "nobody_in_range": "No other enemy is in range.",
    "resisted": "Resistance would stop all of it.",
    "same_wounds": "That would give the same Wounds again.",
    "triggered": "This hit has already done that.",
}
PHRASES[facts.ExtraSuccesses] = lambda u, s: f"extra {counted(s.count, u.symbol_name('success')).split(' ', 1)[1]}"
PHRASES[facts.StrainAsWounds] = lambda u, s: f"{words(u, s.cause)}, Strain as Wounds".removeprefix(", ")
PHRASES[facts.QualityOffered] = _quality
