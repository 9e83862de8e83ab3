import pytest
from click.testing import CliRunner

from bot.cli import main


def play(tmp_path, script, encoding="utf-8"):
    path = tmp_path / "script.txt"
    path.write_bytes(script.encode(encoding))
    return CliRunner().invoke(main, ["playground", "--script", str(path)])


@pytest.mark.parametrize("sample", ["exodus", "d20"])
def test_the_sample_fight_plays_from_begin_to_end(sample):
    result = CliRunner().invoke(main, ["playground", "--sample", sample])
    assert result.exit_code == 0, result.output
    assert "Rana attacks" in result.output and "GM ends the encounter" in result.output


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_script_as_windows_saves_it(tmp_path, encoding):
    result = play(tmp_path, "  Rana : /ROLL 3 Label: Café noir\r\n\r\n", encoding)
    assert result.exit_code == 0 and "Rana rolls Café noir: 3" in result.output


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Rana: /rol d6", "Did you mean “roll”"),
        ("Rana: [Nope]", "no button"),
        ("hello", "Write"),
        ("GM: /init add", "name"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, words):
    result = play(tmp_path, f"# comment\n{line}")
    assert result.exit_code == 1 and "Line 2" in result.output and words in result.output


@pytest.mark.parametrize(
    ("sample", "story"),
    [
        (
            "example-turn",
            [
                "Kael engages Officer", "HIT", "1 Success ·  1 Boon", "2 Trial (Average)", "Officer is Disoriented",
                "Quick Action: shouts a warning", "moves away from Kael · Short", "HIT", "1 Bane (Disoriented)",
                "no longer Disoriented", "▸ Player › GM",
            ],
        ),
        (
            "example-attack",
            [
                "HIT · 3 Wounds", "1 Mastery, 2 Ability (Agility 3, Ranged 1) · 1 Trial (Easy) · 1 Bane (light cover)",
                "5 + 1 extra Success − 3 Resistance", "against that target for Kael", "1 Boon (from Rana)",
            ],
        ),
    ],
)  # fmt: skip
def test_the_chapters_examples_play_as_scripts(sample, story):
    rest = CliRunner().invoke(main, ["playground", "--sample", sample]).output
    for words in story:
        assert words in rest
        rest = rest.partition(words)[2]


def test_a_kept_database_goes_on_in_the_next_run(tmp_path):
    for script in ("GM: /init begin\nRana: /init join\nGM: /init start", "GM: /init show\nRana: [Aim]"):
        (path := tmp_path / "script.txt").write_text(script)
        result = CliRunner().invoke(main, ["playground", "--script", str(path), "--database", str(tmp_path / "x.db")])
    assert result.exit_code == 0 and "Rana aims" in result.output
