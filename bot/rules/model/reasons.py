"""The facts that every game shares: why a roll changes, why something can't be done, and what a button offers.

A Ref in a fact is `Combatant.mention`, which has no name for anyone concealed, so that a fact is safe to show.
"""

from typing import Literal

from bot.rules.facts import Fact
from bot.rules.model.events import Ref


class Cause(Fact, frozen=True, tag="cause"):
    kind: Literal["typed", "amended_by_gm", "amended_by_roller", "target_condition", "range_stated"]
    name: str = ""


class Granted(Fact, frozen=True, tag="granted"):
    who: Ref


class LeftOut(Fact, frozen=True, tag="left_out"):
    """A condition that bare dice don't count."""

    who: Ref
    condition: str
    dice: str


class Obstacle(Fact, frozen=True, tag="obstacle"):
    kind: Literal[
        "not_started", "down", "acted", "late", "too_early", "others_turn", "slot_reserved", "gm_slot", "player_slot",
        "action_used", "no_action", "immobile", "terrain", "easier_range", "entered_dice", "fixed_dice",
        "lacks_condition", "has_condition", "has_lasting_condition", "no_ally", "nobody_engaged",
        "no_other_weapon", "already_playing",
    ]  # fmt: skip
    who: Ref | None = None
    name: str = ""
    others: tuple[Ref, ...] = ()
    conditions: tuple[str, ...] = ()
    amount: int = 0
    dice: str = ""


class Label(Fact, frozen=True, tag="label"):
    kind: Literal[
        "claim", "attack", "attack_and_end", "attack_target", "charge_target", "close_in", "all_attack", "move",
        "other_actions", "act_unseen", "end_turn", "skip", "skip_rest", "end_encounter", "reserve", "release",
    ]  # fmt: skip
    name: str = ""


class OverdueLabel(Fact, frozen=True, tag="overdue_label"):
    kind: Literal["skip", "act", "wait"]
    shared: bool = False
    """Shown among the players' buttons."""
