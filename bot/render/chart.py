"""Bar charts, large enough to read on a phone and on either theme."""

import io
from functools import cache
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

WIDTH, PANEL_HEIGHT, MARGIN = 720, 290, 16
_TITLE, _LABEL = 28, 21
_BACKGROUND, _INK, _FAINT = "#23252b", "#f2f3f5", "#b5bac1"
GOOD, BAD, PLAIN = "#57c27a", "#e8735f", "#7d9bd9"


class Bar(NamedTuple):
    label: str
    chance: float
    colour: str


class Panel(NamedTuple):
    title: str
    bars: list[Bar]


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def draw(panels: list[Panel]) -> bytes:
    image = Image.new("RGB", (WIDTH, PANEL_HEIGHT * len(panels)), _BACKGROUND)
    for index, panel in enumerate(panels):
        _draw_panel(ImageDraw.Draw(image), panel, index * PANEL_HEIGHT)
    out = io.BytesIO()
    image.save(out, "PNG", compress_level=1)
    return out.getvalue()


def _draw_panel(pen: ImageDraw.ImageDraw, panel: Panel, top: int) -> None:
    pen.text((MARGIN, top + 12), panel.title, _INK, _font(_TITLE))
    floor, tallest = top + PANEL_HEIGHT - 42, max(bar.chance for bar in panel.bars)
    step = (WIDTH - 2 * MARGIN) / max(len(panel.bars), 5)
    widest = max(pen.textlength(bar.label, _font(_LABEL)) for bar in (panel.bars[0], panel.bars[-1]))
    every = int((widest + 12) // step) + 1
    for index, bar in enumerate(panel.bars):
        left = MARGIN + index * step
        height = max(1, (PANEL_HEIGHT - 125) * bar.chance / tallest)
        pen.rectangle((left + step * 0.08, floor - height, left + step * 0.92, floor), bar.colour)
        middle = min(max(left + step / 2, widest / 2 + 2), WIDTH - widest / 2 - 2)
        if index % every == 0:
            pen.text((middle, floor + 9), bar.label, _INK, _font(_LABEL), anchor="mt")
        if step >= 46 or index == max(range(len(panel.bars)), key=lambda i: panel.bars[i].chance):
            pen.text((middle, floor - height - 6), f"{bar.chance * 100:.1f}", _FAINT, _font(_LABEL), anchor="ms")
