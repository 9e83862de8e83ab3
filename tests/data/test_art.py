"""Every symbol and die face has an image that Discord accepts as an emoji."""

import re
import tomllib
from pathlib import Path

from PIL import Image

DATA = Path(__file__).parents[2] / "data"
SYMBOLS = ["success", "boon", "breakthrough", "failure", "bane", "calamity"]


def test_every_symbol_and_face_is_a_legal_emoji() -> None:
    dice = tomllib.loads((DATA / "universes" / "exodus.toml").read_text(encoding="utf-8"))["faces"]
    faces = [f"{die}_{face.lower() or 'blank'}" for die, sides in dice.items() for face in sides]
    assert faces
    for name in SYMBOLS + faces:
        path = DATA / "art" / f"{name}.png"
        assert re.fullmatch(r"[A-Za-z0-9_]{2,32}", name)
        assert path.stat().st_size < 256 * 1024, name
        with Image.open(path) as image:
            assert (image.format, image.size) == ("PNG", (128, 128)), name
