"""What people, rather than their characters, do to an encounter."""

from __future__ import annotations

from typing import Literal

from bot.rules.facts import AnyOf, Fact
from bot.rules.model.events import Ruled

Decision = Literal[
    "acts_for", "lends", "standing_order", "takes_back", "skips", "waits",
    "damages", "heals", "adds_condition", "removes_condition", "adds_injury", "removes_injury", "edits", "removes",
    "presence", "conceal", "numbers", "veil", "names_gm", "removes_gm", "takes_over", "takes_up", "waives_action",
]  # fmt: skip


class Decided(Ruled, tag="Decided"):
    kind: Decision
    text: str = ""
    """A name, or what someone typed."""


class Configured(Ruled, tag="Configured"):
    kind: Literal["began", "changed"]
    settings: dict[str, str | int | bool] = {}


class Ended(Ruled, tag="Ended"):
    name: str
    rounds: int


class RoundSet(Ruled, tag="RoundSet"):
    round: int


class Reordered(Ruled, tag="Reordered"):
    to: int
    slot: int = 0
    """Not given for a lurker's, which has no number that the table knows."""


class RollRevealed(Ruled, tag="RollRevealed"):
    number: int


class Overruled(Ruled, tag="Overruled"):
    reason: str | AnyOf[Fact] = ""


class Denied(Ruled, tag="Denied"):
    name: str
    reasons: list[str | AnyOf[Fact]] = []
