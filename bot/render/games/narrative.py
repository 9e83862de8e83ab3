"""The phrases and screens that symbol-dice games share."""

from collections.abc import Iterable

from bot.render import pools
from bot.render.games.view import GameView
from bot.render.phrases import PHRASES, Phrase, fill, words
from bot.render.text import escape
from bot.rules.content.universe import Universe
from bot.rules.dice.pool import PoolRoll
from bot.rules.dice.result import Result
from bot.rules.encounter.game import Game
from bot.rules.model.questions import Choice
from bot.rules.model.requests import Spend
from bot.rules.model.state import Combatant, Encounter, Turn
from bot.rules.narrative import economy, facts, spends, weapons
from bot.rules.narrative.sale import GM_ONLY
from bot.rules.narrative.state import SYMBOL, Currency, own
from bot.rules.words import counted, listed

MOST_SPEND_PICKERS = 20
SURPRISES = {
    "nobody": "nobody is surprised",
    "players": "the players are surprised",
    "adversaries": "the adversaries are surprised",
    "both": "both sides are surprised",
}


class NarrativeView(GameView):
    down = "incapacitated"
    critical = "Hits with enough for a Critical Injury"

    def heading(self, encounter: Encounter) -> list[str]:
        surprised = own(encounter).options.surprised
        return [f"{SURPRISES[surprised].capitalize()}."] if surprised != "nobody" and encounter.round <= 1 else []

    def notes(self, game: Game, encounter: Encounter, who: Combatant) -> list[str]:
        cover, gear = own(who).cover, weapons.gear(who, who.held)
        found = [words(game.universe, facts.Source(economy.cover_kind(cover)))] if cover else []
        if who.harm.injuries:
            found.append(counted(len(who.harm.injuries), "Critical Injury"))
        if capacity := weapons.rating(game.universe, who.weapon, "limited ammo"):
            found.append(f"ammo {max(0, capacity - who.harm.shots.get(who.held, 0))}/{capacity}")
        if gear.jammed:
            found.append("overheated")
        if gear.ready_round > encounter.round:
            found.append(f"ready in round {gear.ready_round}")
        return found

    def turn_left(self, game: Game, who: Combatant, turn: Turn) -> str:
        universe, has_action = game.universe, not game.turns.obstacle(who, turn, "action")
        left = ["Action"] if has_action else []
        if not own(turn).maneuvers:
            left.append("free Maneuver")
        elif not game.turns.obstacle(who, turn, "maneuver"):
            left.append(f"second Maneuver ({universe.maneuver_strain} Strain{' or the Action' if has_action else ''})")
        aims, die = economy.aims(turn), f"{universe.die_name('boon')} Die"
        return f"Left: {', '.join(left) or 'Quick Actions only'}{f' · aiming, +{counted(aims, die)}' if aims else ''}"

    def under_rolls(self, game: Game, encounter: Encounter, step: int, numbers: set[int]) -> tuple[list[Choice], str]:
        rolls = [roll for roll in own(encounter).rolls if roll.step == step and roll.number in numbers and roll.balance]
        if len(numbers) > 1 or not rolls:
            pickers = [Choice(spends.balance(r), Spend(roll=r.number, fight=encounter.id), major=True) for r in rolls]
            return pickers[:MOST_SPEND_PICKERS], ""
        footer = f"To spend: {_symbols(game.universe, spends.balance(rolls[0]).symbols)}"
        return spends.choices(game, encounter, rolls[0]), footer

    def attack_dice(self, universe: Universe, result: Result) -> str:
        assert isinstance(result, PoolRoll)
        return f"**Pool** {escape(pools.pool_words(universe, result.pool))}"


def _symbols(universe: Universe, counts: Iterable[tuple[Currency, int]]) -> str:
    return ", ".join(counted(count, universe.symbol_name(SYMBOL[currency])) for currency, count in counts)


def _moved(universe: Universe, event: facts.MovedBands) -> str:
    notes = [event.band, counted(event.maneuvers, "Maneuver") if event.maneuvers else "", words(universe, event.paid)]
    verb = {"engage": "engages", "toward": "moves toward", "away": "moves away from"}[event.kind]
    return f"{verb}\n{', '.join(filter(None, [*notes, 'leaving cover' * event.left_cover]))}"


def _spent(universe: Universe, event: facts.Spent) -> str:
    price = _symbols(universe, [(event.currency, event.amount)])
    bought = words(universe, event.bought)
    return f"{'pays for' if event.currency in GM_ONLY else 'spends'} {price}: {bought}"


def _damage(universe: Universe, event: facts.DamageRolled) -> str:
    terms = [f"{term.amount} {words(universe, term.reason)}".strip() for term in event.working]
    details = [" + ".join(terms)] * (len(terms) > 1) + [f"{term.reason} {term.amount}" for term in event.piercing]
    return f"{sum(term.amount for term in event.working)} damage before Resistance\n{', '.join(details)}"


def _rated(universe: Universe, rated: facts.Rated) -> str:
    skill = f", {rated.skill} {rated.ranks}" if rated.skill else ""
    return f"{rated.characteristic} {rated.value}{' assumed' if rated.assumed else ''}{skill}"


def _price(universe: Universe, price: facts.Price) -> str:
    cost = universe.symbol_name("breakthrough") if price.currency == "breakthroughs" else price.cost
    return f"{words(universe, price.purchase)} · {cost}"


def _of_weapon(template: str) -> Phrase:
    return lambda u, o: f"{o.weapon or 'The weapon'} {fill(u, template, o)}"


PHRASES[facts.Hindrance] = {
    "third_maneuver": "{who} can't take more than two Maneuvers in a turn.",
    "strain_would_drop": "{amount} Strain would incapacitate {who}.",
    "aim_too_late": "Aiming helps an attack later this turn, and the Action is spent.",
    "out_of_range": lambda u, o: (
        f"{fill(u, '{who} is at {name}', o)}, and {o.weapon or 'the weapon'} works at {listed(o.bands)}."
    ),
    "cover_needs_gm": "Only the GM can waive {who}'s cover.",
    "eased": "Adding dice is up to the player, but replacing or removing those that the rules set needs the GM.",
    "surprised": "The GM has said that the players are surprised.",
    "jammed": _of_weapon("has overheated, and takes an Action to clear."),
    "empty": _of_weapon("is out of ammunition, and takes a Maneuver to reload."),
    "not_ready": _of_weapon("is not ready until round {round}, or after {amount:Action}."),
    "loaded": "The weapon in hand needs no reloading.",
    "not_jammed": "The weapon in hand is not jammed.",
    "ready": "The weapon in hand is already ready.",
    "unaffordable": lambda u, o: f"That costs {counted(o.amount, o.name)}, and the roll has {o.left} left.",
    "out_of_reach": "“{purchase}” doesn't reach {who}.",
}
PHRASES[facts.Source] = {
    "difficulty": "difficulty",
    "melee": "melee",
    "shooting": "shooting at {name}",
    "out_of_range": "out of range",
    "defense": "Defense",
    "light_cover": "light cover",
    "heavy_cover": "heavy cover",
    "cover_waived": "Cover waived",
    "second_maneuver": "second Maneuver",
    "for_action": "in place of the Action",
    "unspent_boons": lambda u, source: f"unspent {u.symbol_name('boon')}s",
    "jammed": "jammed with {name}",
}
PHRASES[facts.WeaponChanged] = {
    "emptied": "has emptied {weapons}",
    "reloaded": "reloads {weapons}",
    "overheated": "overheats {weapons}\nan Action clears it",
    "cleared": "clears {weapons}",
    "readied": lambda u, e: fill(
        u, "works to ready {weapons}" + "\n{actions_needed:more Action} needed" * bool(e.actions_needed), e
    ),
}
PHRASES[facts.Balance] = {
    "lapsing": lambda u, b: f"Spend {_symbols(u, b.symbols)} · #{b.number}",
    "others": "Spend other symbols…",
    "named": lambda u, b: f"#{b.number} {b.name}: {_symbols(u, b.symbols)}",
    "bare": lambda u, b: f"#{b.number}: {_symbols(u, b.symbols)}",
}
PHRASES[facts.Maneuvered] = {"aim": "aims", "light_cover": "takes light cover", "heavy_cover": "takes heavy cover"}
PHRASES[facts.Improvised] = {
    "action": "takes an Action: {text}",
    "maneuver": "takes a Maneuver: {text}",
    "quick": "takes a Quick Action: {text}",
}
PHRASES[facts.MovedBands] = _moved
PHRASES[facts.Spent] = _spent
PHRASES[facts.DamageRolled] = _damage
PHRASES[facts.RollClosed] = lambda u, e: f"Only {e.limit} rolls stay open, so #{e.number} closes."
PHRASES[facts.Rated] = _rated
PHRASES[facts.Aim] = "aim"
PHRASES[facts.Price] = _price
