"""The sources of dice that are passed to the rules."""

import os
import random

_WORD_BYTES = 4
_WORD_VALUES = 2**32


class SystemDice:
    """Dice from the operating system's randomness, with one system call for a whole handful."""

    def roll(self, count: int, sides: int, kind: str) -> list[int]:
        # Words past the last whole multiple of sides would favour the low faces, so they are redrawn.
        fair = _WORD_VALUES - _WORD_VALUES % sides
        faces: list[int] = []
        while missing := count - len(faces):
            words = memoryview(os.urandom(missing * _WORD_BYTES)).cast("I")
            faces += [word % sides + 1 for word in words if word < fair]
        return faces


class SeededDice:
    """Repeatable dice for tests and the playground."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)

    def roll(self, count: int, sides: int, kind: str) -> list[int]:
        return [self._random.randint(1, sides) for _ in range(count)]
