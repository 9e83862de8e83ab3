from collections import defaultdict, deque

# From the rulings, so that a fault in the bot's own table shows.
FACES = {
    "boon": ["", "", "S", "SB", "BB", "B"],
    "ability": ["", "S", "S", "SS", "B", "B", "SB", "BB"],
    "mastery": ["", "S", "S", "SS", "SS", "B", "SB", "SB", "SB", "BB", "BB", "T"],
    "bane": ["", "", "F", "F", "N", "N"],
    "trial": ["", "F", "FF", "N", "N", "N", "NN", "FN"],
    "crisis": ["", "F", "F", "FF", "FF", "N", "N", "FN", "FN", "NN", "NN", "C"],
}


class LoadedDice:
    """Shows the faces that a test loads and otherwise the first, which on a symbol die is blank."""

    def __init__(self):
        self.loaded = defaultdict(deque)
        self.rolled = {}

    def load(self, **faces):
        for kind, shown in faces.items():
            self.loaded[kind].extend(FACES[kind].index(face) + 1 if kind in FACES else face for face in shown)

    def roll(self, count, sides, kind):
        self.rolled[kind] = self.rolled.get(kind, 0) + count
        return [self.loaded[kind].popleft() if self.loaded[kind] else 1 for _ in range(count)]
