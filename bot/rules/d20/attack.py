"""A d20 attack, its naturals, its damage and its odds."""

from msgspec.structs import replace

from bot.rules.d20 import checks, movement
from bot.rules.d20.facts import D20Obstacle, D20Roll, D20Source, Fell
from bot.rules.d20.state import own
from bot.rules.dice.numeric import roll_numeric
from bot.rules.dice.numeric_notation import parse_numeric
from bot.rules.dice.numeric_odds import NumericOdds
from bot.rules.dice.pool_odds import Spread
from bot.rules.encounter import conditions, effects, harm, position
from bot.rules.encounter.effects import Situation
from bot.rules.encounter.parts import AttackOdds, Attacks, Strike
from bot.rules.encounter.resolution import Resolution
from bot.rules.model.effects import Effect, Filter
from bot.rules.model.events import Reason, Rolled, Term
from bot.rules.model.questions import Choice
from bot.rules.model.reasons import Label
from bot.rules.model.requests import Act, Attack, Move
from bot.rules.model.sheet import Sheet, Weapon
from bot.rules.model.state import Combatant

DEFAULT_AC = 10
STAY_UPRIGHT = 10
FALL_DIE = 4
_ARMED_MELEE = Filter(needs=("melee", "armed", "engaged"))
_BLASTER_IN_MELEE = Effect(D20Source("against_blaster"), "advantage", "targeted", _ARMED_MELEE)


def armour_class(sheet: Sheet) -> int:
    stated = [stats["ac"] for stats in (sheet.stats, sheet.armor.stats if sheet.armor else {}) if "ac" in stats]
    return max(stated, default=DEFAULT_AC)


def ability(resolution: Resolution, sheet: Sheet, melee: bool) -> Term:
    """Strength for melee and Dexterity for a blaster."""
    name = resolution.universe.characteristics[0 if melee else 1]
    return Term(sheet.stats.get(name, 0), name)


class D20Attacks(Attacks):
    def resolve(self, resolution: Resolution, strike: Strike, request: Attack) -> None:
        game, encounter, who, target, turn = self.game, resolution.encounter, strike.who, strike.target, strike.turn

        def hardness(distance: float) -> tuple[int, ...]:
            return (not game.distance.reaches(strike.weapon, distance),)

        distance, notes = position.for_attack(resolution, who, target, request.range, hardness)
        if not who.turn:
            # A readied action is one Action, with no movement of its own.
            own(turn).metres = movement.speed(self.universe, who.sheet)
        if strike.weapon.melee and distance != position.ENGAGED:
            if encounter.options.light:
                distance = position.ENGAGED
            elif request.close:
                game.distance.move(resolution, who, turn, target, Move(toward=target.id, range="2"))
                distance = position.ENGAGED
            else:
                closing = Choice(Label("close_in"), replace(request, close=True, range="", target=target.id))
                reason = D20Obstacle("out_of_reach", target.mention, range=game.distance.name(distance))
                resolution.forbid(reason, closing if game.distance.may_close(encounter, who, turn, distance) else None)
        game.turns.pay(resolution, who, turn, "action")
        roll(resolution, strike, distance, request, notes)

    def practise(self, resolution: Resolution, sheet: Sheet, weapon: Weapon, request: Attack) -> None:
        base = ability(resolution, sheet, weapon.melee)
        to_hit = checks.roll(resolution, [base], [("", request.modifiers)], None, request.result)
        result = _with_damage(resolution, to_hit, weapon)
        resolution.rolled(result, "attack", label=weapon.name, roller=sheet.name)
        if result.natural == 1:
            _stumble(resolution, sheet, None)

    def odds(self, rolled: Rolled, strike: Strike, defended: bool) -> AttackOdds:
        assert isinstance(rolled.result, D20Roll)
        roll, target, odds = rolled.result, strike.target, NumericOdds()
        once = odds.spread(parse_numeric(strike.weapon.damage).tree)
        if not defended or roll.target is None:
            return AttackOdds(None, None, None, None, D20Source("unknown_ac", amount=_mean(once)))
        twice = odds.combined("+", once, once)
        naturals, needed = odds.spread(roll.die), roll.target - (roll.total - roll.natural)
        ordinary = naturals.chance(lambda natural: 1 < natural < 20 and natural >= needed)
        critical = naturals.chance(lambda natural: natural == 20)
        drop = None
        if "hp" in target.sheet.stats:
            left = target.sheet.stats["hp"] - target.harm.wounds
            drop = ordinary * once.chance(lambda n: n >= left) + critical * twice.chance(lambda n: n >= left)
        return AttackOdds(ordinary + critical, ordinary * _mean(once) + critical * _mean(twice), critical, drop)

    def defense_effects(self, target: Combatant) -> list[Effect]:
        return [_BLASTER_IN_MELEE] if target.weapon and not target.weapon.melee else []


def roll(resolution: Resolution, strike: Strike, distance: float, request: Attack | Act, notes: list[Reason]) -> None:
    """An attack that has been paid for. One by /act is an Attack of Opportunity, which is not an Action."""
    game, who, target, weapon = resolution.game, strike.who, strike.target, strike.weapon
    armed, engaged = weapon is not game.parser.unarmed, distance == position.ENGAGED
    traits = effects.attack_traits(weapon, action=isinstance(request, Attack), armed=armed, engaged=engaged)
    base = ability(resolution, who.sheet, weapon.melee)
    added = [*effects.apply(game, Situation(who, traits, str(base.reason), target, weapon)), ("", request.modifiers)]
    to_hit = checks.roll(resolution, [base], added, armour_class(target.sheet), request.result)
    result, at = _with_damage(resolution, to_hit, weapon), game.distance.name(distance)
    resolution.rolled(result, "attack", who, label=weapon.name, target=target, range=at, notes=notes)
    if result.succeeded:
        harm.wound(resolution, target, max(0, sum(damage.total for damage in result.damage)))
    elif result.natural == 1:
        _stumble(resolution, who.sheet, who)


def _with_damage(resolution: Resolution, result: D20Roll, weapon: Weapon) -> D20Roll:
    succeeded = {20: True, 1: False}.get(result.natural, result.succeeded)
    times = 0 if succeeded is False else 2 if result.natural == 20 else 1
    dice = parse_numeric(weapon.damage).tree
    return replace(result, succeeded=succeeded, damage=[roll_numeric(dice, resolution) for _ in range(times)])


def _mean(damage: Spread) -> float:
    return sum(max(0, value) * weight for value, weight in damage.weights.items()) / damage.total


def _stumble(resolution: Resolution, sheet: Sheet, who: Combatant | None) -> None:
    dexterity = ability(resolution, sheet, melee=False)
    suffered = effects.apply(resolution.game, Situation(who, {"check"}, name := str(dexterity.reason)))
    result = checks.roll(resolution, [dexterity], suffered, STAY_UPRIGHT, "")
    rolled = resolution.rolled(result, "check", who, label=name, roller=sheet.name)
    rolled.follows, rolled.goal = True, D20Source("stay_upright")
    if result.succeeded:
        return
    prone, (damage,) = resolution.universe.current("Prone"), resolution.roll(1, FALL_DIE, f"d{FALL_DIE}")
    if who:
        conditions.inflict(resolution, who, prone, turns=0)
        harm.wound(resolution, who, damage, D20Source("fall", amount=FALL_DIE))
    else:
        resolution.emit(Fell(sheet.name, prone, damage, FALL_DIE))
