"""An Exodus attack: the pool, with a reason for each die, and what a hit does."""

from msgspec.structs import replace

from bot.rules.content.universe import Universe
from bot.rules.dice.pool import Part, PoolRoll, difficulty
from bot.rules.encounter import conditions, position
from bot.rules.encounter.resolution import Resolution
from bot.rules.exodus import checks, economy, health, open_rolls, weapons
from bot.rules.exodus.ranges import Bands
from bot.rules.model.events import Did, Term
from bot.rules.model.questions import Choice
from bot.rules.model.requests import Attack, Move
from bot.rules.model.sheet import Sheet, Weapon
from bot.rules.model.state import Combatant, Hit, Turn
from bot.rules.words import counted, listed

CRITICAL = "critical"


def skill_of(universe: Universe, sheet: Sheet, weapon: Weapon) -> str:
    """A weapon whose skill only another Universe knows is used like any other of its kind."""
    known = weapon.skill in universe.skills or weapon.skill in sheet.links
    return weapon.skill if known else universe.current("Melee" if weapon.melee else "Ranged")


def damage_terms(universe: Universe, sheet: Sheet, weapon: Weapon, successes: int) -> list[Term]:
    base = int(weapon.damage)
    if weapon.damage.startswith("+"):
        terms = [Term(health.might(universe, sheet), universe.characteristics[0]), *([Term(base)] if base else [])]
    else:
        terms = [Term(base)]
    if successes > 1:
        terms.append(
            Term(successes - 1, "extra " + counted(successes - 1, universe.symbol_name("success")).split(" ", 1)[1])
        )
    return terms


def weapon_parts(resolution: Resolution, sheet: Sheet, weapon: Weapon, band: int) -> tuple[list[Part], str]:
    """The attacker's dice, the base difficulty and the weapon's own dice; and the characteristic used."""
    universe = resolution.universe
    characteristic, skill = checks.pairing(universe, sheet, skill_of(universe, sheet, weapon))
    parts = [checks.base_part(sheet, characteristic, skill)]
    if weapon.difficulty:
        parts.append(difficulty(weapon.difficulty))
    elif weapon.melee:
        parts += checks.modifier_parts(resolution.game, "melee", universe.melee_attack)
    else:
        parts += checks.modifier_parts(
            resolution.game, f"shooting at {universe.bands[band].name}", universe.bands[band].attack
        )
    parts += [Part(name, {"boon": x}) for name, x in weapons.qualities(universe, weapon, "accurate")]
    parts += [Part(name, {"bane": x}) for name, x in weapons.qualities(universe, weapon, "inaccurate")]
    return parts, characteristic


def defense_parts(resolution: Resolution, target: Combatant, melee: bool, flanking: bool = False) -> list[Part]:
    sources = [("Defense", target.sheet.protection("melee defense" if melee else "ranged defense"))]
    if melee and not target.down:
        usable = target.held not in target.gear or not target.gear[target.held].jammed
        sources += weapons.qualities(resolution.universe, target.weapon, "defensive") if usable else []
    elif not melee and not flanking:
        sources.append((economy.cover_name(target.cover), target.cover))
    return [Part(reason, {"bane": count}) for reason, count in sources if count]


def bands_outside(bands: Bands, weapon: Weapon, band: int) -> int:
    return min((abs(band - index) for index in bands.of(weapon)), default=1)


def range_parts(resolution: Resolution, bands: Bands, weapon: Weapon, band: int, request: Attack) -> list[Part]:
    outside = bands_outside(bands, weapon, band)
    return [Part("out of range", {"trial" if request.harder else "bane": outside})] if outside else []


def attack_band(
    resolution: Resolution, bands: Bands, who: Combatant, target: Combatant, weapon: Weapon, stated: str
) -> tuple[int, list[str]]:
    def hardness(distance: float) -> tuple[int, ...]:
        band = bands.at(distance)
        return bands_outside(bands, weapon, band), *checks.opposition(
            weapon_parts(resolution, who.sheet, weapon, band)[0]
        )

    distance, notes = position.for_attack(resolution, who, target, stated, hardness)
    band = bands.at(distance)
    if resolution.encounter.options.light and not stated:
        # Nobody is tracking range, so the target is wherever the weapon works.
        band = min(bands.of(weapon), key=lambda i: abs(i - band), default=band)
    return band, notes


def pool_parts(
    resolution: Resolution, bands: Bands, who: Combatant, target: Combatant, weapon: Weapon, band: int, request: Attack
) -> list[Part]:
    game, universe = resolution.game, resolution.universe
    parts, characteristic = weapon_parts(resolution, who.sheet, weapon, band)
    parts += range_parts(resolution, bands, weapon, band, request)
    if who.turn and who.turn.aims:
        parts.append(Part("aim", {"boon": who.turn.aims}))
        who.turn.aims = 0
    parts += defense_parts(resolution, target, weapon.melee, request.flanking)
    modifiers = conditions.own_modifiers(universe, who, characteristic, first_strike=True)
    modifiers += conditions.use_grants(who, target.id) + conditions.target_modifiers(universe, target, weapon.melee)
    parts += checks.parts_of(game, modifiers)
    typed = checks.parts_of(game, [("added", request.modifiers)])
    checks.require_no_easier(resolution, parts, typed)
    return parts + typed


def attack(
    resolution: Resolution, bands: Bands, who: Combatant, turn: Turn, target: Combatant, weapon: Weapon, request: Attack
) -> None:
    game, encounter = resolution.game, resolution.encounter
    band, notes = attack_band(resolution, bands, who, target, weapon, request.range)
    if request.close and weapon.melee and bands_outside(bands, weapon, band):
        game.move(resolution, who, turn, target, Move(toward=target.id, range=weapon.bands[-1], pay="strain"))
        band = bands.at(position.distance(encounter, who, target))
    if bands_outside(bands, weapon, band) and not encounter.options.light:
        closing = Choice("Close in and attack", replace(request, close=True, range="", target=target.id))
        name = "the weapon" if who.concealed else weapon.name
        resolution.forbid(
            f"{target.label} is at {bands.names[band]}, and {name} works at {listed(weapon.bands)}.",
            closing if weapon.melee and game.may_close(encounter, who, turn, bands.gaps[band]) else None,
        )
    if request.flanking and target.cover and not resolution.is_gm:
        resolution.forbid(f"Only the GM can waive {target.label}'s cover.")
    game.pay(resolution, who, turn, "action", "")
    parts = pool_parts(resolution, bands, who, target, weapon, band, request)
    if request.flanking and target.cover and not weapon.melee:
        notes.append("Cover waived")
    result = checks.roll_parts(
        resolution,
        parts,
        request.result,
        who,
        "attack",
        weapon.name,
        target=target,
        range=bands.names[band],
        notes=notes,
    )
    hit = None
    if result.succeeded:
        damage = damage_terms(resolution.universe, who.sheet, weapon, result.net.successes)
        wounds, injured = health.strike(resolution, target, weapon, damage)
        hit = Hit(weapon, wounds, [CRITICAL] if injured else [])
        if weapons.rating(resolution.universe, weapon, "blast"):
            hit.caught = [other.id for other in position.engaged_with(encounter, target) if other is not who]
    weapons.after_firing(resolution, who, weapon, result.net)
    open_rolls.keep(resolution, who, result, target.id, hit)


def practise(resolution: Resolution, bands: Bands, sheet: Sheet, weapon: Weapon, request: Attack) -> PoolRoll:
    nearest = min((i for i in bands.of(weapon) if i or weapon.melee), default=0)
    band = bands.at(resolution.game.read_range(request.range)) if request.range else nearest
    parts, _ = weapon_parts(resolution, sheet, weapon, band)
    parts += range_parts(resolution, bands, weapon, band, request) + checks.parts_of(
        resolution.game, [("added", request.modifiers)]
    )
    result = checks.roll_parts(
        resolution, parts, request.result, None, "attack", weapon.name, roller=sheet.name, range=bands.names[band]
    )
    if result.succeeded:
        terms = damage_terms(resolution.universe, sheet, weapon, result.net.successes)
        pierce = [f"{name} {x}" for name, x in weapons.qualities(resolution.universe, weapon, "pierce")]
        working = [" + ".join(f"{term.amount} {term.reason}".strip() for term in terms)] if len(terms) > 1 else []
        resolution.emit(
            Did(f"{sum(term.amount for term in terms)} damage before Resistance", detail=", ".join(working + pierce))
        )
    return result
