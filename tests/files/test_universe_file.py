import json
import tomllib
from pathlib import Path

import jsonschema
import pytest
from click.testing import CliRunner

from bot.cli import main
from bot.files.text import decode_text
from bot.files.universe_file import json_schema, read_universe, shipped_text, write_universe
from bot.play.universes import built_in
from bot.rules.errors import Problems, Refusal

CLEAN = 'name = "Café"\nextends = "exodus"\n[skills.Song]\ncharacteristic = "Charisma"\n[conditions.Prone]\nturns = 2\n'


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        '  NAME = " Café "\n\nExtends = "EXODUS"\n[Skills.Song]\nCharacteristic = "charisma "\n'.encode()
        + b'[CONDITIONS.prone]\nTurns = "2"',
    ],
)
def test_files_as_people_save_them(saved):
    universe = read_universe(decode_text(saved))
    assert universe == read_universe(CLEAN) and universe.name == "Café"
    assert universe.conditions["Prone"].turns == 2 and universe.conditions["Prone"].melee_against == "+1 boon"


def test_all_faults_come_at_once_with_their_keys_and_suggestions():
    with pytest.raises(Problems) as raised:
        read_universe(
            """
            name = "X"
            wepons = {}
            speeds = { Elf = 9 }
            remove = ["Stelth"]
            faces.boon = ["S", "Q"]
            skills.Song = { characteristic = "Charsima" }
            skills.Hard = { characteristic = "Might" }
            conditions.Wet = { cheks = "+1 bane", turns = -1, melee_against = "+1 bnae" }
            qualities.Hot = { effect = "brun" }
            weapons.Gun = "damage 4 range shrot"
            adversaries.Eel = { weapons = ["Harpon"] }
            """
        )
    found = dict(problem.split(": ", 1) for problem in raised.value.problems)
    expected = {
        "wepons": "“weapons”", "speeds": "d20", "remove": "“Stealth”", "faces.boon[2]": "letters",
        "skills.Song.characteristic": "“Charisma”", "skills.Hard": "already use", "conditions.Wet.cheks": "“checks”",
        "conditions.Wet.turns": "0", "conditions.Wet.melee_against": "bane", "qualities.Hot.effect": "“burn”",
        "weapons.Gun": "“Short”", "adversaries.Eel": "Harpon",
    }  # fmt: skip
    assert found.keys() == expected.keys()
    assert all(words in found[key] for key, words in expected.items()), found


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a = " + "[" * 5000, "nests deeper"),
        ("a = " + "{b = " * 5000, "nests deeper"),
        ("a." * 5000 + "b = 1", "nests deeper"),
        ("c = 1\r" + "a." * 5000 + "b = 1", "nests deeper"),
        ("name = “X”", "straight quotes"),
        ('extends = "d20"', "name: this is missing"),
        ('name = "\\u008b"', "name: .* at least 1"),
        ('name = "X"\ncharacteristics = ["A", "B"]', "at most 7"),
        ('name = "X"\nremove = ["Perception"]', "initiative.prepared.skill"),
        ('name = "X"\nbands = [{ name = "Here", attack = "easy" }]', "at least two"),
        ('name = "X"\n[weapons]\n' + "".join(f'W{n} = "damage +1"\n' for n in range(501)), "at most 500"),
    ],
    ids=lambda text: text[:30],
)
def test_refusals_name_their_cause(text, words):
    with pytest.raises(Refusal, match=words):
        read_universe(text)


@pytest.mark.parametrize("name", built_in())
def test_shipped_universes_fit_the_schema_and_survive_export(name):
    universe = built_in()[name].game.universe
    assert read_universe(write_universe(universe)) == universe
    jsonschema.validate(tomllib.loads(shipped_text(name)), json.loads(json_schema()))


def test_the_schema_in_the_docs_is_current():
    assert (Path(__file__).parents[2] / "docs/universe.schema.json").read_text("utf-8").strip() == json_schema()


def test_checking_a_file_offline(tmp_path):
    path = tmp_path / "u.toml"
    path.write_text(CLEAN, "utf-8")
    result = CliRunner().invoke(main, ["universe", "check", str(path)])
    assert result.exit_code == 0 and "Song (Charisma)" in result.output
    path.write_text(CLEAN.replace("Charisma", "Charm"), "utf-8")
    result = CliRunner().invoke(main, ["universe", "check", str(path)])
    assert result.exit_code == 1 and "skills.Song.characteristic" in result.output
