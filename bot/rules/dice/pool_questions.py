"""The questions that pool text can raise, each with the rewritten texts that answer it."""

from collections.abc import Callable, Mapping

from bot.rules.dice.label import join_label
from bot.rules.dice.pool import Die
from bot.rules.errors import Refusal, Unclear

MAX_READINGS = 4
MAX_BUTTON = 60
# Each further question doubles the texts to try.
_MAX_ATTEMPTS = 32


class LooseNumber(Unclear):
    """A number between two things that could take it. No question is needed if only one way parses."""


def signed(dice: Mapping[Die, int], sign: str = "+") -> str:
    """Dice in the one spelling that never raises a question."""
    return " ".join([f"{sign}{count} {die}" for die, count in dice.items()])


def described(dice: Mapping[Die, int]) -> str:
    return ", ".join([f"{count} {die.title()}" for die, count in dice.items()])


def settle[T](parse: Callable[[str], T], text: str) -> T:
    """Parse, following every question to its end so that each reading offered is sure to parse."""
    try:
        return parse(text)
    except Unclear as raised:
        question = raised
    pending = [(button, reading, isinstance(question, LooseNumber)) for button, reading in question.readings]
    answers: list[tuple[str, str, bool]] = []
    refusals = []
    for _ in range(_MAX_ATTEMPTS):
        button, reading, only_numbers = pending.pop(0)
        try:
            parse(reading)
            answers.append((button, join_label(reading), only_numbers))
        except Unclear as further:
            only_numbers &= isinstance(further, LooseNumber)
            pending[:0] = [(f"{button}; {more}", text, only_numbers) for more, text in further.readings]
        except Refusal as refusal:
            refusals.append(refusal)
        if not pending:
            break
    if pending or len(answers) > MAX_READINGS:
        raise Refusal(
            f"{question.message} More than that is unclear, so give each die a sign, a count and a name.",
            "+2 mastery +1 ability +2 trial",
        )
    if not answers:
        raise refusals[0]
    if len(answers) == 1 and answers[0][2]:
        return parse(answers[0][1])
    raise Unclear(question.message, [(_fitted(button), reading) for button, reading, _ in answers])


def _fitted(button: str) -> str:
    # Cut from the middle: the ends are where the answers to two questions differ.
    half = MAX_BUTTON // 2
    return button if len(button) <= MAX_BUTTON else f"{button[: half - 1]}…{button[-half:]}"
