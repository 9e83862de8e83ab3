"""An attack with symbol dice: the pool, with a reason for each die, and the hit."""

from msgspec.structs import replace

from bot.rules.dice.pool import Part, difficulty
from bot.rules.encounter import effects, position
from bot.rules.encounter.effects import Situation
from bot.rules.encounter.game import Game
from bot.rules.encounter.parts import Attacks, Strike
from bot.rules.encounter.resolution import Resolution
from bot.rules.facts import Fact
from bot.rules.model.effects import Effect, Filter
from bot.rules.model.events import Reason, Term
from bot.rules.model.questions import Choice
from bot.rules.model.reasons import Cause, Label
from bot.rules.model.requests import Attack, Edit, Move
from bot.rules.model.sheet import Sheet, Weapon
from bot.rules.model.state import Combatant, Encounter
from bot.rules.narrative import checks, economy, open_rolls, pools, weapons
from bot.rules.narrative.facts import DamageRolled, Hindrance, Source
from bot.rules.narrative.harm import NarrativeHarm
from bot.rules.narrative.ranges import Bands
from bot.rules.narrative.state import own

_DEFENSE = Source("defense")
_NOT_FLANKED = Filter(needs=("ranged",), unless=("flanking",))


class NarrativeAttacks(Attacks):
    def __init__(self, game: Game, bands: Bands, harm: NarrativeHarm) -> None:
        super().__init__(game)
        self.bands = bands
        self.harm = harm

    def resolve(self, resolution: Resolution, strike: Strike, request: Attack) -> None:
        who, target, weapon = strike.who, strike.target, strike.weapon
        band, notes = self._band(resolution, strike, request)
        if request.flanking and own(target).cover:
            if not resolution.is_gm:
                resolution.forbid(Hindrance("cover_needs_gm", target.mention))
            notes += [] if weapon.melee else [Source("cover_waived")]
        self.game.turns.pay(resolution, who, strike.turn, "action")
        parts = self._parts(who.sheet, weapon, band, request, who, target)
        typed = pools.parts_of(self.game, [(Cause("typed"), request.modifiers)])
        pools.require_no_easier(resolution, parts, typed)
        result, at = pools.roll(resolution, parts + typed, request.result), self.bands.names[band]
        rolled = resolution.rolled(result, "attack", who, label=weapon.name, target=target, range=at, notes=notes)
        hit = None
        if result.succeeded:
            damage = self.harm.damage(who.sheet, weapon, result.net.successes)
            hit = self.harm.strike(resolution, target, weapon, damage)
            if weapons.rating(self.universe, weapon, "blast"):
                hit.caught = [c.id for c in position.engaged_with(resolution.encounter, target) if c is not who]
        weapons.after_firing(resolution, who, weapon, result.net)
        open_rolls.keep(resolution, who, rolled, hit)

    def practise(self, resolution: Resolution, sheet: Sheet, weapon: Weapon, request: Attack) -> None:
        bands = self.bands
        nearest = min((i for i in bands.of(weapon) if i or weapon.melee), default=0)
        band = bands.at(bands.read(request.range)) if request.range else nearest
        parts = self._parts(sheet, weapon, band, request, None, None)
        parts += pools.parts_of(self.game, [(Cause("typed"), request.modifiers)])
        result = pools.roll(resolution, parts, request.result)
        resolution.rolled(result, "attack", label=weapon.name, roller=sheet.name, range=bands.names[band])
        if result.succeeded:
            piercing = [Term(x, name) for name, x in weapons.qualities(self.universe, weapon, "pierce")]
            resolution.emit(DamageRolled(self.harm.damage(sheet, weapon, result.net.successes), piercing))

    def weapon_effects(self, weapon: Weapon) -> list[Effect]:
        helping = [Effect(name, f"+{x} boon") for name, x in weapons.qualities(self.universe, weapon, "accurate")]
        hindering = [Effect(name, f"+{x} bane") for name, x in weapons.qualities(self.universe, weapon, "inaccurate")]
        return helping + hindering

    def defense_effects(self, target: Combatant) -> list[Effect]:
        target = own(target)
        parrying = None if target.down or weapons.gear(target, target.held).jammed else target.weapon
        sources: list[tuple[Reason, int, Filter]] = [
            (_DEFENSE, target.sheet.protection("melee defense"), effects.MELEE),
            (_DEFENSE, target.sheet.protection("ranged defense"), effects.RANGED),
            *((name, x, effects.MELEE) for name, x in weapons.qualities(self.universe, parrying, "defensive")),
            (Source(economy.cover_kind(target.cover)), target.cover, _NOT_FLANKED),
        ]
        return [Effect(source, f"+{count} bane", "targeted", only) for source, count, only in sources if count]

    def obstacle(self, encounter: Encounter, who: Combatant, weapon: Weapon) -> Fact | None:
        return weapons.obstacle(self.universe, encounter, who, weapon)

    def edit(self, who: Combatant, request: Edit) -> None:
        if request.cover is not None:
            own(who).cover = request.cover
        if request.ammo is not None:
            weapons.set_ammo(self.universe, who, request.ammo)

    def ending_with_fight(self, who: Combatant) -> list[Fact]:
        return [Source("jammed", name) for name, gear in own(who).gear.items() if gear.jammed]

    def _band(self, resolution: Resolution, strike: Strike, request: Attack) -> tuple[int, list[Reason]]:
        """The band to roll at, after closing in if that was asked, and any note on it."""
        who, target, weapon = strike.who, strike.target, strike.weapon
        bands, encounter = self.bands, resolution.encounter

        def hardness(distance: float) -> tuple[int, ...]:
            band = bands.at(distance)
            return bands.outside(weapon, band), *pools.opposition(self._difficulty(weapon, band))

        distance, notes = position.for_attack(resolution, who, target, request.range, hardness)
        band = bands.at(distance)
        if encounter.options.light and not request.range:
            # Nobody is tracking range, so the target is wherever the weapon works.
            band = min(bands.of(weapon), key=lambda i: abs(i - band), default=band)
        if request.close and weapon.melee and bands.outside(weapon, band):
            approach = Move(toward=target.id, range=weapon.bands[-1], pay="strain")
            bands.move(resolution, who, strike.turn, target, approach)
            band = bands.at(position.distance(encounter, who, target))
        if bands.outside(weapon, band) and not encounter.options.light:
            closing = Choice(Label("close_in"), replace(request, close=True, range="", target=target.id))
            named = "" if who.concealed else weapon.name
            reason = Hindrance("out_of_range", target.mention, named, bands.names[band], tuple(weapon.bands))
            may_close = weapon.melee and bands.may_close(encounter, who, strike.turn, bands.gaps[band])
            resolution.forbid(reason, closing if may_close else None)
        return band, notes

    def _parts(
        self, sheet: Sheet, weapon: Weapon, band: int, request: Attack, who: Combatant | None, target: Combatant | None
    ) -> list[Part]:
        """All that the rules put in the pool."""
        characteristic, skill = checks.pairing(self.universe, sheet, self._skill(sheet, weapon))
        parts = [checks.base_part(sheet, characteristic, skill), *self._difficulty(weapon, band)]
        if outside := self.bands.outside(weapon, band):
            parts.append(Part(Source("out_of_range"), {"trial" if request.harder else "bane": outside}))
        traits = effects.attack_traits(weapon, action=True, flanking=request.flanking)
        roll = Situation(who, traits, characteristic, target, weapon)
        return parts + pools.parts_of(self.game, effects.apply(self.game, roll))

    def _skill(self, sheet: Sheet, weapon: Weapon) -> str:
        """A weapon whose skill only another Universe knows is used like any other of its kind."""
        known = weapon.skill in self.universe.skills or weapon.skill in sheet.links
        return weapon.skill if known else self.universe.current("Melee" if weapon.melee else "Ranged")

    def _difficulty(self, weapon: Weapon, band: int) -> list[Part]:
        if weapon.difficulty:
            return [difficulty(weapon.difficulty)]
        if weapon.melee:
            return pools.parts_of(self.game, [(Source("melee"), self.universe.melee_attack)])
        at = self.universe.bands[band]
        return pools.parts_of(self.game, [(Source("shooting", at.name), at.attack)])
