"""Exodus NDS, as the shared encounter sees it."""

from bot.rules.content.universe import Cost, Universe
from bot.rules.dice.pool import DIFFICULTIES, PoolRoll
from bot.rules.encounter import actions, harm
from bot.rules.encounter.game import AttackOdds, Game, Trial
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.exodus import (
    attack,
    checks,
    economy,
    health,
    lapsing,
    odds,
    open_rolls,
    purchases,
    ranges,
    spends,
    weapons,
)
from bot.rules.exodus.sheet_parser import DEFAULT_CHARACTERISTIC, LESSER_FOES, ExodusSheetParser
from bot.rules.model.events import Gauge, Rolled, Term
from bot.rules.model.questions import Choice
from bot.rules.model.requests import Adjust, Attack, Entering, Move, Pay, Spend
from bot.rules.model.sheet import Harm, Sheet, Weapon
from bot.rules.model.state import Combatant, Encounter, OpenRoll, Turn
from bot.rules.words import counted, listed


class Exodus(Game):
    title = "Exodus NDS"
    owned_slots = False
    foreign_options = ("hp",)
    wound_unit = "Wound"
    down_word = "incapacitated"
    critical_words = "Hits with enough for a Critical Injury"
    engaged_gap = 0
    difficulties = tuple(DIFFICULTIES)
    spend_names = purchases.NAMES

    def __init__(self, universe: Universe) -> None:
        super().__init__(universe)
        self.parser = ExodusSheetParser(universe)
        self.bands = ranges.Bands(universe)
        self.ranges = self.bands.names
        self.default_gap = 0
        self.deeds = {
            **economy.DEEDS,
            "weapon": actions.change_weapon("maneuver"),
            **weapons.DEEDS,
            **actions.from_universe(universe),
            "check": actions.skill_check("Skill check"),
            "action": actions.free_form("Another Action…", "action", "takes an Action"),
            "maneuver": actions.free_form("Another Maneuver…", "maneuver", "takes a Maneuver"),
            "quick": actions.free_form("Quick Action…", "free", "takes a Quick Action"),
        }

    def gauges(self, sheet: Sheet, harm: Harm) -> list[Gauge]:
        return health.gauges(sheet, harm)

    def is_down(self, who: Combatant) -> bool:
        return any(g.limit is not None and g.value >= g.limit for g in health.gauges(who.sheet, who.harm))

    def exported_harm(self, who: Combatant) -> dict[str, object]:
        return {"wounds": who.harm.wounds, "strain": who.harm.strain, "critical_injuries": who.harm.injuries}

    def assumptions(self, sheet: Sheet) -> str:
        notes = []
        if unstated := [name for name in self.universe.characteristics if name not in sheet.stats]:
            notes.append(f"is assumed to have {DEFAULT_CHARACTERISTIC} in {listed(unstated)}")
        limits = {"Wound limit": "wounds"} | ({} if sheet.kind in LESSER_FOES else {"Strain limit": "strain"})
        if missing := {words: stat.title() for words, stat in limits.items() if stat not in sheet.stats}:
            harms = listed(missing.values(), "or")
            notes.append(f"has no {' and no '.join(missing)}, so is never declared incapacitated by {harms}")
        if "resistance" in sheet.stats and sheet.protection("armor"):
            notes.append(f"has Resistance {sheet.stats['resistance']} in all, as stated, to which armor adds nothing")
        return ", and ".join(notes)

    def defenses(self, who: Combatant) -> str:
        melee = who.sheet.protection("melee defense") + weapons.rating(self.universe, who.weapon, "defensive")
        ranged = who.sheet.protection("ranged defense") + who.cover
        defense = f"{melee}" if melee == ranged else f"{melee} melee, {ranged} ranged"
        resistance = f"Resistance {health.resistance(self.universe, who.sheet)}"
        return f"{resistance}, Defense {defense}" if melee or ranged else resistance

    def tags(self, encounter: Encounter, who: Combatant) -> list[str]:
        found = [economy.cover_name(who.cover)] if who.cover else []
        if who.harm.injuries:
            found.append(counted(len(who.harm.injuries), "Critical Injury"))
        return found + weapons.tags(self.universe, encounter, who)

    def initiative(self, resolution: Resolution, group: list[Combatant], request: Entering) -> list[int]:
        pairing = self.universe.initiative["surprised" if _surprised(resolution, group[0], request) else "prepared"]
        ranks = []
        for who in group:
            modifiers = [("added", request.modifiers)]
            trial = Trial(
                who.sheet,
                who,
                pairing.skill,
                pairing.characteristic,
                modifiers=modifiers,
                purpose="initiative",
                free=True,
            )
            parts, name = checks.check_parts(resolution, trial)
            result = checks.roll_parts(resolution, parts, request.result, who, "initiative", name)
            open_rolls.keep(resolution, who, result, free=True)
            ranks.append(max(0, result.net.successes))
        return ranks

    def check(self, resolution: Resolution, trial: Trial) -> bool:
        self.refuse_foreign_skill(trial)
        return checks.check(resolution, trial)

    def check_dice_text(self, text: str) -> None:
        checks.difficulty_parts(self, text)

    def check_difficulty(self, text: str) -> None:
        checks.typed_difficulty(self, text)

    def cost_obstacle(self, who: Combatant, turn: Turn, cost: Cost) -> str:
        return economy.obstacle(self.universe, who, turn, cost)

    def pay(self, resolution: Resolution, who: Combatant, turn: Turn, cost: Cost, pay: Pay) -> str:
        return economy.pay(resolution, who, turn, cost, pay)

    def budget(self, who: Combatant, turn: Turn) -> str:
        return economy.budget(self.universe, who, turn)

    def may_move(self, who: Combatant, turn: Turn) -> bool:
        return not self.cost_obstacle(who, turn, "maneuver")

    def may_close(self, encounter: Encounter, who: Combatant, turn: Turn, distance: float, free: bool = False) -> bool:
        needed = turn.maneuvers + self.bands.cost(self.bands.at(distance), 0) + encounter.options.terrain
        affordable = not free and not health.strain_obstacle(who, self.universe.maneuver_strain)
        return needed < economy.MAX_MANEUVERS or (needed == economy.MAX_MANEUVERS and affordable)

    def advance(self, resolution: Resolution, who: Combatant, turn: Turn, target: Combatant, weapon: Weapon) -> None:
        ranges.advance(resolution, self.bands, who, turn, target, weapon)

    def move(self, resolution: Resolution, who: Combatant, turn: Turn, other: Combatant, request: Move) -> None:
        ranges.move(resolution, self.bands, who, turn, other, request)

    def attack(
        self, resolution: Resolution, who: Combatant, turn: Turn, target: Combatant, weapon: Weapon, request: Attack
    ) -> None:
        attack.attack(resolution, self.bands, who, turn, target, weapon, request)

    def attack_odds(
        self, rolled: Rolled, who: Combatant, target: Combatant, weapon: Weapon, defended: bool
    ) -> AttackOdds:
        assert isinstance(rolled.result, PoolRoll)
        return odds.attack_odds(self.universe, rolled.result.pool, who, target, weapon, defended)

    def practice_attack(self, resolution: Resolution, sheet: Sheet, weapon: Weapon, request: Attack) -> None:
        attack.practise(resolution, self.bands, sheet, weapon, request)

    def weapon_obstacle(self, encounter: Encounter, who: Combatant, weapon: Weapon) -> str:
        return weapons.obstacle(self.universe, encounter, who, weapon)

    def magazine(self, who: Combatant) -> int:
        return weapons.rating(self.universe, who.weapon, "limited ammo")

    def reaches(self, weapon: Weapon, distance: float) -> bool:
        return self.range_name(distance) in weapon.bands

    def range_name(self, distance: float) -> str:
        return self.bands.names[self.bands.at(distance)]

    def read_range(self, text: str) -> float:
        if text.strip()[:1].isdigit():
            raise self.foreign("A range in metres")
        return self.bands.gaps[self.bands.named(text)]

    def adjust(self, resolution: Resolution, who: Combatant, request: Adjust) -> None:
        sign = -1 if request.heal else 1
        if request.heal and request.strain and who.sheet.kind in LESSER_FOES and not request.wounds:
            raise Refusal(f"{who.sheet.kind}s have no Strain to recover: theirs became Wounds.")
        if request.wounds:
            harm.wound(resolution, who, sign * request.wounds)
        if request.strain:
            health.strain(resolution, who, sign * request.strain, "")

    def strain(self, resolution: Resolution, who: Combatant, amount: int, cause: str, voluntary: bool = False) -> None:
        if voluntary:
            resolution.forbid(health.strain_obstacle(who, amount))
        health.strain(resolution, who, amount, cause)

    def injure(self, resolution: Resolution, who: Combatant, modifier: int, entered: int) -> None:
        health.injure(resolution, who, [Term(modifier, "by hand")] if modifier else [], entered)

    def spend(self, resolution: Resolution, request: Spend) -> None:
        spends.spend(resolution, request)

    def spend_choices(self, encounter: Encounter, roll: OpenRoll) -> list[Choice]:
        return spends.choices(self, encounter, roll)

    def turn_began(self, resolution: Resolution, who: Combatant) -> None:
        lapsing.turn_began(resolution, who)

    def turn_ended(self, resolution: Resolution, who: Combatant) -> None:
        lapsing.turn_ended(resolution, who)

    def round_ended(self, resolution: Resolution) -> None:
        lapsing.round_ended(resolution)

    def encounter_ended(self, resolution: Resolution) -> None:
        lapsing.encounter_ended(resolution)


def _surprised(resolution: Resolution, who: Combatant, request: Entering) -> bool:
    encounter = resolution.encounter
    side = "players" if who.side == "player" else "adversaries"
    by_the_gm = encounter.round <= 1 and encounter.options.surprised in (side, "both")
    if by_the_gm and request.surprised is False and not resolution.is_gm:
        resolution.forbid("The GM has said that the players are surprised.")
    return by_the_gm if request.surprised is None else request.surprised
