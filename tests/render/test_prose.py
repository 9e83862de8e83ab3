"""Narration keeps its writer's marks, which reach nothing else."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.render import record
from bot.render.lines import short_line
from bot.render.prose import quoted
from bot.render.text import length
from bot.rules.encounter.projection import TABLE
from bot.rules.model import requests as r
from bot.rules.model.events import Undone
from tests.support.fight import RANA, exodus
from tests.support.shown import public, stored

# The patterns of simple-markdown, on which Discord's parser is built, in the order in which it tries them.
SPANS = [
    r"\|\|(.+?)\|\|",
    r"\*\*((?:\\.|[^\\])+?)\*\*(?!\*)",
    r"\*(?=\S)((?:\*\*|\\.|\s+(?:\\.|[^\s*\\]|\*\*)|[^\s*\\])+?)\*(?!\*)",
    r"__((?:\\.|[^\\])+?)__(?!_)",
    r"~~(.+?)~~(?!_)",
]


def in_the_open(markdown):
    """What shows without opening a spoiler. Fails on a mark that is left over, and so could pair with a later one."""
    if not markdown:
        return ""
    for pattern in SPANS:
        if span := re.match(pattern, markdown):
            return in_the_open(span[1]) * (pattern != SPANS[0]) + in_the_open(markdown[span.end() :])
    plain = re.match(r"(\\.|[^\\*_~|`<\[])+", markdown)
    assert plain, f"{markdown} is live"
    return plain[0] + in_the_open(markdown[plain.end() :])


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("**a** *b* __c__ ~~d~~ ||e||", "**a** *b* __c__ ~~d~~ ||e||"),
        ("_softly_, snake_case_name", r"*softly*, snake\_case\_name"),
        ("***both***", "***both***"),
        ("**a *b***", "**a *b***"),
        ("*a **b** c*", "*a **b** c*"),
        ("|| spaced ||", "|| spaced ||"),
        ("2 * 3 * 4", r"2 \* 3 \* 4"),
        (r"\*stars\*", r"\*stars\*"),
        ("**open ||shut", r"\*\*open \|\|shut"),
        ("**a ||b** c||", r"\*\*a ||b\*\* c||"),
        ("# big", r"\# big"),
        ("** # big**", r"** \# big**"),
        ("-# small\n> next", r"\-# small \> next"),
        ("**<@1>** <t:1:R> `x`", r"**\<@1\>** \<t\:1:R\> \`x\`"),
        (r"[a](https:\//e.co)", r"\[a\](https\://e.co)"),
    ],
)
def test_only_paired_marks_are_kept(typed, shown):
    assert quoted(typed, 400).replace("\u200b", "") == f"> {shown}"


PARTS = st.lists(st.sampled_from(["*", "**", "_", "__", "~", "~~", "|", "||", "\\", " ", "a", "`", "\n", "😀"]))


@given(PARTS.map("".join), st.integers(20, 80))
def test_no_mark_is_left_open_however_it_is_cut(typed, limit):
    shown = quoted(typed, limit)
    assert length(shown) <= limit and "\n" not in shown
    in_the_open(shown)


@given(*[PARTS.map(lambda parts: "".join(parts).replace("|", "").replace("\\", ""))] * 3, st.integers(20, 80))
def test_a_spoiler_stays_shut_whatever_is_around_it(before, inside, after, limit):
    assert "X" not in in_the_open(quoted(f"{before}||X{inside}X||{after}", limit))


def test_narration_keeps_its_marks_wherever_it_is_shown():
    fight = exodus()
    events = fight.do(RANA, r.Attack(target="Raider 1", say=f"**Now!** ||{'secret ' * 100}end||"))
    universe, steps = fight.game.universe, [stored(events)]
    message, undoing = public(fight, events), public(fight, [Undone(1, "GM", list(events))])
    assert "secret" not in message.content + undoing.content
    for text in (
        message.embeds[0].description,
        undoing.embeds[0].description,
        "\n".join(record.recap_lines(universe, fight.state, steps, TABLE)),
    ):
        (said,) = [line for line in text.splitlines() if "Now!" in line]
        assert re.match(r"> (\*\*Rana\*\*: )?\*\*Now!\*\* \|\|secret [^|]*\|\|", said)


def test_cutting_an_undone_step_short_never_opens_its_spoiler():
    fight = exodus()
    events = fight.do(RANA, r.Attack(target="Raider 1", say=f"||{'secret ' * 100}end||"))
    for limit in range(60, 500, 20):
        assert short_line(fight.game.universe, Undone(1, "GM", list(events)), limit).count("||") in (0, 2)
