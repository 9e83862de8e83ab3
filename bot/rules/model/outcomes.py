"""What combatants do and undergo in any game."""

from __future__ import annotations

from typing import Literal

from bot.rules.facts import AnyOf, Fact
from bot.rules.model.events import Did
from bot.rules.model.sheet import Affliction


class Happened(Did, tag="Happened"):
    """Something about a combatant that needs no details."""

    kind: Literal[
        "down", "up", "moved", "late", "lurks", "released_slot", "out_of_reach", "no_action_left",
        "sheet_linked", "sheet_overridden", "sheet_missing", "sheet_unlinked",
    ]  # fmt: skip


class Notice(Did, tag="Notice"):
    """Something about no combatant in particular."""

    kind: Literal["time_up", "nobody_able", "initiative_kept", "harm_carried", "not_applied", "erased", "damaged"]
    text: str = ""


class StepLost(Did, tag="StepLost"):
    """A step that an amendment can't play again, and so can't describe."""

    user: int
    by: str


class Reserved(Did, tag="Reserved"):
    place: int
    slots: int


class WeaponTaken(Did, tag="WeaponTaken"):
    kind: Literal["drawn", "new"]
    weapon: str
    """Its name or, for a new one, its stat line."""


class ConditionChanged(Did, tag="ConditionChanged"):
    kind: Literal["gained", "extended", "ended"]
    name: str
    turns: int = 0
    amount: int = 0


class FailedUnrolled(Did, tag="FailedUnrolled"):
    skill: str
    condition: str


class ActionUsed(Did, tag="ActionUsed"):
    """One that the Universe defines, with the Universe's own words for it."""

    label: str
    says: str = ""


class DiceGranted(Did, tag="DiceGranted"):
    dice: str


class Carried(Did, tag="Carried"):
    """Lasting conditions and spent ammunition, as they enter or leave a fight."""

    kind: Literal["in", "out", "out_unsaved"]
    afflictions: list[Affliction] = []
    shots: dict[str, int] = {}


class EndedWithFight(Did, tag="EndedWithFight"):
    states: list[str | AnyOf[Fact]]


class Renumbered(Did, tag="Renumbered"):
    was: str
    name: str


class Assumed(Did, tag="Assumed"):
    assumptions: list[AnyOf[Fact]]


class Ignored(Did, tag="Ignored"):
    """Parts of a sheet that this Universe doesn't have."""

    names: list[str]
    character: str = ""
    """Outside a fight, whose sheet it is."""


class Placed(Did, tag="Placed"):
    range: str


class Edited(Did, tag="Edited"):
    typed: list[str] = []
    was: str = ""
    new_player: bool = False
    cover: int | None = None
    ammo: int | None = None
