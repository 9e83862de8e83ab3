"""Refusals that offer a way forward."""

from msgspec import Struct

from bot.rules.errors import Refusal
from bot.rules.model.requests import Request


class Choice(Struct, frozen=True):
    label: str
    request: Request
    major: bool = False
    """Worth a button of its own where space is short."""


class Question(Refusal):
    """The request lacks something that one tap can supply."""

    def __init__(self, message: str, choices: list[Choice]) -> None:
        super().__init__(message)
        self.choices = choices


class TextWanted(Refusal):
    """The request lacks the user's own words for one of its fields."""

    def __init__(self, message: str, request: Request, field: str) -> None:
        super().__init__(message)
        self.request = request
        self.field = field


class TurnWanted(Refusal):
    """The answer is the open turn's buttons, which go on working from one deed to the next."""

    def __init__(self) -> None:
        super().__init__("What do they do?")


class Objection(Refusal):
    """The rules say no, and a GM may overrule them."""

    def __init__(self, reasons: list[str], choices: list[Choice]) -> None:
        super().__init__(" ".join(reasons))
        self.reasons = reasons
        self.choices = choices
