"""Harm that passes between an encounter and saved characters, as changes so that two fights at once lose nothing."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from bot.rules.model.sheet import Change, Harm
from bot.rules.model.state import Combatant, Encounter


class Claim(Struct, omit_defaults=True):
    """What an encounter says that one stretch of a fight did to a saved character."""

    keeper: int
    character: int
    change: Change
    inherited: bool = False
    """The stretch was played in an encounter that this one was imported from."""


def out_of(encounter: Encounter) -> list[Combatant]:
    return encounter.departed + encounter.combatants if encounter.phase == "ended" else encounter.departed


def due(encounter: Encounter) -> dict[int, Claim]:
    """By the combatant who went through it: what those who are out of the fight have suffered and recovered."""
    claims: dict[int, Claim] = {}
    for who in out_of(encounter):
        if who.brought:
            claims |= {s.combatant: Claim(who.keeper, who.character, s.change, inherited=True) for s in who.earlier}
            claims[who.id] = Claim(who.keeper, who.character, difference(who.brought, who.lowest or who.harm))
            if who.lowest:
                claims[who.later_id] = Claim(who.keeper, who.character, difference(who.lowest, who.harm))
    return claims


def note_rises(before: Encounter, after: Encounter, step: int) -> None:
    """Records each rise in a saved character's harm for lowest_since, dropping those that a lower one outdates."""
    for who in after.combatants:
        if who.brought and (was := before.combatant(who.id)) and was.harm != who.harm:
            earlier = _measures(was)
            for measure, level in _measures(who).items():
                if was.brought and level > (low := earlier.get(measure, 0)):
                    who.rises[measure] = [*(rise for rise in who.rises.get(measure, []) if rise[1] < low), (step, low)]


def lowest_since(who: Combatant, step: int) -> Harm:
    """Their harm, with Wounds, Strain and spent ammunition each at its least since that step."""
    least = {
        measure: min([level, *(low for at, low in who.rises.get(measure, []) if at > step)])
        for measure, level in _measures(who).items()
    }
    shots = {name: count for name in who.harm.shots if (count := least[f"shots:{name}"])}
    return replace(who.harm, wounds=least["wounds"], strain=least["strain"], shots=shots)


def _measures(who: Combatant) -> dict[str, int]:
    shots = {f"shots:{name}": count for name, count in who.harm.shots.items()}
    return {"wounds": who.harm.wounds, "strain": who.harm.strain} | shots


def agreed(claims: Iterable[Claim]) -> Change:
    """A stretch counts once, however many copies share it: as its own encounter has it, or else at its worst."""
    ranked = sorted(claims, key=lambda c: (not c.inherited, c.change.wounds, c.change.strain, len(c.change.gained)))
    return ranked[-1].change if ranked else Change()


def difference(before: Harm, after: Harm) -> Change:
    had, has = set(before.injuries), set(after.injuries)
    fired = {name: after.shots.get(name, 0) - before.shots.get(name, 0) for name in before.shots | after.shots}
    return Change(
        wounds=after.wounds - before.wounds,
        strain=after.strain - before.strain,
        gained=[injury for injury in after.injuries if injury not in had],
        lost=[injury for injury in before.injuries if injury not in has],
        afflicted=[affliction for affliction in after.afflictions if affliction not in before.afflictions],
        cured=[affliction.name for affliction in before.afflictions if affliction not in after.afflictions],
        shots={name: count for name, count in fired.items() if count},
    )


def applied(harm: Harm, change: Change) -> Harm:
    """Nothing goes below none, and nothing is gained twice."""
    gone = {*change.lost, *change.gained}
    kept = {affliction.name: affliction for affliction in harm.afflictions if affliction.name not in change.cured}
    shots = {name: harm.shots.get(name, 0) + change.shots.get(name, 0) for name in harm.shots | change.shots}
    return Harm(
        max(0, harm.wounds + change.wounds),
        max(0, harm.strain + change.strain),
        [injury for injury in harm.injuries if injury not in gone] + change.gained,
        [*kept.values(), *(affliction for affliction in change.afflicted if affliction.name not in kept)],
        {name: count for name, count in shots.items() if count > 0},
    )
