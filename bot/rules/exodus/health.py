"""Exodus harm: Resistance, Strain and Critical Injuries."""

from bot.rules.content.universe import Universe
from bot.rules.encounter import conditions, harm
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.exodus import checks, weapons
from bot.rules.exodus.sheet_parser import LESSER_FOES
from bot.rules.model.events import Gauge, Harmed, Injured, Term
from bot.rules.model.sheet import MAX_INJURIES, Harm, Injury, Sheet, Weapon
from bot.rules.model.state import Combatant

PER_EARLIER_INJURY = 10


def gauges(sheet: Sheet, suffered: Harm) -> list[Gauge]:
    wounds = Gauge("Wounds", suffered.wounds, sheet.stats.get("wounds"))
    return (
        [wounds] if sheet.kind in LESSER_FOES else [wounds, Gauge("Strain", suffered.strain, sheet.stats.get("strain"))]
    )


def might(universe: Universe, sheet: Sheet) -> int:
    return checks.rating(sheet, universe.characteristics[0])


def resistance(universe: Universe, sheet: Sheet) -> int:
    return sheet.stats.get("resistance", (might(universe, sheet) + 1) // 2 + sheet.protection("armor"))


def resistance_terms(universe: Universe, victim: Sheet, weapon: Weapon) -> list[Term]:
    resisted = resistance(universe, victim)
    terms = [Term(-resisted, "Resistance")]
    for name, rating in weapons.qualities(universe, weapon, "pierce"):
        if pierced := min(rating, resisted):
            terms.append(Term(pierced, name))
            resisted -= pierced
    return terms


def strike(
    resolution: Resolution, victim: Combatant, weapon: Weapon, damage: list[Term], cause: str = ""
) -> tuple[int, bool]:
    """Lands a hit. Returns its Wounds, and whether it injured someone who was already incapacitated."""
    working = damage + resistance_terms(resolution.universe, victim.sheet, weapon)
    wounds, was_down = max(0, sum([term.amount for term in working])), victim.down
    victim.attacked = True
    harm.wound(resolution, victim, wounds, cause, working)
    if was_down:
        injure(resolution, victim, vicious(resolution.universe, weapon))
    return wounds, was_down


def vicious(universe: Universe, weapon: Weapon) -> list[Term]:
    return [Term(rating, name) for name, rating in weapons.qualities(universe, weapon, "vicious")]


def strain_obstacle(who: Combatant, amount: int) -> str:
    """Why they can't pay this much Strain of their own free will."""
    gauge = gauges(who.sheet, who.harm)[-1]
    if amount and gauge.limit is not None and gauge.value + amount >= gauge.limit:
        return f"{amount} Strain would incapacitate {who.label}."
    return ""


def strain(resolution: Resolution, who: Combatant, amount: int, cause: str) -> None:
    """Applies Strain; a negative amount recovers it."""
    if who.sheet.kind in LESSER_FOES:
        if amount > 0:
            harm.wound(resolution, who, amount, f"{cause}, Strain as Wounds" if cause else "Strain as Wounds")
        return
    healing, amount = amount < 0, amount if who.ref.veiled else max(amount, -who.harm.strain)
    who.harm.strain = max(0, who.harm.strain + amount)
    resolution.emit(
        Harmed(amount, "Strain", cause, gauge=gauges(who.sheet, who.harm)[-1], healing=healing, who=who.ref)
    )
    harm.review(resolution, who)


def injure(resolution: Resolution, who: Combatant, modifiers: list[Term], entered: int = 0) -> None:
    injuries = who.harm.injuries
    if not 0 <= entered <= 100:
        raise Refusal("A d100 shows 1 to 100.")
    if len(injuries) >= MAX_INJURIES:
        raise Refusal(f"{who.label} already has {MAX_INJURIES} Critical Injuries, which is the limit.")
    working = [Term(entered, "d100, entered") if entered else Term(resolution.roll(1, 100, "d100")[0], "d100")]
    if injuries:
        working.append(Term(PER_EARLIER_INJURY * len(injuries), "earlier injuries"))
    working += modifiers
    total = sum(term.amount for term in working)
    table = sorted(resolution.universe.injuries, key=lambda row: row.lowest)
    row = next((row for row in reversed(table) if row.lowest <= total), table[0])
    injuries.append(Injury(resolution.new_id(), total, row.name, row.severity))
    resolution.emit(Injured(row.name, row.severity, working, row.text, who=who.ref))
    for name in row.conditions:
        conditions.inflict(resolution, who, name)
