"""Any text gives a result or a refusal, in every reader that the project wrote. Dice notation has its own file."""

import json
import tomllib
from contextlib import suppress

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st
from msgspec import DecodeError, to_builtins
from msgspec.json import decode as json_decode

from bot.files import encounter_file, sheet_files
from bot.files.text import decode_text
from bot.files.universe_file import read_universe, shipped_text, write_universe
from bot.play.randomness import SeededDice
from bot.play.universes import built_in, ruleset
from bot.render import card, tracker
from bot.rules.content.universe import Entry
from bot.rules.encounter.clock import THE_CLOCK
from bot.rules.encounter.resolution import Actor, Context
from bot.rules.encounter.transfer import Resume
from bot.rules.engine.resolver import resolve
from bot.rules.errors import Refusal
from bot.rules.model import requests as r
from bot.rules.model.sheet import Library
from bot.rules.model.state import Encounter

GAMES = {name: built_in()[name].game for name in ("exodus", "d20", "emberfall")}
WORDS = [
    "might",
    "agility",
    "ranged",
    "melee",
    "defense",
    "wounds",
    "strain",
    "minion",
    "armor",
    "damage",
    "crit",
    "range",
    "short",
    "long",
    "to",
    "only",
    "pierce",
    "overheat",
    "instead",
    "skill",
    "difficulty",
    "hard",
    "erpon",
    "dexterity",
    "ac",
    "hp",
    "speed",
    "blaster",
    "1d6",
    "d0",
    "adv",
    "dis",
    "boon",
    "success",
    "sailing",
    "(",
    ")",
    "+",
    "-",
    "/",
    ",",
    ";",
    ":",
    '"',
    "'",
    "0",
    "1",
    "2",
    "3",
    "+2",
    "-1",
    "7.5",
    "7,5",
    "99999999999999999999",
    "1e9",
    "²",
    "٣",
    "24h",
    "3d",
    "m",
    "name",
    "weapons",
    "notes",
    "Gun",
    "#",
    "\n",
]
TEXT = st.one_of(st.text(max_size=60), st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join))
GAME = st.sampled_from(list(GAMES.values()))
JUNK = st.recursive(
    st.one_of(
        TEXT,
        st.integers(-(2**62), 2**62),
        st.integers(-2, 9),
        st.booleans(),
        st.floats(allow_nan=False, allow_infinity=False),
    ),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=3,
)


def play(game, state, *requests):
    for step, request in enumerate(requests, 100):
        with suppress(Refusal):
            state = resolve(game, state, request, Context(Actor(1, "GM"), SeededDice(1), step)).state
    return state


def fight(game):
    gun = (
        "Gun damage 1d6 blaster"
        if game.state.encounter.owned_slots
        else "Gun damage 5 crit 1 range long limited ammo 2 accurate 9"
    )
    requests = [r.Begin(clock="1h"), r.Join(weapon=gun), r.Add("Foe", weapon=gun, count=2), r.Start(), r.Attack()]
    return play(game, None, *requests, r.AddCondition("GM", "Prone"), r.Move(toward="Foe 1"))


def corrupt(document, data):
    """Replaces or removes one value somewhere in the document."""
    holder = document
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not isinstance(holder[key], dict | list) or not holder[key] or not data.draw(st.integers(0, 5)):
            break
        holder = holder[key]
    if data.draw(st.integers(0, 4)):
        holder[key] = data.draw(JUNK)
    else:
        del holder[key]


@given(GAME, TEXT, TEXT, TEXT)
def test_a_stat_line_is_refused_or_reads_back_as_it_is_written(game, stats, weapon, armor):
    parser = game.parser
    damage = "damage 1d6 melee" if game.state.encounter.owned_slots else "damage +1"
    for entry in (
        {"stats": stats},
        {"weapons": [weapon]},
        {"weapons": [f"{armor} {damage} {weapon}"]},
        {"armor": armor},
    ):
        try:
            sheet = parser.sheet("X", Entry.model_construct(**entry), Library())
        except Refusal:
            continue
        assert parser.sheet("X", parser.entry(sheet), Library()) == sheet


@given(GAME, TEXT)
def test_any_text_in_any_option(game, text):
    state = fight(game)
    for request in (
        r.Configure(clock=text),
        r.Attack(range=text),
        r.Attack(modifiers=text),
        r.Attack(result=text),
        r.Attack(text),
        r.Attack(weapon=text),
        r.Move(away="Foe 1", range=text),
        r.Act(do=text),
        r.Check("stealth", text),
        r.Check(text),
        r.Roll(text),
        r.Roll("2d20", result=text),
        r.Spend(text),
        r.AddCondition("GM", text, difficulty=text),
        r.RemoveInjury("GM", text),
        r.CallForCheck("stealth", text, players=text),
        r.RollPost([text], 1),
    ):
        assert play(game, play(game, state, r.EndTurn()), request).phase == "running"


@given(GAME, st.lists(st.lists(TEXT, max_size=4), max_size=3), st.sampled_from(",;\t"), st.binary(max_size=30))
def test_any_spreadsheet(game, rows, delimiter, noise):
    libraries = {"exodus": Library(), "d20": Library()}
    body = "\n".join(delimiter.join(row) for row in rows)
    for text in (
        body,
        f"name{delimiter}stats{delimiter}weapons{delimiter}injuries\n{body}",
        f"name,damage,range\n{body}",
    ):
        for read in (
            lambda text: sheet_files.read_weapons(text, game),
            lambda text: sheet_files.read_characters(text, GAMES, game, libraries, 1),
            lambda text: sheet_files.read_adversaries(decode_text(noise + text.encode()), game, Library()),
        ):
            with suppress(Refusal):
                assert all(item for item in read(text)[0])


@given(st.sampled_from(["exodus", "d20", "driftward", "emberfall"]), st.data())
def test_any_change_to_a_universe_file_is_refused_or_playable(name, data):
    document = tomllib.loads(shipped_text(name))
    corrupt(document, data)
    try:
        universe = read_universe(tomli_w.dumps(document))
    except Refusal:
        return
    assert read_universe(write_universe(universe)) == universe
    game = ruleset(universe).game
    assert tracker.tracker(game, fight(game)).embeds


def cross_wire(document, data):
    """Copies one value over another of its type, which gives files that look right and contradict themselves."""
    places = list(leaves(document))
    holder, key = data.draw(st.sampled_from(places))
    alike = [other[name] for other, name in places if type(other[name]) is type(holder[key])]
    holder[key] = data.draw(st.sampled_from(alike))
    ids = [who["id"] for who in document["combatants"]]
    if data.draw(st.booleans()):
        slot = data.draw(st.sampled_from(document["slots"]))
        slot |= {"taker": data.draw(st.sampled_from(ids)), "status": data.draw(st.sampled_from(STATUSES))}
    if data.draw(st.booleans()):
        data.draw(st.sampled_from(document["combatants"]))[data.draw(st.sampled_from(FLAGS))] = True


def leaves(holder):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield from leaves(value) if isinstance(value, dict | list) else [(holder, key)]


STATUSES = ["waiting", "open", "taken", "done"]
FLAGS = ["acted", "late", "down", "concealed", "lurking", "delayed", "noticed", "unnumbered", "triggered"]
PLAY_ON = [
    r.Attack(), r.Spend("critical"), r.Tick(), r.EndTurn(), r.Move(away="Foe 1"), r.EndTurn(rest=True), r.Attack("all"),
    r.Tick(), r.Overdue("skip"), r.Reveal(what="presence"), *[r.EndTurn()] * 4, r.Remove("Foe 2"), r.End(sure=True),
]  # fmt: skip


@pytest.mark.parametrize("game", ["exodus", "d20"])
@pytest.mark.parametrize("mutate", [corrupt, cross_wire])
@given(data=st.data())
def test_any_change_to_an_exported_encounter_is_refused_or_playable(game, mutate, data):
    game = GAMES[game]
    played = play(game, fight(game), r.Add("Foe", concealed=True), r.Configure(auto_skip=data.draw(st.booleans())))
    document = json.loads(json.dumps(to_builtins(played)))
    mutate(document, data)
    try:
        imported = json_decode(json.dumps(document), type=Encounter)
    except DecodeError:
        return
    encounter_file.summary(game, imported)
    state = play(game, None, Resume(state=imported))
    for step, request in enumerate(PLAY_ON if state else [], 200):
        actor = THE_CLOCK if isinstance(request, r.Tick) else Actor(1, "GM")
        try:
            state = resolve(game, state, request, Context(actor, SeededDice(1), step, now=state.deadline)).state
        except Refusal as refusal:
            assert "stuck" not in refusal.message
        assert tracker.tracker(game, state).embeds and (not state.window or card.card(game, state).embeds)


def test_a_stored_slot_that_is_reserved_for_the_other_side_stops_nothing():
    game = GAMES["exodus"]
    state = play(game, None, r.Begin(), r.Join(result="3 success"), r.Add("Foe", result="blank"), r.Start())
    state.slots[0].taker = state.combatants[1].id
    with pytest.raises(Refusal, match="other side"):
        resolve(game, None, Resume(state=state), Context(Actor(1, "GM"), SeededDice(1), 200))
    assert play(game, state, r.EndTurn(rest=True), r.EndTurn(rest=True)).round == 2


def test_an_imported_turn_clock_is_whole_minutes():
    game = GAMES["exodus"]
    state = fight(game)
    state.options.clock = 3600
    assert play(game, None, Resume(state=state)).options.clock == 3600
    state.options.clock = 3601
    assert play(game, None, Resume(state=state)) is None
