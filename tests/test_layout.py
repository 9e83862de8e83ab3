"""The import contracts name no game, so that adding one changes nothing shared. These tests cover the games."""

import re
import tomllib
from pathlib import Path
from pkgutil import iter_modules

import pytest

from bot.rules.games import GAMES

ROOT = Path(__file__).parents[1]


def test_everything_in_the_rules_is_a_layer_or_a_registered_game():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"]
    (layers,) = [contract["layers"] for contract in contracts if contract.get("containers") == ["bot.rules"]]
    found = {module.name for module in iter_modules([str(ROOT / "bot/rules")])}
    assert found == {*re.findall(r"\w+", " ".join(layers)), *GAMES}


@pytest.mark.parametrize("game", GAMES)
def test_a_game_is_imported_only_by_its_registration_and_its_view(game):
    imports_it = re.compile(rf"(from|import) bot\.rules(\.| import .*\b){game}\b")
    outside = [f for top in ("bot", "cogs") for f in (ROOT / top).rglob("*.py") if f.parent.name != game]
    importers = {f.relative_to(ROOT).as_posix() for f in outside if imports_it.search(f.read_text("utf-8"))}
    assert importers - {f"bot/render/games/{game}.py"} == {"bot/rules/games.py"}
