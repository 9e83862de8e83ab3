"""The six symbols and how they cancel.

A face, or any heap of symbols, is a string with one letter for each symbol; a blank face is empty.
"""

from msgspec import Struct

SYMBOLS = {"success": "S", "boon": "B", "breakthrough": "T", "failure": "F", "bane": "N", "calamity": "C"}


class Net(Struct, frozen=True):
    """What is left after cancellation. Negative Successes are Failures and negative Boons are Banes."""

    successes: int
    boons: int
    breakthroughs: int
    calamities: int


def cancel(symbols: str) -> Net:
    count = symbols.count
    breakthroughs, calamities = count("T"), count("C")
    return Net(count("S") + breakthroughs - count("F") - calamities, count("B") - count("N"), breakthroughs, calamities)
