"""The facts that only Exodus has."""

from __future__ import annotations

from typing import Literal

from bot.rules.facts import AnyOf, Fact
from bot.rules.model.events import Ref

Offer = Literal[
    "critical", "setup", "recover", "inflict", "position", "detail", "narrate", "breakthrough",
    "tire", "uncover", "afflict", "expose", "setback", "calamity",
]  # fmt: skip


class Working(Fact, frozen=True, tag="exodus.working"):
    """A term of damage, or of a Critical Injury's roll."""

    kind: Literal["resistance", "d100", "d100_entered", "earlier_injuries", "by_hand", "stunned"]


class ExtraSuccesses(Fact, frozen=True, tag="exodus.successes"):
    count: int


class StrainAsWounds(Fact, frozen=True, tag="exodus.strain_as_wounds"):
    cause: str | AnyOf[Fact] = ""


class Assumption(Fact, frozen=True, tag="exodus.assumption"):
    kind: Literal["characteristics", "no_limits", "no_wound_limit", "no_strain_limit", "resistance", "defenses_unknown"]
    amount: int = 0
    names: tuple[str, ...] = ()


class Offered(Fact, frozen=True, tag="exodus.offered"):
    """The label of a purchase."""

    kind: Offer


class QualityOffered(Fact, frozen=True, tag="exodus.quality_offered"):
    name: str
    rating: int = 0
    """Left out, and the name replaced by that of its kind, for a concealed attacker's weapon."""
    caught: tuple[Ref, ...] = ()


class Bought(Fact, frozen=True, tag="exodus.bought"):
    kind: Literal[
        "critical", "die", "die_on_target", "recover", "tire", "uncover", "condition", "position", "detail",
        "quality", "quality_on",
    ]  # fmt: skip
    name: str = ""
    rating: int = 0


class Unbuyable(Fact, frozen=True, tag="exodus.obstacle"):
    kind: Literal[
        "no_ally", "target_gone", "no_enemy", "no_strain", "less_strain", "free_check", "no_cover", "no_wounds",
        "injury_limit", "nobody_caught", "nobody_in_range", "resisted", "same_wounds", "triggered",
    ]  # fmt: skip
    who: Ref | None = None
    amount: int = 0
