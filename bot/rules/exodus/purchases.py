"""What symbols can buy, and what each purchase does."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from bot.rules.encounter import actions, conditions, control, harm, position, projection
from bot.rules.encounter.game import Game
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.exodus import health
from bot.rules.exodus.attack import CRITICAL
from bot.rules.exodus.sheet_parser import LESSER_FOES
from bot.rules.model.events import Did, Term
from bot.rules.model.requests import Spend
from bot.rules.model.sheet import MAX_INJURIES, Weapon
from bot.rules.model.state import SYMBOL, Combatant, Currency, Encounter, OpenRoll
from bot.rules.words import counted, listed, tidy

GM_ONLY = ("banes", "calamities")
NAMES = (
    CRITICAL, "strain", "setup", "position", "condition", "detail", "blast", "burn", "burst", "stun", "narrate",
    "breakthrough", "cover", "expose", "setback", "calamity",
)  # fmt: skip


class Purchase(Struct, frozen=True):
    """One thing that one roll could buy."""

    key: str
    label: str
    currency: Currency
    cost: int
    buy: Callable[["Sale"], None]
    obstacle: str = ""
    major: bool = False
    any_amount: bool = False
    once: str = ""
    """What a hit can trigger only once."""


class Sale(Struct, frozen=True):
    resolution: Resolution
    roll: OpenRoll
    who: Combatant
    target: Combatant | None
    request: Spend
    purchase: Purchase
    amount: int

    def announce(self, what: str, *others: Combatant) -> None:
        price = counted(self.amount, self.resolution.universe.symbol_name(SYMBOL[self.purchase.currency]))
        verb = "pays for" if self.purchase.currency in GM_ONLY else "spends"
        refs = [other.ref for other in others]
        self.resolution.emit(
            Did(f"{verb} {price}: {what}", refs, "", self.roll.secret, self.roll.readers, who=self.who.ref)
        )

    def victim(self) -> Combatant:
        if not self.target:
            raise Refusal("That roll's target is not in the encounter.")
        return self.target

    def other(self, prompt: str, among: list[Combatant]) -> Combatant:
        chosen = control.choose(self.resolution, prompt, "target", self.request.target, among)
        if chosen not in among:
            self.resolution.forbid(f"“{self.purchase.label}” doesn't reach {chosen.label}.")
        return chosen


def purchases(game: Game, encounter: Encounter, roll: OpenRoll) -> list[Purchase]:
    who = encounter.combatant(roll.roller)
    if not who:
        return []
    target = encounter.combatant(roll.target)
    unaided = "" if encounter.allies(who) else "There is no ally to set up."
    if roll.target and (not target or target.down):
        unaided = "The die would count only against that attack's target, who is out of the fight."
    enemies = [c for c in encounter.combatants if c.side != who.side]
    unopposed = "" if any(not c.down for c in enemies) else "No enemy is able to act."
    rested = "" if who.harm.strain and who.sheet.kind not in LESSER_FOES else f"{who.label} has no Strain to recover."
    unearned = "That check cost no Action, so its Boons need the GM's leave to inflict a condition." * roll.free
    found = [
        *_hit_purchases(game, encounter, roll, who, target),
        Purchase("setup", "Set up an ally", "boons", 1, _set_up, unaided, True),
        Purchase("strain", "Recover Strain", "boons", 1, _recover, rested, True, any_amount=True),
        Purchase("condition", "Inflict a condition", "boons", 2, _inflict, unearned or unopposed * (not enemies), True),
        Purchase("position", "Small advantage", "boons", 1, _note("a small advantage")),
        Purchase("detail", "Notice a detail", "boons", 2, _note("notices a detail, danger or opening")),
        Purchase("narrate", "In your own words", "boons", 1, narrate, any_amount=True),
        Purchase("breakthrough", "Narrate the Breakthrough", "breakthroughs", 1, narrate, major=True),
        Purchase("strain", "GM: Strain", "banes", 1, _tire, major=True, any_amount=True),
        Purchase("cover", "GM: lose cover", "banes", 1, _uncover, "" if who.cover else f"{who.label} has no cover."),
        Purchase("condition", "GM: a condition", "banes", 2, _afflict),
        Purchase("expose", "GM: help an enemy", "banes", 2, _expose, unopposed),
        Purchase("setback", "GM: narrate a setback", "banes", 1, narrate, any_amount=True),
        Purchase("calamity", "GM: narrate the Calamity", "calamities", 1, narrate, major=True),
    ]
    return [purchase for purchase in found if getattr(roll, purchase.currency)]


def _hit_purchases(
    game: Game, encounter: Encounter, roll: OpenRoll, who: Combatant, target: Combatant | None
) -> list[Purchase]:
    if not roll.hit or not target:
        return []
    weapon, used = roll.hit.weapon, roll.hit.triggered
    harmless = "" if roll.hit.wounds else "A Critical Injury needs a hit of at least 1 Wound."
    if len(target.harm.injuries) >= MAX_INJURIES:
        harmless = f"{target.label} has {MAX_INJURIES} Critical Injuries, which is the limit."
    prices: dict[Currency, int] = {"boons": weapon.crit, "breakthroughs": 1}
    found = [
        Purchase(CRITICAL, "Critical Injury", currency, price, _critical, harmless, once=CRITICAL)
        for currency, price in prices.items()
        if price
    ]
    for name, rating in weapon.qualities.items():
        quality = game.universe.qualities.get(name)
        if not quality or quality.effect not in QUALITY_EFFECTS:
            continue
        # The roll's buttons are public, so they don't describe a concealed attacker's weapon.
        label, obstacle = quality.effect.title() if who.concealed else f"{name} {rating}", ""
        if quality.effect == "blast":
            caught = [c for c in _caught(encounter, roll) if not c.concealed]
            label += f": {listed([c.name for c in caught], most=4)}"
            alone = f"Nobody else in sight was Engaged with {target.label}."
            obstacle = _shrugged_off(game, weapon, rating, caught) if caught else alone
        elif quality.effect == "burst":
            others = _in_range(game, encounter, roll, who)
            obstacle = _shrugged_off(game, weapon, rating, others) if others else "No other enemy is in range."
        elif quality.effect == "burn":
            obstacle = conditions.needless(target, quality.condition)
        elif weapon.stun_instead and target.sheet.kind in LESSER_FOES and rating == roll.hit.wounds:
            obstacle = "That would give the same Wounds again."
        found.append(
            Purchase(quality.effect, label, "boons", quality.cost, QUALITY_EFFECTS[quality.effect], obstacle, once=name)
        )
    again = "This hit has already done that."
    return [replace(p, obstacle=again if p.once in used else p.obstacle, major=True) for p in found]


def _shrugged_off(game: Game, weapon: Weapon, damage: int, victims: list[Combatant]) -> str:
    """Only Resistance that the table knows counts here, or a missing button would give it away."""
    for victim in victims:
        resisted = sum(term.amount for term in health.resistance_terms(game.universe, victim.sheet, weapon))
        if victim.down or not projection.shows_defenses(victim, gm=False) or damage + resisted > 0:
            return ""
    return "Resistance would stop all of it."


def _critical(sale: Sale) -> None:
    assert sale.roll.hit
    sale.announce("a Critical Injury for", sale.victim())
    health.injure(sale.resolution, sale.victim(), health.vicious(sale.resolution.universe, sale.roll.hit.weapon))


def _set_up(sale: Sale) -> None:
    _grant_boon_die(sale, sale.other("Set up whom?", sale.resolution.encounter.allies(sale.who)), sale.target)


def _expose(sale: Sale) -> None:
    enemies = [c for c in sale.resolution.encounter.combatants if c.side != sale.who.side and not c.down]
    _grant_boon_die(sale, sale.other("Which enemy gains the die?", enemies))


def _grant_boon_die(sale: Sale, receiver: Combatant, against: Combatant | None = None) -> None:
    conditions.grant(sale.who, receiver, "+1 boon", against.id if against else 0)
    check = "next check against that target" if against else "next check"
    sale.announce(f"a {sale.resolution.universe.die_name('boon')} Die on the {check} for", receiver)


def _recover(sale: Sale) -> None:
    if 0 < sale.who.harm.strain < sale.amount:
        sale.resolution.forbid(f"{sale.who.label} has less Strain than that to recover.")
    sale.announce("a breather")
    health.strain(sale.resolution, sale.who, -sale.amount, "")


def _tire(sale: Sale) -> None:
    sale.announce("the effort tells")
    health.strain(sale.resolution, sale.who, sale.amount, "")


def _uncover(sale: Sale) -> None:
    sale.who.cover = 0
    sale.announce("their cover is lost")


def _condition(sale: Sale, victim: Combatant) -> None:
    resolution = sale.resolution
    if not sale.request.detail.strip():
        useful = [name for name in resolution.universe.conditions if not conditions.needless(victim, name)]
        raise resolution.question(f"Which condition for {victim.name}?", "detail", [(name, name) for name in useful])
    name, near = conditions.recognise(resolution.universe, victim, sale.request.detail)
    if near:
        raise resolution.question(f"Which condition is “{name}”?", "detail", [(known, known) for known in near])
    resolution.forbid(conditions.needless(victim, name))
    sale.announce("a condition for", victim)
    conditions.inflict(resolution, victim, name)


def _inflict(sale: Sale) -> None:
    enemies = [c for c in sale.resolution.encounter.combatants if c.side != sale.who.side]
    _condition(sale, sale.target if sale.target and not sale.request.target else sale.other("On whom?", enemies))


def _afflict(sale: Sale) -> None:
    _condition(sale, sale.who)


def _note(what: str) -> Callable[[Sale], None]:
    return lambda sale: sale.announce(tidy(sale.request.detail) or what)


def narrate(sale: Sale) -> None:
    sale.announce(actions.own_words(sale.resolution, sale.request.detail, "What happens?"))


def _quality(sale: Sale, *others: Combatant) -> int:
    """Announces the quality that is being triggered, and returns its rating."""
    assert sale.roll.hit
    name = sale.purchase.once
    rating = sale.roll.hit.weapon.qualities[name]
    sale.announce(f"{name} {rating} on" if others else f"{name} {rating}", *others)
    return rating


def _splash(sale: Sale, victims: list[Combatant]) -> None:
    assert sale.roll.hit
    rating = _quality(sale, *victims)
    for victim in victims:
        health.strike(sale.resolution, victim, sale.roll.hit.weapon, [Term(rating)], sale.purchase.once)


def _caught(encounter: Encounter, roll: OpenRoll) -> list[Combatant]:
    return [who for who in encounter.combatants if roll.hit and who.id in roll.hit.caught and who.id != roll.roller]


def _blast(sale: Sale) -> None:
    _splash(sale, _caught(sale.resolution.encounter, sale.roll))


def _in_range(game: Game, encounter: Encounter, roll: OpenRoll, who: Combatant) -> list[Combatant]:
    assert roll.hit
    weapon = roll.hit.weapon
    return [
        c for c in encounter.combatants
        if c.side != who.side and c.id != roll.target and (who.side == "gm" or not c.concealed)
        and (encounter.options.light or game.reaches(weapon, position.distance(encounter, who, c)))
    ]  # fmt: skip


def _burst(sale: Sale) -> None:
    resolution = sale.resolution
    assert sale.roll.hit
    weapon = sale.roll.hit.weapon
    in_range = _in_range(resolution.game, resolution.encounter, sale.roll, sale.who)
    hurt = [
        c for c in in_range if not _shrugged_off(resolution.game, weapon, weapon.qualities[sale.purchase.once], [c])
    ]
    _splash(sale, [sale.other("Who else is hit?", hurt or in_range)])


def _burn(sale: Sale) -> None:
    condition = sale.resolution.universe.qualities[sale.purchase.once].condition
    conditions.inflict(sale.resolution, sale.victim(), condition, amount=_quality(sale, sale.victim()))


def _stun(sale: Sale) -> None:
    hit, victim = sale.roll.hit, sale.victim()
    assert hit
    rating = _quality(sale, victim)
    if hit.weapon.stun_instead and hit.wounds:
        harm.wound(sale.resolution, victim, -hit.wounds, "stunned instead")
        hit.wounds = 0
    health.strain(sale.resolution, victim, rating, sale.purchase.once)


QUALITY_EFFECTS: dict[str, Callable[[Sale], None]] = {"blast": _blast, "burn": _burn, "burst": _burst, "stun": _stun}
