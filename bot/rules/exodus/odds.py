"""What an Exodus attack is likely to do."""

from bot.rules.content.universe import Universe
from bot.rules.dice.pool import Pool
from bot.rules.dice.pool_odds import PoolOdds
from bot.rules.encounter.game import AttackOdds
from bot.rules.exodus import attack, health
from bot.rules.model.sheet import Weapon
from bot.rules.model.state import Combatant


def attack_odds(
    universe: Universe, pool: Pool, who: Combatant, target: Combatant, weapon: Weapon, defended: bool
) -> AttackOdds:
    odds = PoolOdds(pool, universe.faces)
    hits = {1: odds.total} if pool.simple else {net: w for net, w in odds.successes.weights.items() if net > 0}
    resisted = health.resistance_terms(universe, target.sheet, weapon) if defended else []
    wounds = {
        net: max(0, sum(term.amount for term in attack.damage_terms(universe, who.sheet, weapon, net) + resisted))
        for net in hits
    }
    limit = target.sheet.stats.get("wounds")
    dropping = sum(weight for net, weight in hits.items() if limit and target.harm.wounds + wounds[net] >= limit)
    critical = None
    if (plain := odds.table(without_breakthroughs=True)) is not None and not pool.simple:
        wounding = sum(weight for net, weight in hits.items() if wounds[net])
        unaffordable = sum(w for (net, boons), w in plain.items() if wounds.get(net) and not 0 < weapon.crit <= boons)
        critical = (sum(hits.values()) if target.down else wounding - unaffordable) / odds.total
    return AttackOdds(
        sum(hits.values()) / odds.total,
        sum(wounds[net] * weight for net, weight in hits.items()) / odds.total,
        critical,
        dropping / odds.total if limit else None,
        ""
        if defended
        else "Its Defense and Resistance are unknown until it is attacked, so these figures leave them out.",
    )
