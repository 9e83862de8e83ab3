"""Harm that an encounter hands back to saved characters, as a change so that two fights at once lose nothing."""

from msgspec import Struct

from bot.rules.encounter.state import Encounter
from bot.rules.sheet import Harm, Injury


class Change(Struct, omit_defaults=True):
    keeper: int
    character: int
    wounds: int = 0
    strain: int = 0
    gained: list[Injury] = []
    lost: list[Injury] = []

    @property
    def reverse(self) -> "Change":
        return Change(self.keeper, self.character, -self.wounds, -self.strain, self.lost, self.gained)


def due(encounter: Encounter) -> dict[int, Change]:
    """By combatant: what those who are out of the fight have suffered and recovered in it."""
    done = encounter.departed + (encounter.combatants if encounter.phase == "ended" else [])
    return {
        who.first_id or who.id: Change(
            who.keeper,
            who.character,
            who.harm.wounds - who.brought.wounds,
            who.harm.strain - who.brought.strain,
            [injury for injury in who.harm.injuries if injury not in who.brought.injuries],
            [injury for injury in who.brought.injuries if injury not in who.harm.injuries],
        )
        for who in done
        if who.brought
    }


def apply(harm: Harm, change: Change) -> Change:
    """Returns the part that took effect, which is what an undo has to take back."""
    wounds, strain = max(change.wounds, -harm.wounds), max(change.strain, -harm.strain)
    gained = [injury for injury in change.gained if injury not in harm.injuries]
    lost = [injury for injury in change.lost if injury in harm.injuries]
    harm.wounds += wounds
    harm.strain += strain
    harm.injuries = [injury for injury in harm.injuries if injury not in lost] + gained
    return Change(change.keeper, change.character, wounds, strain, gained, lost)
