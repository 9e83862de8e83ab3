"""Draw every symbol and die face as a PNG beside this file: `python -m data.art.draw`.

Discord shows these at about 22 px, so shapes are bold and fill the canvas. Nothing rests on hue:
each die has its own outline, helpful dice carry dark symbols and harmful dice white ones.

Shapes are laid out from -1 to 1 on both axes, with y pointing down.
"""

import math
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw

ART = Path(__file__).parent
UNIVERSE = ART.parent / "universes" / "exodus.toml"
SIZE = 128
CANVAS = SIZE * 8  # Pillow does not antialias, so draw large and shrink.
RIM = 0.085
DARK = "#12141a"
WHITE = "#ffffff"

Point = tuple[float, float]
Polygon = Sequence[Point]


@dataclass(frozen=True)
class Box:
    """Where a symbol goes: its centre, half-width and half-height."""

    x: float
    y: float
    width: float
    height: float

    def place(self, polygon: Polygon) -> Polygon:
        return [(self.x + x * self.width, self.y + y * self.height) for x, y in polygon]


@dataclass(frozen=True)
class Symbol:
    name: str
    colour: str
    outline: Polygon
    holes: Sequence[Polygon] = ()


@dataclass(frozen=True)
class Die:
    outline: Polygon
    colour: str
    rim: str
    ink: str
    single: Box
    pair: tuple[Box, Box]


def ring(points: int, *radii: float) -> Polygon:
    """Go once round the centre from the top, alternating between the radii."""
    count = points * len(radii)
    return [
        (radius * math.sin(math.tau * i / count), -radius * math.cos(math.tau * i / count))
        for i, radius in enumerate(radii * points)
    ]


def superellipse(power: float) -> Polygon:
    """A diamond at power 1, a circle at 2, and ever squarer above that."""
    return [(math.copysign(abs(x) ** (2 / power), x), math.copysign(abs(y) ** (2 / power), y)) for x, y in ring(120, 1)]


def mirrored(*right: Point) -> Polygon:
    """Complete a shape from its right half, given top to bottom."""
    return [*right, *((-x, y) for x, y in reversed(right))]


def pair(x: float, y: float, width: float, height: float, drop: float = 0) -> tuple[Box, Box]:
    """Two boxes on opposite sides of a point `drop` below the centre."""
    return Box(-x, drop - y, width, height), Box(x, drop + y, width, height)


TICK = [(-1, 0.16), (-0.58, -0.28), (-0.24, 0.1), (0.54, -0.94), (1, -0.52), (-0.2, 0.96)]
ARROW = mirrored((0, -1), (1, 0.14), (0.4, 0.14), (0.4, 1))
STAR = Box(0, 0.1, 1.1, 1.1).place(ring(5, 1, 0.5))
CROSS = mirrored((0, -0.4), (0.58, -0.98), (0.98, -0.58), (0.4, 0), (0.98, 0.58), (0.58, 0.98), (0, 0.4))
WEDGE = mirrored((1, -0.8), (0, 1))
CRANIUM = Box(0, -0.14, 1, 0.86).place(ring(60, 1))[:23]
SKULL = mirrored(*CRANIUM, (0.58, 0.54), (0.58, 1))
SKULL_HOLES = [
    *(Box(x, -0.1, 0.29, 0.3).place(ring(30, 1)) for x in (-0.43, 0.43)),
    *(Box(x, 0.86, 0.07, 0.2).place(mirrored((1, -1), (1, 1))) for x in (-0.21, 0.21)),
    mirrored((0, 0.2), (0.14, 0.48)),
]

SYMBOLS = {
    "S": Symbol("success", "#45d573", TICK),
    "B": Symbol("boon", "#62c6ff", ARROW),
    "T": Symbol("breakthrough", "#ffd23a", STAR),
    "F": Symbol("failure", "#ff6159", CROSS),
    "N": Symbol("bane", "#bb8cff", WEDGE),
    "C": Symbol("calamity", "#f6efe4", SKULL, SKULL_HOLES),
}

TILE = superellipse(7)
DIAMOND = superellipse(1.3)
PENTAGON = mirrored((0, -1), (1, -0.3), (0.68, 0.98))
NOTCHED = mirrored((0.66, -1), (0.66, -0.66), (1, -0.66), (1, 0.66), (0.66, 0.66), (0.66, 1))
SHIELD = mirrored((0.97, -0.94), (0.97, 0.36), (0, 1))
BURST = ring(12, 1.02, 0.87)

DICE = {
    "boon": Die(TILE, "#9bdcff", "#256d9c", DARK, Box(0, 0, 0.62, 0.62), pair(0.39, 0.24, 0.39, 0.47)),
    "ability": Die(DIAMOND, "#62de80", "#1d7d39", DARK, Box(0, 0, 0.5, 0.5), pair(0.37, 0, 0.34, 0.44)),
    "mastery": Die(PENTAGON, "#ffd83d", "#8f6500", DARK, Box(0, 0.1, 0.56, 0.56), pair(0.37, 0, 0.34, 0.46, 0.12)),
    "bane": Die(NOTCHED, "#101114", "#a9afba", WHITE, Box(0, 0, 0.52, 0.52), pair(0.42, 0, 0.36, 0.42)),
    "trial": Die(SHIELD, "#6c2fc4", "#ac82f2", WHITE, Box(0, -0.12, 0.55, 0.55), pair(0.43, 0, 0.37, 0.46, -0.16)),
    "crisis": Die(BURST, "#c81e27", "#f2655f", WHITE, Box(0, 0, 0.54, 0.56), pair(0.39, 0, 0.32, 0.43)),
}


def pixels(polygon: Polygon) -> list[Point]:
    return [((x + 1) * CANVAS / 2, (y + 1) * CANVAS / 2) for x, y in polygon]


def stroke(image: Image.Image, polygon: Polygon, colour: str) -> None:
    """Trace a polygon with round corners, reaching RIM to either side of it."""
    points = pixels(polygon)
    radius = RIM * CANVAS / 2
    draw = ImageDraw.Draw(image)
    draw.line([*points, points[0]], colour, round(2 * radius))
    for point in points:
        draw.circle(point, radius, colour)


def stamp(image: Image.Image, symbol: Symbol, box: Box, colour: str, hole_colour: str) -> None:
    draw = ImageDraw.Draw(image)
    draw.polygon(pixels(box.place(symbol.outline)), colour)
    for hole in symbol.holes:
        draw.polygon(pixels(box.place(hole)), hole_colour)


def draw_symbol(symbol: Symbol) -> Image.Image:
    image = Image.new("RGBA", (CANVAS, CANVAS))
    box = Box(0, 0, 0.87, 0.87)
    stroke(image, box.place(symbol.outline), DARK)
    stamp(image, symbol, box, symbol.colour, DARK)
    return image


def draw_face(die: Die, face: str) -> Image.Image:
    image = Image.new("RGBA", (CANVAS, CANVAS))
    body = Box(0, 0, 0.98 - RIM, 0.98 - RIM).place(die.outline)
    stroke(image, body, die.rim)
    ImageDraw.Draw(image).polygon(pixels(body), die.colour)
    boxes = {0: (), 1: (die.single,), 2: die.pair}[len(face)]
    for letter, box in zip(face, boxes, strict=True):
        stamp(image, SYMBOLS[letter], box, die.ink, die.colour)
    return image


def save(image: Image.Image, name: str) -> None:
    image.reduce(CANVAS // SIZE).save(ART / f"{name}.png", optimize=True)


def main() -> None:
    faces: dict[str, list[str]] = tomllib.loads(UNIVERSE.read_text(encoding="utf-8"))["faces"]
    for symbol in SYMBOLS.values():
        save(draw_symbol(symbol), symbol.name)
    for name, sides in faces.items():
        for face in dict.fromkeys(sides):
            save(draw_face(DICE[name], face), f"{name}_{face.lower() or 'blank'}")


if __name__ == "__main__":
    main()
