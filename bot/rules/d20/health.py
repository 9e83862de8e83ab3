"""Hit points."""

from bot.rules.d20 import attack, movement
from bot.rules.d20.facts import D20Assumption
from bot.rules.encounter import harm
from bot.rules.encounter.parts import HarmRules
from bot.rules.encounter.resolution import Resolution
from bot.rules.facts import Fact
from bot.rules.model.events import Gauge
from bot.rules.model.requests import Adjust
from bot.rules.model.sheet import Harm, Sheet
from bot.rules.model.state import Combatant


class HitPoints(HarmRules):
    track = option = "hp"

    def gauges(self, sheet: Sheet, harm: Harm) -> list[Gauge]:
        most = sheet.stats.get("hp")
        return [Gauge("damage", harm.wounds, None) if most is None else Gauge("hp", max(0, most - harm.wounds), most)]

    def limit(self, who: Combatant, wounds: int) -> int:
        return min(wounds, who.sheet.stats.get("hp", wounds))

    def is_down(self, who: Combatant) -> bool:
        return "hp" in who.sheet.stats and who.harm.wounds >= who.sheet.stats["hp"]

    def adjust(self, resolution: Resolution, who: Combatant, request: Adjust) -> None:
        harm.wound(resolution, who, -request.hp if request.heal else request.hp)

    def exported(self, who: Combatant) -> dict[str, object]:
        gauge = self.gauges(who.sheet, who.harm)[0]
        return {"hp": None if gauge.limit is None else gauge.value, "max_hp": gauge.limit, "damage": who.harm.wounds}

    def assumptions(self, sheet: Sheet) -> list[Fact]:
        stats = D20Assumption(
            "stats",
            abilities=tuple(name for name in self.universe.characteristics[:2] if name not in sheet.stats),
            ac=0 if "ac" in sheet.stats or sheet.armor else attack.DEFAULT_AC,
            speed=movement.DEFAULT_SPEED if sheet.speed is None and not sheet.kind else 0,
        )
        found: list[Fact] = [stats] if stats.abilities or stats.ac or stats.speed else []
        return found if "hp" in sheet.stats else [*found, D20Assumption("no_hp")]
