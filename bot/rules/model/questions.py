"""Refusals that offer a way forward."""

from msgspec import Struct

from bot.rules.errors import Refusal
from bot.rules.facts import Fact
from bot.rules.model.events import Reason
from bot.rules.model.requests import Request


class Choice(Struct, frozen=True):
    label: str | Fact
    request: Request
    major: bool = False
    """Worth a button of its own where space is short."""


class Question(Refusal):
    """The request lacks something that one tap can supply."""

    def __init__(self, message: str, choices: list[Choice], option: str = "") -> None:
        super().__init__(message)
        self.option = option
        """The one option that its choices fill in, if they differ in no other."""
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


class Blocked(Refusal):
    """The rules say no, and there is nothing to overrule."""

    def __init__(self, reason: Fact) -> None:
        super().__init__(repr(reason))
        self.reasons = [reason]


class Objection(Refusal):
    """The rules say no, and a GM may overrule them."""

    def __init__(self, reasons: list[Reason], choices: list[Choice]) -> None:
        super().__init__(repr(reasons))
        self.reasons = reasons
        self.choices = choices
