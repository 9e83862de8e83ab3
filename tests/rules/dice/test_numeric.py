import msgspec
import pytest

from bot.play.randomness import SeededDice, SystemDice
from bot.rules.dice.notation import read_dice
from bot.rules.dice.numeric import NumericRoll, Rolled, roll_numeric
from bot.rules.dice.vocabulary import Vocabulary
from bot.rules.errors import Refusal, Unclear

WORDS = Vocabulary()


class Faces:
    def __init__(self, faces):
        self.left = list(faces)

    def roll(self, count, sides, kind):
        assert kind == f"d{sides}"
        return [self.left.pop(0) for _ in range(count)]


def rolled(text, faces):
    dice = Faces(faces)
    roll = roll_numeric(read_dice(text, WORDS).tree, dice)
    assert not dice.left
    return roll


@pytest.mark.parametrize(
    ("text", "faces", "total", "expression"),
    [
        ("2d6", [2, 5], 7, "2d6"),
        ("3+2 d6", [2, 5], 10, "3 + 2d6"),
        ("1d20 \u2010 2", [10], 8, "1d20 − 2"),
        ("1d20\u20112", [10], 8, "1d20 − 2"),
        ("1d20 \uff0b 2", [10], 12, "1d20 + 2"),
        ("1D20−2", [10], 8, "1d20 − 2"),
        ("1d6 + -1", [4], 3, "1d6 + −1"),
        ("d%", [73], 73, "1d100"),
        ("3", [], 3, "3"),
        ("d20+1 adv", [4, 17], 18, "2d20kh1 + 1"),
        ("d20+1 with Disadvantage", [4, 17], 5, "2d20kl1 + 1"),
        ("advantage 1d4+d20", [2, 4, 17], 19, "1d4 + 2d20kh1"),
        ("d20 adv dis adv", [4], 4, "1d20"),
        ("d100 dis", [40, 17], 17, "2d100kl1"),
        *(
            (f"4d6{keep}", [6, 1, 5, 3], 14, "4d6kh3")
            for keep in ("kh3", "k3", "dl1", "dl", " KH3", " drop lowest", " keep highest 3")
        ),
        ("4d6kl1", [6, 1, 5, 3], 1, "4d6kl1"),
        ("4d6dh1", [6, 1, 5, 3], 9, "4d6kl3"),
        ("4d6kh3kl2", [6, 1, 5, 3], 8, "4d6dl1dh1"),
        ("2d6!", [6, 2, 6, 1], 15, "2d6!"),
        ("2d6!kl1", [6, 6, 3, 1], 7, "2d6!kl1"),
        ("1d2!", [2] * 51, 102, "1d2!"),
        ("1d4+2*3", [1], 7, "1d4 + 2 × 3"),
        ("((1d4+2))×3", [1], 9, "(1d4 + 2) × 3"),
        ("10-(1d4-1)-2", [3], 6, "10 − (1d4 − 1) − 2"),
        ("1d8/2", [7], 3, "1d8 / 2"),
        ("-1d8/2", [7], -4, "−1d8 / 2"),
        ("100/3", [], 33, "100 / 3"),
    ],
)
def test_totals(text, faces, total, expression):
    roll = rolled(text, faces)
    assert (roll.total, roll.expression) == (total, expression)


def test_a_stored_roll_keeps_its_shape():
    stored = (
        b'{"type":"numeric","tree":{"type":"operation","operator":"+",'
        b'"left":{"type":"roll","count":3,"sides":6,"explodes":true,"drop_lowest":1},'
        b'"right":{"type":"negation","operand":{"type":"constant","value":2}}},'
        b'"rolled":[{"faces":[6,1,4],"dropped":[1],"explosions":{"0":[3]}}],"total":11}'
    )
    roll = rolled("3d6!kh2+-2", [6, 1, 4, 3])
    assert roll.rolled == [Rolled([6, 1, 4], [1], {0: [3]})]
    assert msgspec.json.decode(stored, type=NumericRoll) == roll


@pytest.mark.parametrize(
    "text", ["6x 1d20+5", "6xd20+5", "6 x 1d20+5", "1d20+5 x6", "1d20+5x6", "1d20+5 x 6", "1d20+5 6x", "1d20+5 6 times"]
)
def test_repeats(text):
    once, repeated = read_dice("1d20+5", WORDS), read_dice(f"{text} arrows", WORDS)
    assert (once.repeat, repeated.repeat, repeated.tree, repeated.label) == (1, 6, once.tree, "arrows")


@pytest.mark.parametrize(
    "label",
    [
        *("to hit", "add", "advance", "disarm", "kill", "keep watch", "xp", "2nd attack", "vs DC 15", "(fire)"),
        *("@everyone", "<@&12>", "<#12>", "`x`", "||x||", "[a](https://example.com)", "攻撃", "AK-47", "mine 2"),
    ],
)
def test_trailing_words_are_the_label(label):
    for text in (f"1d20 {label}", f"1d20+5 {label}", f"1d20+5\n{label}", f"1d20#{label}"):
        assert read_dice(text, WORDS).label == label


@pytest.mark.parametrize(
    "text",
    [
        *("7d10 t9", "7d10 t9 f1", "7d10>=9", "7d10cs>8", "7d10 cs>8", "7d10 ≥ 9", "7d10 target 9"),
        *("5d8 keep 3", "5d8 keep the best 3", "5d8d1", "5d8 d1", "5d8 drop 1", "4d6 best 3", "2d20 take highest"),
        *("1d20 plus 4", "1d20 minus 1", "1d20 plus four", "1d20 to hit plus 4", "8d6 divided by 2", "8d6 halved"),
        *("2d6 reroll 1s", "2d6 rerolling ones", "2d6r1", "2d6 ro<3", "2d6rr1", "2d6 ir1", "2d6 fire r1"),
        *("2d6mi2", "2d6 min 2", "2d6 ma5", "2d6 max5", "3d8 e8", "3d8 ie8", "3d8 e", "3d8!>6", "3d8!!", "3d8!p"),
        *("3d8 exploding", "1d20+5 >= 15", "1d20+5 vs 15", "1d20+5 dc 15", "1d20 to hit > 14", "4dF", "4dF+2"),
        *("1d20+5; 2d6+3", "1d20+5, 2d6+3", "1d8[fire]+1d6[cold]", "1d20 ! to hit", "1d20 ± 2", "1d20 ⁃ 2"),
        *("3#1d20+5", "6 # 4d6kh3", "2#yyg", "2d20 highest", "2d20 lower", "2d20 h1", "2d6 fire /2", "1d20 repeat 3"),
        *("1d20 attack 3x", "1d20 ＋ｄ４", "1d20 to hit 4dF", "7d10 tn9", "5d10 tn 8", "1d20 vs. 15", "1d20 DC: 15"),
    ],
)
def test_other_bots_notation_never_becomes_a_label(text):
    with pytest.raises(Refusal):
        read_dice(text, WORDS)


@pytest.mark.parametrize("label", ["vs goblin 2", "attack #2", '"to hit"', "keep it quiet", "drop kick", "room 12"])
def test_a_label_may_hold_a_number_or_an_operators_word(label):
    assert read_dice(f"1d20+5 {label}", WORDS).tree == read_dice("1d20+5", WORDS).tree


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        ("+d20", ["2d20kh1", "1d20"]),
        ("-d20 + 4", ["2d20kl1+4", "0-1d20+4"]),
        ("+2d20", ["4d20kh2", "2d20"]),
        ("3 d20+2", ["3d20+2", "3x 1d20+2"]),
    ],
)
def test_what_two_bots_read_differently_is_asked_about(text, meanings):
    with pytest.raises(Unclear) as question:
        read_dice(text, WORDS)
    assert [read_dice(text, WORDS) for _, text in question.value.readings] == [read_dice(m, WORDS) for m in meanings]


def test_anything_may_follow_a_hash():
    assert read_dice("1d20 # avd +2d6 adv", WORDS).label == "avd +2d6 adv"


def test_advantage_inside_a_label_is_asked_about():
    with pytest.raises(Unclear) as question:
        read_dice("1d20+5 to hit adv", WORDS)
    readings = [read_dice(text, WORDS) for _, text in question.value.readings]
    assert readings == [read_dice("2d20kh1+5 # to hit", WORDS), read_dice("1d20+5 # to hit adv", WORDS)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1d20+5 avd", "“avd”.*Did you mean “adv”"),
        ("1d20 disadvantge", "Did you mean “disadvantage”"),
        ("1d8 slashing + 2d6 fire", "wouldn't count"),
        ("1d8 and 1d6", "“1d6”"),
        ("2d6 adv", "exactly one d20"),
        ("4d6r1", "“4d6r1”"),
        ("1d20 >= 15", "“>= 15”"),
        ("1d6*1.5", "1.5"),
        ("1d20 5", "between them"),
        ("1d20+", "missing"),
        ("(1d20", "brackets"),
        ("1d20)", "brackets"),
        ("0d6", "at least one"),
        ("1d0", "at least one"),
        ("2d6kh3", "no more than it rolls"),
        ("2d6dl2", "at least one"),
        ("1d1!", "for ever"),
        ("1d6/0", "zero"),
        ("6/(1d4-2)", "zero"),
        ("0x 1d6", "starts at 1"),
        ("2x 1d6 x2", "One repeat count"),
        ("1d6 x2 + 1", "To multiply"),
        ("9999999d999999999", "dice; the limit is 1,000"),
        ("600d6+600d6", "dice; the limit is 1,000"),
        ("20x 51d6", "dice; the limit is 1,000"),
        ("1d999999999", "sides; the limit is 1,000,000"),
        ("21x 1d6", "repeats; the limit is 20"),
        ("999d6" + "kh1" * 30, "keep and drop.*the limit is 4"),
        ("(" * 2000, "limit is 500"),
        ("(" * 21 + "1d6" + ")" * 21, "brackets.*the limit is 20"),
        ("1d6" + "+1" * 51, "operators; the limit is 50"),
        ("-" * 400 + "1d6", "operators; the limit is 50"),
        ("9" * 400, "limit is 1,000,000,000"),
        ("1d1000000*1d1000000*1d1000000", "limit is 1,000,000,000,000,000"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(Refusal, match=message):
        read_dice(text, WORDS)


@pytest.mark.parametrize("dice", [SystemDice(), SeededDice(1)])
def test_dice_show_every_face_and_no_other(dice):
    faces = dice.roll(1000, 6, "d6")
    assert (len(faces), set(faces)) == (1000, {1, 2, 3, 4, 5, 6})


def test_seeded_dice_repeat():
    assert SeededDice(7).roll(20, 20, "d20") == SeededDice(7).roll(20, 20, "d20")


def test_system_dice_redraw_the_words_that_would_bias_them(monkeypatch):
    draws = [b"\xff" * 4, b"\x00" * 4]
    monkeypatch.setattr("bot.play.randomness.os.urandom", lambda size: draws.pop(0))
    assert SystemDice().roll(1, 6, "d6") == [1]
