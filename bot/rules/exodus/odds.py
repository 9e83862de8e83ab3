"""What an Exodus attack is likely to do."""

from bot.rules.dice.pool import PoolRoll
from bot.rules.dice.pool_odds import PoolOdds
from bot.rules.encounter.parts import AttackOdds, Strike
from bot.rules.exodus import health
from bot.rules.exodus.facts import Assumption
from bot.rules.model.events import Rolled
from bot.rules.narrative.attack import NarrativeAttacks


class ExodusAttacks(NarrativeAttacks):
    def odds(self, rolled: Rolled, strike: Strike, defended: bool) -> AttackOdds:
        assert isinstance(rolled.result, PoolRoll)
        pool, target, weapon = rolled.result.pool, strike.target, strike.weapon
        odds = PoolOdds(pool, self.universe.faces)
        hits = {1: odds.total} if pool.simple else {net: w for net, w in odds.successes.weights.items() if net > 0}
        resisted = health.resistance_terms(self.universe, target.sheet, weapon) if defended else []
        wounds = {
            net: max(0, sum(term.amount for term in self.harm.damage(strike.who.sheet, weapon, net) + resisted))
            for net in hits
        }
        limit = target.sheet.stats.get("wounds")
        dropping = sum(weight for net, weight in hits.items() if limit and target.harm.wounds + wounds[net] >= limit)
        critical = None
        if (plain := odds.table(without_breakthroughs=True)) is not None and not pool.simple:
            wounding = sum(weight for net, weight in hits.items() if wounds[net])
            too_few = sum(w for (net, boons), w in plain.items() if wounds.get(net) and not 0 < weapon.crit <= boons)
            critical = (sum(hits.values()) if target.down else wounding - too_few) / odds.total
        return AttackOdds(
            hit=sum(hits.values()) / odds.total,
            damage=sum(wounds[net] * weight for net, weight in hits.items()) / odds.total,
            critical=critical,
            drop=dropping / odds.total if limit else None,
            note=None if defended else Assumption("defenses_unknown"),
        )
