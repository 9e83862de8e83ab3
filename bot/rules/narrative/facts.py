"""The events and facts of symbol-dice games."""

from __future__ import annotations

from typing import Literal

from bot.rules.facts import AnyOf, Fact
from bot.rules.model.events import Did, Ref, Term
from bot.rules.narrative.state import Currency


class Maneuvered(Did, tag="narrative.Maneuvered"):
    kind: Literal["aim", "light_cover", "heavy_cover"]


class Improvised(Did, tag="narrative.Improvised"):
    kind: Literal["action", "maneuver", "quick"]
    text: str


class MovedBands(Did, tag="narrative.Moved"):
    kind: Literal["engage", "toward", "away"]
    band: str = ""
    maneuvers: int = 0
    """Given if they were counted, and it took more than one."""
    left_cover: bool = False


class WeaponChanged(Did, tag="narrative.WeaponChanged"):
    kind: Literal["emptied", "reloaded", "overheated", "cleared", "readied"]
    weapons: list[str]
    actions_needed: int = 0


class Spent(Did, tag="narrative.Spent"):
    currency: Currency
    amount: int
    bought: str | AnyOf[Fact]
    """Text is the spender's own words."""


class DamageRolled(Did, tag="narrative.DamageRolled"):
    """Outside a fight, where there is nobody to resist it."""

    working: list[Term]
    piercing: list[Term] = []


class RollClosed(Did, tag="narrative.RollClosed"):
    number: int
    limit: int


class Rated(Fact, frozen=True, tag="narrative.rated"):
    characteristic: str
    value: int
    assumed: bool = False
    skill: str = ""
    ranks: int = 0


class Source(Fact, frozen=True, tag="narrative.source"):
    """Why a die is in a pool, or a point of harm is suffered."""

    kind: Literal[
        "difficulty", "melee", "shooting", "out_of_range", "defense", "light_cover", "heavy_cover", "cover_waived",
        "second_maneuver", "for_action", "unspent_boons", "jammed",
    ]  # fmt: skip
    name: str = ""


class Aim(Fact, frozen=True, tag="narrative.aim"):
    times: int = 1


class Hindrance(Fact, frozen=True, tag="narrative.obstacle"):
    kind: Literal[
        "third_maneuver", "strain_would_drop", "aim_too_late", "out_of_range", "cover_needs_gm", "eased", "surprised",
        "jammed", "empty", "not_ready", "loaded", "not_jammed", "ready", "unaffordable", "out_of_reach",
    ]  # fmt: skip
    who: Ref | None = None
    weapon: str = ""
    """Left out for a concealed combatant's."""
    name: str = ""
    """A range band, or a symbol as the Universe calls it."""
    bands: tuple[str, ...] = ()
    amount: int = 0
    left: int = 0
    round: int = 0
    purchase: AnyOf[Fact] | None = None


class Price(Fact, frozen=True, tag="narrative.price"):
    """The label of a purchase's button."""

    purchase: AnyOf[Fact]
    currency: Currency
    cost: int


class Balance(Fact, frozen=True, tag="narrative.balance"):
    """The label of a button for a roll, with the symbols that it has left."""

    kind: Literal["lapsing", "others", "named", "bare"]
    number: int = 0
    symbols: tuple[tuple[Currency, int], ...] = ()
    name: str = ""
