"""Where the rules get their randomness."""

from typing import Protocol


class Dice(Protocol):
    def roll(self, count: int, sides: int, kind: str) -> list[int]:
        """Numbers from 1 to sides. The kind is a symbol die such as "mastery", or "d6", "d20" and so on."""


class FirstFaces:
    """For a rehearsal, where only what would be rolled matters."""

    def roll(self, count: int, sides: int, kind: str) -> list[int]:
        return [1] * count
