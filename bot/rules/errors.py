"""The errors that are meant for players."""


class Refusal(Exception):
    """A request that changes nothing.

    The message is plain text and is escaped as a whole when shown, so it may quote what was typed.
    The example is something to type instead.
    """

    def __init__(self, message: str, example: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.example = example


class Foreign(Refusal):
    """Something that belongs to another game than the one being played."""


class Unclear(Refusal):
    """Dice text with several readings: each is a button label and text that can only mean that."""

    def __init__(self, message: str, readings: list[tuple[str, str]]) -> None:
        super().__init__(message)
        self.readings = readings


class Problems(Refusal):
    """All that is wrong with a file, each with its place."""

    def __init__(self, problems: list[str]) -> None:
        count = "1 problem" if len(problems) == 1 else f"{len(problems)} problems"
        super().__init__("\n".join([f"Nothing was changed. The file has {count}:", *problems]))
        self.problems = problems


class Faults(list[str]):
    """Gathers a file's problems, up to a number past which it is surely the wrong file."""

    MOST = 1000

    def append(self, problem: str) -> None:
        if len(self) >= self.MOST:
            raise Problems([*self, "Checking stopped here."])
        super().append(problem)
