"""What any kind of dice came to. Each kind is a subclass with its own tag."""

from msgspec import Struct

from bot.rules.dice.tree import Node


class Result(Struct, frozen=True, omit_defaults=True, tag="result"):
    @property
    def tree(self) -> Node | None:
        """The numeric dice that have the same odds, if there are any."""
        return None
