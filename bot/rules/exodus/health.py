"""Exodus harm: Resistance, Strain and Critical Injuries."""

from bot.rules.content.universe import Universe
from bot.rules.encounter import conditions, control, harm
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.exodus.facts import Assumption, ExtraSuccesses, StrainAsWounds, Working
from bot.rules.exodus.sheet_parser import LESSER_FOES
from bot.rules.facts import Fact
from bot.rules.model.events import Gauge, Harmed, Injured, Reason, Term
from bot.rules.model.requests import AddInjury, Adjust
from bot.rules.model.sheet import MAX_INJURIES, Harm, Injury, Sheet, Weapon
from bot.rules.model.state import Combatant
from bot.rules.narrative import checks, weapons
from bot.rules.narrative.harm import NarrativeHarm, strain_obstacle
from bot.rules.narrative.state import CRITICAL, Hit

PER_EARLIER_INJURY = 10


class ExodusHarm(NarrativeHarm):
    def gauges(self, sheet: Sheet, harm: Harm) -> list[Gauge]:
        wounds = Gauge("wounds", harm.wounds, sheet.stats.get("wounds"))
        strain = Gauge("strain", harm.strain, sheet.stats.get("strain"))
        return [wounds] if sheet.kind in LESSER_FOES else [wounds, strain]

    def is_down(self, who: Combatant) -> bool:
        return any(g.limit is not None and g.value >= g.limit for g in self.gauges(who.sheet, who.harm))

    def assumptions(self, sheet: Sheet) -> list[Fact]:
        found: list[Fact] = []
        if unstated := tuple(name for name in self.universe.characteristics if name not in sheet.stats):
            found.append(Assumption("characteristics", checks.DEFAULT_CHARACTERISTIC, unstated))
        no_strain = "strain" not in sheet.stats and sheet.kind not in LESSER_FOES
        if "wounds" not in sheet.stats:
            found.append(Assumption("no_limits" if no_strain else "no_wound_limit"))
        elif no_strain:
            found.append(Assumption("no_strain_limit"))
        if "resistance" in sheet.stats and sheet.protection("armor"):
            found.append(Assumption("resistance", sheet.stats["resistance"]))
        return found

    def damage(self, sheet: Sheet, weapon: Weapon, successes: int) -> list[Term]:
        base, universe = int(weapon.damage), self.universe
        if weapon.damage.startswith("+"):
            terms = [Term(might(universe, sheet), universe.characteristics[0]), *([Term(base)] if base else [])]
        else:
            terms = [Term(base)]
        return [*terms, Term(successes - 1, ExtraSuccesses(successes - 1))] if successes > 1 else terms

    def strike(
        self, resolution: Resolution, victim: Combatant, weapon: Weapon, damage: list[Term], cause: Reason = ""
    ) -> Hit:
        working = damage + resistance_terms(self.universe, victim.sheet, weapon)
        wounds, was_down = max(0, sum([term.amount for term in working])), victim.down
        victim.attacked = True
        harm.wound(resolution, victim, wounds, cause, working)
        if was_down:
            injure(resolution, victim, vicious(self.universe, weapon))
        return Hit(weapon, wounds, [CRITICAL] if was_down else [])

    def adjust(self, resolution: Resolution, who: Combatant, request: Adjust) -> None:
        sign = -1 if request.heal else 1
        if request.heal and request.strain and who.sheet.kind in LESSER_FOES and not request.wounds:
            raise Refusal(f"{who.sheet.kind}s have no Strain to recover: theirs became Wounds.")
        if request.wounds:
            harm.wound(resolution, who, sign * request.wounds)
        if request.strain:
            self.strain(resolution, who, sign * request.strain, "")

    def strain(self, resolution: Resolution, who: Combatant, amount: int, cause: Reason, willing: bool = False) -> None:
        if willing:
            resolution.forbid(strain_obstacle(self.game, who, amount))
        if who.sheet.kind in LESSER_FOES:
            if amount > 0:
                harm.wound(resolution, who, amount, StrainAsWounds(cause))
            return
        healing, amount = amount < 0, amount if who.ref.veiled else max(amount, -who.harm.strain)
        who.harm.strain = max(0, who.harm.strain + amount)
        gauge = self.gauges(who.sheet, who.harm)[-1]
        resolution.emit(Harmed(amount, "strain", cause, gauge=gauge, healing=healing, who=who.ref))
        harm.review(resolution, who)


def might(universe: Universe, sheet: Sheet) -> int:
    return checks.rating(sheet, universe.characteristics[0])


def resistance(universe: Universe, sheet: Sheet) -> int:
    return sheet.stats.get("resistance", (might(universe, sheet) + 1) // 2 + sheet.protection("armor"))


def resistance_terms(universe: Universe, victim: Sheet, weapon: Weapon) -> list[Term]:
    resisted = resistance(universe, victim)
    terms = [Term(-resisted, Working("resistance"))]
    for name, rating in weapons.qualities(universe, weapon, "pierce"):
        if pierced := min(rating, resisted):
            terms.append(Term(pierced, name))
            resisted -= pierced
    return terms


def vicious(universe: Universe, weapon: Weapon) -> list[Term]:
    return [Term(rating, name) for name, rating in weapons.qualities(universe, weapon, "vicious")]


def add_injury(resolution: Resolution, request: AddInjury) -> None:
    who = control.controlled(resolution, request.target, "target")
    resolution.allow_entered(request.result)
    resolution.decided("adds_injury", who)
    injure(resolution, who, [Term(request.modifier, Working("by_hand"))] if request.modifier else [], request.result)


def injure(resolution: Resolution, who: Combatant, modifiers: list[Term], entered: int = 0) -> None:
    injuries = who.harm.injuries
    if not 0 <= entered <= 100:
        raise Refusal("A d100 shows 1 to 100.")
    if len(injuries) >= MAX_INJURIES:
        raise Refusal(f"{who.label} already has {MAX_INJURIES} Critical Injuries, which is the limit.")
    working = [Term(entered or resolution.roll(1, 100, "d100")[0], Working("d100_entered" if entered else "d100"))]
    if injuries:
        working.append(Term(PER_EARLIER_INJURY * len(injuries), Working("earlier_injuries")))
    working += modifiers
    total = sum(term.amount for term in working)
    table = sorted(resolution.universe.injuries, key=lambda row: row.lowest)
    row = next((row for row in reversed(table) if row.lowest <= total), table[0])
    injuries.append(Injury(resolution.new_id(), total, row.name, row.severity))
    resolution.emit(Injured(row.name, row.severity, working, row.text, who=who.ref))
    for name in row.conditions:
        conditions.inflict(resolution, who, name)
