import pytest

from bot.files.sheet_files import read_adversaries, read_weapons
from bot.files.text import decode_text
from bot.play.universes import built_in
from bot.rules.errors import Problems, Refusal
from bot.rules.model.sheet import Library, Sheet, Weapon

EXODUS, D20 = built_in()["exodus"].game, built_in()["d20"].game
CLEAN = "name,species,dexterity,speed,hp,weapons\nRenée’s Thug,erpon,-1,7.5,12,Club damage 1d6\n"
THUG = Sheet(
    "Renée’s Thug", {"Dexterity": -1, "hp": 12}, kind="Erpon", speed=7.5, weapons=[Weapon("Club", "1d6", True)]
)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(",", "\t").encode("utf-16"),
        ("sep=;\n" + CLEAN.replace(",", ";").replace("7.5", "7,5")).encode(),
        CLEAN.replace(",", " , ").replace("-1", "−1").replace("12", "12.0").encode(),
        ("My foes, session 3\n\n" + CLEAN.replace("\n", ",,\n,,,,\n")).encode(),
        CLEAN.replace("name,species,dexterity,speed,hp,weapons", "NAME,Species,DEX,Speed,Hit_Points,Weapon").encode(),
        'Name,Stats,Weapons\nRenée’s Thug,"erpon, dexterity -1, speed 7.5, hp 12",Club damage 1d6'.encode(),
    ],
)
def test_spreadsheets_as_people_save_them(saved):
    assert read_adversaries(decode_text(saved), D20, Library()) == ([THUG], None)


def test_utf_8_in_any_script_and_a_column_to_ignore():
    (sheet,), _ = read_adversaries(decode_text("name,hp,# cost\n练扒钙啊 Zoë,3,x\n".encode()), D20, Library())
    assert sheet == Sheet("练扒钙啊 Zoë", {"hp": 3})


def test_weapon_columns():
    text = "Name;Damage;Crit;Range;Pierce;Overheat;Qualities\nAxe;Might+2;3;;0;no;\nGun;5;-;short-long;1;x;burn 2, rare"
    assert read_weapons(text, EXODUS)[0] == [
        Weapon("Axe", "+2", True, 3, ["Engaged"]),
        Weapon(
            "Gun",
            "5",
            False,
            0,
            ["Short", "Medium", "Long"],
            qualities={"Pierce": 1, "Overheat": 1, "Burn": 2},
            tags=["Rare"],
        ),
    ]


def test_all_faults_come_at_once_with_their_rows():
    text = 'Foes\nname,might,agilty,wounds,weapons\nA,9,1,x,Gun\n,1\na,1,1,"1,000"\nB,1,1,1,,extra\n'
    with pytest.raises(Problems) as raised:
        read_adversaries(text, EXODUS, Library())
    for words in (
        "Column “agilty”: there is no such column. Did you mean “agility”?", "Row 3, might: “Might” runs from 1 to 5",
        "Row 3, wounds:", "Row 3, weapons:", "Row 4: The name is empty", "Row 5: “a” is already in row 3",
        "Row 5, wounds: “1,000” could be thousands or a decimal", "Row 6: a cell has no heading",
    ):  # fmt: skip
        assert words in raised.value.message
    assert len(raised.value.problems) == 8


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "column called “name”"),
        ("name,might\n", "no rows"),
        ("name,might\nA,1\nTotal,1", "Row 3: “Total” looks like a row of totals"),
        ("name,might\nA,1-", "sign at the end"),
        ('name,notes\nA,"never closed\nB,lost\n', "Row 2: a quotation mark"),
        ("name\n" + "".join(f"A{n}\n" for n in range(501)), "limit of 500 rows"),
        ("name," + "x," * 300, "limit of 250 columns"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals_name_their_cause(text, words):
    with pytest.raises(Refusal, match=words):
        read_adversaries(text, EXODUS, Library())
