"""The working of a numeric roll, as Discord markdown."""

from bisect import bisect_right

from bot.rules.dice.numeric import NumericRoll, Rolled
from bot.rules.dice.tree import Roll, roll_notation, write


def working(roll: NumericRoll, limit: int) -> str:
    """Every face if they fit in the limit, else the first few of each set, else only the notation."""
    faces = [_faces(rolled) for rolled in roll.rolled]

    def showing(most: int) -> str:
        remaining = iter(faces)

        def write_roll(node: Roll) -> str:
            shown = next(remaining)
            if len(shown) > most:
                shown = [*shown[:most], f"… {len(shown) - most} more"]
            return f"{roll_notation(node)} ({', '.join(shown)})"

        return write(roll.tree, write_roll)

    longest = max(map(len, faces), default=0)
    text = showing(longest)
    if len(text) <= limit:
        return text
    if most := bisect_right(range(1, longest), limit, key=lambda most: len(showing(most))):
        return showing(most)
    text = roll.expression
    return text if len(text) <= limit else f"{text[: limit - 1]}…" if limit > 0 else ""


def _faces(rolled: Rolled) -> list[str]:
    faces = list(map(str, rolled.faces))
    for position, extra in rolled.explosions.items():
        faces[position] = "!+".join([faces[position], *map(str, extra)])
    for position in rolled.dropped:
        faces[position] = f"~~{faces[position]}~~"
    return faces
