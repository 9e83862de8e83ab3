import pytest

from bot.rules.dice.notation import read_dice
from bot.rules.dice.pool import Part, Ratings, build, difficulty, trained
from bot.rules.dice.pool_notation import PoolText, parse_modifiers, parse_symbols
from bot.rules.dice.vocabulary import Vocabulary
from bot.rules.errors import Refusal, Unclear

SKILLS = ["Ranged", "Ranged (Heavy)", "Zero-G", "Perception", "Persuasion", "Thieves' Tools", "Écoute", "चिकित्सा"]
WORDS = Vocabulary(
    {name: name for name in SKILLS} | {"shoot": "Ranged", "Scan": "Scan", "Hard Labor": "Hard Labor"},
    {"boon": "Edge Die", "crisis": "Dark Omen"},
    {"boon": "Edge", "calamity": "Catastrophe"},
)
YYG = {"mastery": 2, "ability": 1}


def dice_of(text):
    return build(read_dice(text, WORDS).parts).dice


def readings_of(text):
    with pytest.raises(Unclear) as question:
        read_dice(text, WORDS)
    return [read_dice(reading, WORDS) for _, reading in question.value.readings]


@pytest.mark.parametrize(
    "text",
    [
        *("yygpp", "2y 1g 2p", "2y1g2p", "YY G PP", "2y gpp", "mmatt", "2m, 1a, 2t", "3/2 average"),
        *("2 mastery 1 ability average", "3 / 2 vs Average difficulty", "yyg difficulty 2", "2ygpp", "ypgpy"),
        *("2 yellow, 1 green and 2 purple dice", "mastery 2 ability 1 trial 2", "(yyg) + (pp)", "pp yyg"),
    ],
)
def test_spellings_of_one_pool(text):
    assert dice_of(text) == YYG | {"trial": 2}


@pytest.mark.parametrize(
    ("text", "dice"),
    [
        ("2/4 hard +1 boon +2 banes", {"mastery": 2, "ability": 2, "boon": 1, "trial": 3, "bane": 2}),
        ("yy 2d", {"mastery": 2, "trial": 2}),
        ("2d", {"trial": 2}),
        ("2d1c", {"trial": 2, "crisis": 1}),
        ("3/2", YYG),
        ("mat", {"mastery": 1, "ability": 1, "trial": 1}),
        ("add", {"ability": 1, "trial": 2}),
        ("bcrksn", {"boon": 1, "crisis": 2, "bane": 3}),
        ("yaap", {"mastery": 1, "ability": 2, "trial": 1}),
        ("g hard difficulty 1 boon", {"ability": 1, "boon": 1, "trial": 3}),
        ("g 2 edge dice 2 dark omens 2 crises", {"ability": 1, "boon": 2, "crisis": 4}),
    ],
)
def test_pools(text, dice):
    assert dice_of(text) == dice


def test_each_cause_is_a_part_and_the_label_follows_a_hash():
    parts = [trained(3, 2, Ratings(3, 2)), Part(add={"boon": 1}), difficulty("Hard")]
    assert read_dice("3/2 hard b # climb the\nwall #2", WORDS) == PoolText(parts, None, "climb the wall #2")


@pytest.mark.parametrize(
    ("typed", "skill"),
    [
        *((name.upper(), name) for name in SKILLS),
        ("shoot", "Ranged"),
        ("ranged - heavy", "Ranged (Heavy)"),
        ("zero g", "Zero-G"),
        ("thieves’ tools", "Thieves' Tools"),
        ("perc", "Perception"),
        ("scan", "Scan"),
        ("hard labor", "Hard Labor"),
    ],
)
def test_skills(typed, skill):
    assert read_dice(f"{typed} hard +1 boon", WORDS) == PoolText([Part(add={"boon": 1}), difficulty("Hard")], skill)


def test_more_skills_leave_the_first_vocabulary_alone_and_standard_words_in_force():
    wider = WORDS.with_skills(["Deep Lore", "Easy"])
    assert read_dice("deep lore easy", wider) == PoolText([difficulty("Easy")], "Deep Lore")
    with pytest.raises(Refusal):
        read_dice("deep lore", WORDS)


@pytest.mark.parametrize(
    ("spellings", "effect"),
    [
        ("upgrade|upgrade once|+1 upgrade", {"upgrade": 1}),
        ("upgrade 2|2 upgrades|upgrade twice|upgrade upgrade|upgrade by 2", {"upgrade": 2}),
        ("downgrade|downgrade 1", {"downgrade": 1}),
        ("upgrade difficulty|upgrade the difficulty", {"upgrade_difficulty": 1}),
        ("upgrade difficulty 2|upgrade 2 difficulty|2 difficulty upgrades", {"upgrade_difficulty": 2}),
        ("downgrade difficulty", {"downgrade_difficulty": 1}),
        ("upgrade 2 downgrade 1", {"upgrade": 2, "downgrade": 1}),
        ("upgrade 2b|upgrade, 2 boons|upgrade +2 boons|upgrade bb", {"upgrade": 1, "add": {"boon": 2}}),
        ("upgrade 2 bb|upgrade 2, 2 boons", {"upgrade": 2, "add": {"boon": 2}}),
        ("-1 bane|−1 bane|remove 1 bane|remove bane|-k|minus one bane die", {"remove": {"bane": 1}}),
        ("+1 boon|1 boon die|boon|add 1 boon|b|1 edge", {"add": {"boon": 1}}),
        ("auto 1 boon|1 automatic boon|auto boon|1 boon symbol|auto edge", {"symbols": "B"}),
        ("1 automatic success|+1 success|success", {"symbols": "S"}),
        ("auto 2 banes +1 catastrophe", {"symbols": "NNC"}),
    ],
)
def test_modifiers(spellings, effect):
    for text in spellings.split("|"):
        assert parse_modifiers(text, WORDS, "GM") == [Part("GM", **effect)], text


def test_modifiers_may_be_empty_and_take_no_skill_or_label():
    assert parse_modifiers("", WORDS) == parse_modifiers(" ", WORDS) == []
    for text in ("ranged", "+1 boon # aim", "1d4"):
        with pytest.raises(Refusal):
            parse_modifiers(text, WORDS)


def test_a_word_among_modifiers_is_left_out_or_taken_as_dice():
    with pytest.raises(Unclear) as question:
        parse_modifiers("mat +1 boon", WORDS)
    left_out, taken = (parse_modifiers(text, WORDS)[0].add for _, text in question.value.readings)
    assert (left_out, taken) == ({"boon": 1}, {"mastery": 1, "ability": 1, "trial": 1, "boon": 1})


def test_p_among_initials_is_asked_about():
    proficiency, purple = readings_of("paadd # pick the lock")
    assert build(proficiency.parts).dice == {"mastery": 1, "ability": 2, "trial": 2}
    assert build(purple.parts).dice == {"ability": 2, "trial": 3}
    assert proficiency.label == purple.label == "pick the lock"


@pytest.mark.parametrize("word", ["attack", "stab", "grab", "parry", "track", "spy", "sprays", "dmg", "pkp"])
def test_a_word_of_dice_letters_is_asked_about(word):
    label, dice = readings_of(f"yyg {word}")
    assert label == PoolText([Part(add=YYG)], None, word)
    assert build(dice.parts).size == 3 + len(word)


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        ("yyg attack hard", ["yyg hard # attack", "yygaattck hard"]),
        ("yyg stab the guard", ["yyg # stab the guard"]),
        ("stab (3/2)", ["3/2 # stab", "3/2 abts"]),
        ("stab yyg", ["yyg # stab", "yygabts"]),
        ("yyg ranged", ["yyg # ranged", "ranged yyg"]),
        ("yyg upgrade 2 banes", ["yygk 2 upgrades", "yygkk 1 upgrade"]),
        ("yyg boon 2 banes", ["yygbbk", "yygbkk"]),
        ("yygpp upgrade 1 trial", ["yygpp upgrade difficulty", "yygppp upgrade"]),
        ("yyg remove 1 bane 1 boon", ["yyg -k -b", "yygb -k"]),
        ("yyg auto 1 success 1 boon", ["yyg success auto boon", "yygb success"]),
        ("yyg - pp", ["yyg -2 trial", "yygpp"]),
        ("yyg a boon", ["yygb", "yyggb"]),
    ],
)
def test_text_with_two_meanings_is_asked_about(text, meanings):
    assert readings_of(text) == [read_dice(meaning, WORDS) for meaning in meanings]


def test_two_questions_are_asked_as_one():
    assert len(readings_of("paadd attack")) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("yyg hrad", "“hrad”.*Did you mean “hard”"),
        ("rnaged hard", "“rnaged”.*Did you mean “ranged”"),
        ("per hard", "“per”"),
        ("yyg climb the wall", "“climb”.*after #"),
        ("yyg hard easy", "two difficulties"),
        ("ranged perception", "one skill"),
        ("ranged 3/2", "one skill"),
        ("0/2", "starts at 1"),
        ("11/2 hard", "limit for each is 10"),
        ("3/2 +1", "needs a die"),
        ("yyg 2", "“2”"),
        ("2 yyg", "single letter"),
        ("yyg 2 hard", "“2 hard”"),
        ("yyg -1 success", "“-1 success”"),
        ("yyg auto 1 trial", "“auto 1 trial”"),
        ("yyg upgrade 2 difficulty hard", "which side"),
        ("yyg 2d6", "“2d6” is numeric"),
        ("", "no dice"),
        ("upgrade # nothing", "no dice"),
        ("9999999y", "limit is 100"),
        ("y" * 99 + " hard", "limit is 100"),
        ("y 9999999999 successes", "limit is 200"),
        ("y" * 501, "limit is 500"),
        ("y # " + "a" * 201, "limit is 200"),
        ("y" + " stab b" * 10, "More than that is unclear"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(Refusal, match=message) as refusal:
        read_dice(text, WORDS)
    assert not isinstance(refusal.value, Unclear)


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("2 success 1 boon 1 failure", "SSBF"),
        ("2 Successes, 3 banes and 2 calamities", "SSNNNCC"),
        ("success success", "SS"),
        ("Breakthrough + Success + Failure", "TSF"),
        ("breakthrough 2 boons 1 blank", "TBB"),
        ("2 edges 1 catastrophe", "BBC"),
        *((nothing, "") for nothing in ("blank", "Nothing", "0", "0 successes")),
    ],
)
def test_entered_symbols(text, symbols):
    assert parse_symbols(text, WORDS) == symbols


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2 sucess", "“sucess”.*Did you mean “success”"),
        ("17", "“17” needs a symbol"),
        ("success 2 boon", "either symbol"),
        ("1 trial", "“trial” isn't a symbol"),
        ("-1 success", "“-”"),
        ("", "Type the symbols"),
        ("99999999999 boons", "limit is 200"),
    ],
)
def test_refused_symbols(text, message):
    with pytest.raises(Refusal, match=message):
        parse_symbols(text, WORDS)
