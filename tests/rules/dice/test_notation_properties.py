import math
from collections import Counter
from fractions import Fraction

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.play.randomness import SeededDice
from bot.rules.dice.notation import read_dice
from bot.rules.dice.numeric import NumericRoll, bounds, roll_numeric
from bot.rules.dice.numeric_notation import NumericText, parse_numeric
from bot.rules.dice.pool import build
from bot.rules.dice.pool_notation import parse_modifiers, parse_symbols
from bot.rules.dice.tree import Constant, Negation, Operation, Roll, write
from bot.rules.dice.vocabulary import Vocabulary
from bot.rules.errors import Refusal, Unclear

WORDS = Vocabulary({"ranged": "Ranged", "zero-g": "Zero-G"})
PHRASES = (
    "yyg paadd a p d k stab attack add by 3/2 hard simple ranged zero boon banes trial success die symbol "
    "auto remove upgrade downgrade difficulty twice blank 0 1 2 99999 1d20 2d6 d% kh dl1 x times adv dis with"
)
PIECES = [*PHRASES.split(), *"!+-−*/(),:#<.'éß٣²İ\u0301\n"]

quick = settings(derandomize=True, deadline=None, max_examples=120, database=None)
texts = st.text() | st.lists(st.sampled_from(PIECES + [f"{piece} " for piece in PIECES]), max_size=7).map("".join)
leaves = st.builds(Constant, st.integers(0, 9)) | st.builds(
    Roll, st.integers(3, 5), st.integers(2, 20), st.booleans(), st.integers(0, 1), st.integers(0, 1)
)
trees = st.recursive(
    leaves,
    lambda nodes: (
        st.builds(Negation, nodes)
        | st.builds(Operation, st.sampled_from("+-*"), nodes, nodes)
        | st.builds(Operation, st.just("/"), nodes, st.builds(Constant, st.integers(1, 9)))
    ),
    max_leaves=3,
)


def use(text):
    read = read_dice(text, WORDS)
    return roll_numeric(read.tree, SeededDice(0)) if isinstance(read, NumericText) else build(read.parts)


@quick
@given(texts)
def test_any_text_gives_a_result_or_a_refusal_and_every_reading_works(text):
    for parse in (use, lambda text: parse_modifiers(text, WORDS), lambda text: parse_symbols(text, WORDS)):
        try:
            parse(text)
        except Unclear as question:
            assert 1 <= len(question.readings) <= 4
            for button, reading in question.readings:
                assert 1 <= len(button) <= 60
                parse(reading)
        except Refusal as refusal:
            assert refusal.message


@quick
@given(st.lists(st.tuples(st.integers(1, 9), st.sampled_from("ygbprk")), min_size=1, max_size=8))
def test_counted_letters_lose_no_die(groups):
    names = {"y": "mastery", "g": "ability", "b": "boon", "p": "trial", "r": "crisis", "k": "bane"}
    expected = Counter(names[letter] for count, letter in groups for _ in range(count))
    for gap in ("", " ", ", "):
        assert use(gap.join(f"{count}{letter}" for count, letter in groups)).dice == expected


def recount(node, rolled):
    match node:
        case Constant(value):
            return value
        case Negation(operand):
            return -recount(operand, rolled)
        case Roll(count, _, _, lowest, highest):
            shown = rolled.pop(0)
            values = [face + sum(shown.explosions.get(place, [])) for place, face in enumerate(shown.faces)]
            return sum(sorted(values)[lowest : count - highest])
    a, b = recount(node.left, rolled), recount(node.right, rolled)
    return math.floor(Fraction(a, b)) if node.operator == "/" else {"+": a + b, "-": a - b, "*": a * b}[node.operator]


@quick
@given(trees, st.integers(0, 99))
def test_a_tree_survives_notation_and_storage_and_its_total_follows_from_its_faces(tree, seed):
    assert parse_numeric(write(tree)).tree == tree
    roll = roll_numeric(tree, SeededDice(seed))
    assert msgspec.json.decode(msgspec.json.encode(roll), type=NumericRoll) == roll
    low, high = bounds(tree)
    assert low <= roll.total == recount(tree, list(roll.rolled)) <= high
