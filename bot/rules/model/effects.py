"""An effect: when (a moment), if (a filter) and what (a change), with a limit and a duration.

Conditions, weapon qualities, armor, cover, aiming and granted dice all change a roll by being sources of these.
"""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from bot.rules.facts import AnyOf, Fact

Moment = Literal["rolling", "targeted"]
"""Its holder makes a roll, or a roll is aimed at its holder."""
Trait = Literal["attack", "check", "escape", "action", "melee", "ranged", "armed", "engaged", "flanking"]
"""A roll is one of the first three. It has `action` if it is what its maker's Action is spent on."""


class Filter(Struct, frozen=True, omit_defaults=True, gc=False):
    """Every part that is stated must hold."""

    needs: tuple[Trait, ...] = ()
    unless: tuple[Trait, ...] = ()
    characteristics: tuple[str, ...] = ()
    against: int = 0
    """The id of the only combatant against whom it counts."""


class Effect(Struct, frozen=True, omit_defaults=True, gc=False):
    source: str | AnyOf[Fact]
    """What a reply names as the reason."""
    dice: str
    """The change, in the game's own notation for modifiers."""
    when: Moment = "rolling"
    only: Filter = Filter()
    once: bool = False
    """The first roll that it changes uses it up."""
    turns: int = 0
    """For one that a combatant holds: after how many ends of their turn it lapses."""
