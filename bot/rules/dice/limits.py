"""How much dice text may ask for. The size of a symbol pool is limited in pool.py."""

from bot.rules.errors import Refusal

MAX_TEXT = 500
MAX_RATING = 10
MAX_SYMBOLS = 200

MAX_DICE = 1000
MAX_SIDES = 1_000_000
MAX_NUMBER = 1_000_000_000
MAX_OPERATORS = 50
MAX_SELECTORS = 4
MAX_NESTING = 20
MAX_REPEATS = 20
MAX_EXPLOSIONS = 50
# Below 2**53, so that every reader of JSON holds a total exactly.
MAX_TOTAL = 10**15


def within(amount: int, limit: int, what: str) -> int:
    if amount > limit:
        raise Refusal(f"That is too many {what}; the limit is {limit:,}.")
    return amount
