"""The d20 game, as the shared encounter sees it."""

from bot.rules.content.universe import Cost, Universe
from bot.rules.d20 import attack, checks, movement, odds, reactions
from bot.rules.d20.sheet_parser import D20SheetParser
from bot.rules.encounter import actions, conditions, harm, position
from bot.rules.encounter.game import AttackOdds, Deed, Game, Trial
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.events import D20Roll, Gauge, Rolled
from bot.rules.model.questions import Choice
from bot.rules.model.requests import Act, Adjust, Attack, Entering, Move, Pay
from bot.rules.model.sheet import Harm, Sheet, Weapon
from bot.rules.model.state import Combatant, Encounter, Turn
from bot.rules.words import leading, listed


class D20(Game):
    title = "the d20 game"
    owned_slots = True
    foreign_options = ("wounds", "strain", "surprised", "flanking", "harder", "pay", "convert", "cover", "ammo")
    wound_unit = "hit point"
    down_word = "down"
    critical_words = "Natural 20"
    engaged_gap = movement.REACH
    difficulties = ("5", "10", "15", "20", "25")

    def __init__(self, universe: Universe) -> None:
        super().__init__(universe)
        self.parser = D20SheetParser(universe)
        self.ranges = ["2 m", "5 m", "10 m", "20 m", "30 m"]
        self.default_gap = 10
        self.deeds = {
            "dash": Deed("Dash", "action", _dash, major=True),
            **actions.from_universe(universe),
            "ability": actions.skill_check("Use an ability", lambda universe, sheet: universe.characteristics),
            "skill": actions.skill_check("Use a skill", lambda universe, sheet: [*universe.skills, *sheet.links]),
            "device": actions.free_form("Use a device…", "action", "uses a device"),
            "bonus": actions.free_form("Bonus Action…", "bonus", "takes a Bonus Action"),
            "weapon": actions.change_weapon("free"),
            **reactions.DEEDS,
        }

    def gauges(self, sheet: Sheet, harm: Harm) -> list[Gauge]:
        most = sheet.stats.get("hp")
        return [Gauge("Damage", harm.wounds, None) if most is None else Gauge("HP", max(0, most - harm.wounds), most)]

    def limit_wounds(self, who: Combatant, wounds: int) -> int:
        return min(wounds, who.sheet.stats.get("hp", wounds))

    def is_down(self, who: Combatant) -> bool:
        return "hp" in who.sheet.stats and who.harm.wounds >= who.sheet.stats["hp"]

    def exported_harm(self, who: Combatant) -> dict[str, object]:
        gauge = self.gauges(who.sheet, who.harm)[0]
        return {"hp": None if gauge.limit is None else gauge.value, "max_hp": gauge.limit, "damage": who.harm.wounds}

    def assumptions(self, sheet: Sheet) -> str:
        assumed = [f"{name} +0" for name in self.universe.characteristics[:2] if name not in sheet.stats]
        if "ac" not in sheet.stats and not sheet.armor:
            assumed.append(f"AC {attack.DEFAULT_AC}")
        if sheet.speed is None and not sheet.kind:
            assumed.append(f"a speed of {movement.DEFAULT_SPEED:g} m")
        notes = [f"is assumed to have {listed(assumed)}"] if assumed else []
        return ", and ".join(
            notes + ["has no hit points stated, so is never declared down"] * ("hp" not in sheet.stats)
        )

    def defenses(self, who: Combatant) -> str:
        return f"AC {attack.armour_class(who.sheet)}"

    def tags(self, encounter: Encounter, who: Combatant) -> list[str]:
        readied = [f"{'triggered' if who.triggered else 'readied'}: {who.readied}"] * bool(who.readied)
        return readied + ["reaction used"] * (encounter.round in who.reactions)

    def initiative(self, resolution: Resolution, group: list[Combatant], request: Entering) -> list[int]:
        if request.modifiers or resolution.tape.extras:
            raise Refusal("Initiative in the d20 game is a bare d20, with no modifiers.")
        result = checks.roll(resolution, [], [], None, request.result)
        resolution.emit(Rolled(resolution.last_roll, resolution.actor.id, result, "initiative", who=group[0].ref))
        if group[1:]:
            resolution.did(group[0], "shares that roll with", *group[1:])
        return [result.total] * len(group)

    def typed_check(self, text: str, skills: list[str]) -> tuple[str, str] | None:
        return leading(text, skills)

    def check(self, resolution: Resolution, trial: Trial) -> bool | None:
        self.refuse_foreign_skill(trial)
        return checks.check(resolution, trial)

    def check_dice_text(self, text: str) -> None:
        if text.strip().isdigit():
            checks.read_target(self, text)
        else:
            checks.read_modifiers(self, [("", text)])

    def check_difficulty(self, text: str) -> None:
        checks.read_target(self, text)

    def cost_obstacle(self, who: Combatant, turn: Turn, cost: Cost) -> str:
        if cost == "action":
            used = f"{who.label} has already used their Action this turn."
            return used if turn.action else conditions.action_obstacle(self.universe, who)
        return f"{who.label} has already used their Bonus Action this turn." if cost == "bonus" and turn.bonus else ""

    def pay(self, resolution: Resolution, who: Combatant, turn: Turn, cost: Cost, pay: Pay) -> str:
        # When turns open together, a trigger can come before its owner's own turn has ended.
        if cost == "action" and (turn.action or who.triggered) and self.acts_out_of_turn(resolution, who):
            return ""
        if not resolution.encounter.options.light:
            resolution.forbid(self.cost_obstacle(who, turn, cost))
        turn.action, turn.bonus = turn.action or cost == "action", turn.bonus or cost == "bonus"
        return ""

    def budget(self, who: Combatant, turn: Turn) -> str:
        costs: dict[Cost, str] = {"action": "Action", "bonus": "Bonus Action"}
        parts = [name for cost, name in costs.items() if not self.cost_obstacle(who, turn, cost)]
        return f"Left: {', '.join([f'{movement.left(self.universe, who, turn):g} m', *parts])}"

    def may_move(self, who: Combatant, turn: Turn) -> bool:
        return movement.left(self.universe, who, turn) >= 1

    def may_close(self, encounter: Encounter, who: Combatant, turn: Turn, distance: float, free: bool = False) -> bool:
        needed = movement.metres(distance) - movement.REACH + encounter.options.terrain
        return needed <= movement.left(self.universe, who, turn)

    def advance(self, resolution: Resolution, who: Combatant, turn: Turn, target: Combatant, weapon: Weapon) -> None:
        self.pay(resolution, who, turn, "action", "")
        _dash(resolution, who, Act(), "")
        if movement.left(self.universe, who, turn) - resolution.encounter.options.terrain >= 1:
            movement.move(resolution, who, turn, target, Move(toward=target.id))

    def move(self, resolution: Resolution, who: Combatant, turn: Turn, other: Combatant, request: Move) -> None:
        movement.move(resolution, who, turn, other, request)

    def attack(
        self, resolution: Resolution, who: Combatant, turn: Turn, target: Combatant, weapon: Weapon, request: Attack
    ) -> None:
        attack.attack(resolution, who, turn, target, weapon, request)

    def attack_odds(
        self, rolled: Rolled, who: Combatant, target: Combatant, weapon: Weapon, defended: bool
    ) -> AttackOdds:
        assert isinstance(rolled.result, D20Roll)
        return odds.attack_odds(rolled.result, target, weapon, defended)

    def practice_attack(self, resolution: Resolution, sheet: Sheet, weapon: Weapon, request: Attack) -> None:
        attack.practise(resolution, sheet, weapon, request)

    def reaches(self, weapon: Weapon, distance: float) -> bool:
        return not weapon.melee or distance == position.ENGAGED

    def range_name(self, distance: float) -> str:
        return "within 2 m" if distance == position.ENGAGED else f"{movement.metres(distance):g} m"

    def read_range(self, text: str) -> float:
        return movement.read_range(self, text)

    def adjust(self, resolution: Resolution, who: Combatant, request: Adjust) -> None:
        harm.wound(resolution, who, -request.hp if request.heal else request.hp)

    def standing_choices(self, encounter: Encounter, since_step: int = 0, gm: bool = False) -> list[Choice]:
        return reactions.choices(encounter, since_step, gm)

    def acts_out_of_turn(self, resolution: Resolution, who: Combatant) -> bool:
        request = resolution.request
        triggered = isinstance(request, Act) and actions.named(self, request.do) is self.deeds["trigger"]
        return (triggered or reactions.may_be_readied(self, request)) and reactions.fire_readied(resolution, who)

    def may_react(self, encounter: Encounter) -> list[Combatant]:
        offered = {offer.reactor for offer in encounter.offers}
        return [who for who in encounter.combatants if not who.down and (who.triggered or who.id in offered)]

    def readied_choices(self, who: Combatant) -> list[Choice]:
        return reactions.ways_to_act(self, who) if who.triggered else []

    def turn_began(self, resolution: Resolution, who: Combatant) -> None:
        reactions.lapse(resolution, who)

    def turn_ended(self, resolution: Resolution, who: Combatant) -> None:
        reactions.require_taken(resolution, who)
        reactions.turn_ended(resolution.encounter, who)

    def turn_missed(self, resolution: Resolution, who: Combatant) -> None:
        if who.down:
            reactions.lapse(resolution, who)
            reactions.turn_ended(resolution.encounter, who)


def _dash(resolution: Resolution, who: Combatant, request: Act, paid: str) -> None:
    if who.turn:
        who.turn.dashed = True
    resolution.did(who, "dashes", detail=f"{movement.speed(resolution.universe, who.sheet):g} m more")
