"""What symbols can buy, and what each purchase does."""

from collections.abc import Callable
from typing import cast

from msgspec.structs import replace

from bot.rules.encounter import conditions, effects, harm, position, projection
from bot.rules.encounter.game import Game
from bot.rules.exodus import health
from bot.rules.exodus.facts import Bought, Offered, QualityOffered, Unbuyable, Working
from bot.rules.exodus.sheet_parser import LESSER_FOES
from bot.rules.facts import Fact
from bot.rules.model.events import Term
from bot.rules.model.sheet import MAX_INJURIES, Weapon
from bot.rules.model.state import Combatant, Encounter
from bot.rules.narrative.harm import NarrativeHarm
from bot.rules.narrative.sale import Purchase, Sale, narrate
from bot.rules.narrative.state import CRITICAL, Currency, OpenRoll, own
from bot.rules.words import tidy

NAMES = (
    CRITICAL, "strain", "setup", "position", "condition", "detail", "blast", "burn", "burst", "stun", "narrate",
    "breakthrough", "cover", "expose", "setback", "calamity",
)  # fmt: skip


def purchases(game: Game, encounter: Encounter, roll: OpenRoll) -> list[Purchase]:
    if not (who := own(encounter).combatant(roll.roller)):
        return []
    target = encounter.combatant(roll.target)
    unaided = None if encounter.allies(who) else Unbuyable("no_ally")
    if roll.target and (not target or target.down):
        unaided = Unbuyable("target_gone")
    enemies = [c for c in encounter.combatants if c.side != who.side]
    unopposed = None if any(not c.down for c in enemies) else Unbuyable("no_enemy")
    rested = None if who.harm.strain and who.sheet.kind not in LESSER_FOES else Unbuyable("no_strain", who.mention)
    unearned = Unbuyable("free_check") if roll.free else None if enemies else unopposed
    uncovered = None if who.cover else Unbuyable("no_cover", who.mention)
    found = [
        *_hit_purchases(game, encounter, roll, who, target),
        Purchase("setup", Offered("setup"), "boons", 1, _set_up, unaided, major=True),
        Purchase("strain", Offered("recover"), "boons", 1, _recover, rested, major=True, any_amount=True),
        Purchase("condition", Offered("inflict"), "boons", 2, _inflict, unearned, major=True),
        Purchase("position", Offered("position"), "boons", 1, _note(Bought("position"))),
        Purchase("detail", Offered("detail"), "boons", 2, _note(Bought("detail"))),
        Purchase("narrate", Offered("narrate"), "boons", 1, narrate, any_amount=True),
        Purchase("breakthrough", Offered("breakthrough"), "breakthroughs", 1, narrate, major=True),
        Purchase("strain", Offered("tire"), "banes", 1, _tire, major=True, any_amount=True),
        Purchase("cover", Offered("uncover"), "banes", 1, _uncover, uncovered),
        Purchase("condition", Offered("afflict"), "banes", 2, _afflict),
        Purchase("expose", Offered("expose"), "banes", 2, _expose, unopposed),
        Purchase("setback", Offered("setback"), "banes", 1, narrate, any_amount=True),
        Purchase("calamity", Offered("calamity"), "calamities", 1, narrate, major=True),
    ]
    return [purchase for purchase in found if getattr(roll, purchase.currency)]


def _hit_purchases(
    game: Game, encounter: Encounter, roll: OpenRoll, who: Combatant, target: Combatant | None
) -> list[Purchase]:
    if not roll.hit or not target:
        return []
    weapon, used = roll.hit.weapon, roll.hit.triggered
    harmless = None if roll.hit.wounds else Unbuyable("no_wounds")
    if len(target.harm.injuries) >= MAX_INJURIES:
        harmless = Unbuyable("injury_limit", target.mention, MAX_INJURIES)
    prices: dict[Currency, int] = {"boons": weapon.crit, "breakthroughs": 1}
    found = [
        Purchase(CRITICAL, Offered("critical"), currency, price, _critical, harmless, once=CRITICAL)
        for currency, price in prices.items()
        if price
    ]
    for name, rating in weapon.qualities.items():
        quality = game.universe.qualities.get(name)
        if not quality or not (buy := QUALITY_EFFECTS.get(quality.effect)):
            continue
        # The roll's buttons are public, so they don't describe a concealed attacker's weapon.
        label = QualityOffered(quality.effect.title()) if who.concealed else QualityOffered(name, rating)
        obstacle: Fact | None = None
        if quality.effect == "blast":
            caught = [c for c in _caught(encounter, roll) if not c.concealed]
            label = replace(label, caught=tuple(c.mention for c in caught))
            alone = Unbuyable("nobody_caught", target.mention)
            obstacle = _shrugged_off(game, weapon, rating, caught) if caught else alone
        elif quality.effect == "burst":
            others = _in_range(game, encounter, roll, who)
            obstacle = _shrugged_off(game, weapon, rating, others) if others else Unbuyable("nobody_in_range")
        elif quality.effect == "burn":
            obstacle = conditions.needless(target, quality.condition)
        elif weapon.stun_instead and target.sheet.kind in LESSER_FOES and rating == roll.hit.wounds:
            obstacle = Unbuyable("same_wounds")
        found.append(Purchase(quality.effect, label, "boons", quality.cost, buy, obstacle, once=name))
    return [replace(p, obstacle=Unbuyable("triggered") if p.once in used else p.obstacle, major=True) for p in found]


def _shrugged_off(game: Game, weapon: Weapon, damage: int, victims: list[Combatant]) -> Unbuyable | None:
    """Only Resistance that the table knows counts here, or a missing button would give it away."""
    for victim in victims:
        resisted = sum(term.amount for term in health.resistance_terms(game.universe, victim.sheet, weapon))
        if victim.down or not projection.shows_defenses(victim, gm=False) or damage + resisted > 0:
            return None
    return Unbuyable("resisted")


def _critical(sale: Sale) -> None:
    sale.announce(Bought("critical"), sale.victim())
    health.injure(sale.resolution, sale.victim(), health.vicious(sale.resolution.universe, sale.hit.weapon))


def _set_up(sale: Sale) -> None:
    _grant_boon_die(sale, sale.other("Set up whom?", sale.resolution.encounter.allies(sale.who)), sale.target)


def _expose(sale: Sale) -> None:
    enemies = [c for c in sale.resolution.encounter.combatants if c.side != sale.who.side and not c.down]
    _grant_boon_die(sale, sale.other("Which enemy gains the die?", enemies))


def _grant_boon_die(sale: Sale, receiver: Combatant, against: Combatant | None = None) -> None:
    effects.grant(sale.who, receiver, "+1 boon", against.id if against else 0)
    sale.announce(Bought("die_on_target" if against else "die"), receiver)


def _recover(sale: Sale) -> None:
    if 0 < sale.who.harm.strain < sale.amount:
        sale.resolution.forbid(Unbuyable("less_strain", sale.who.mention))
    sale.announce(Bought("recover"))
    sale.resolution.game.harm.strain(sale.resolution, sale.who, -sale.amount, "")


def _tire(sale: Sale) -> None:
    sale.announce(Bought("tire"))
    sale.resolution.game.harm.strain(sale.resolution, sale.who, sale.amount, "")


def _uncover(sale: Sale) -> None:
    own(sale.who).cover = 0
    sale.announce(Bought("uncover"))


def _condition(sale: Sale, victim: Combatant) -> None:
    resolution = sale.resolution
    if not sale.request.detail.strip():
        useful = [name for name in resolution.universe.conditions if not conditions.needless(victim, name)]
        raise resolution.which(f"Which condition for {victim.name}?", "detail", useful)
    name, near = conditions.recognise(resolution.universe, victim, sale.request.detail)
    if near:
        raise resolution.which(f"Which condition is “{name}”?", "detail", near)
    resolution.forbid(conditions.needless(victim, name))
    sale.announce(Bought("condition"), victim)
    conditions.inflict(resolution, victim, name)


def _inflict(sale: Sale) -> None:
    enemies = [c for c in sale.resolution.encounter.combatants if c.side != sale.who.side]
    _condition(sale, sale.target if sale.target and not sale.request.target else sale.other("On whom?", enemies))


def _afflict(sale: Sale) -> None:
    _condition(sale, sale.who)


def _note(what: Bought) -> Callable[[Sale], None]:
    return lambda sale: sale.announce(tidy(sale.request.detail) or what)


def _quality(sale: Sale, *others: Combatant) -> int:
    """Announces the quality that is being triggered, and returns its rating."""
    name = sale.purchase.once
    rating = sale.hit.weapon.qualities[name]
    sale.announce(Bought("quality_on" if others else "quality", name, rating), *others)
    return rating


def _splash(sale: Sale, victims: list[Combatant]) -> None:
    rating = _quality(sale, *victims)
    rules = cast(NarrativeHarm, sale.resolution.game.harm)
    for victim in victims:
        rules.strike(sale.resolution, victim, sale.hit.weapon, [Term(rating)], sale.purchase.once)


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
        and (encounter.options.light or game.distance.reaches(weapon, position.distance(encounter, who, c)))
    ]  # fmt: skip


def _burst(sale: Sale) -> None:
    game, weapon = sale.resolution.game, sale.hit.weapon
    in_range = _in_range(game, sale.resolution.encounter, sale.roll, sale.who)
    hurt = [c for c in in_range if not _shrugged_off(game, weapon, weapon.qualities[sale.purchase.once], [c])]
    _splash(sale, [sale.other("Who else is hit?", hurt or in_range)])


def _burn(sale: Sale) -> None:
    condition = sale.resolution.universe.qualities[sale.purchase.once].condition
    conditions.inflict(sale.resolution, sale.victim(), condition, amount=_quality(sale, sale.victim()))


def _stun(sale: Sale) -> None:
    hit, victim = sale.hit, sale.victim()
    rating = _quality(sale, victim)
    if hit.weapon.stun_instead and hit.wounds:
        harm.wound(sale.resolution, victim, -hit.wounds, Working("stunned"))
        hit.wounds = 0
    sale.resolution.game.harm.strain(sale.resolution, victim, rating, sale.purchase.once)


QUALITY_EFFECTS: dict[str, Callable[[Sale], None]] = {"blast": _blast, "burn": _burn, "burst": _burst, "stun": _stun}
