"""Whatever the rules can emit has words."""

from string import Formatter

import pytest
from msgspec import inspect

from bot.render.phrases import PHRASES
from bot.rules.facts import Fact, kinds_of
from bot.rules.model.events import Did, Ruled

KINDS = [*kinds_of(Fact), *kinds_of(Did), *kinds_of(Ruled)]


def test_every_fact_and_deed_has_a_phrase():
    assert [kind for kind in KINDS if kind not in PHRASES] == []


def test_a_table_of_phrases_covers_every_kind():
    for kind in [kind for kind in KINDS if isinstance(PHRASES[kind], dict)]:
        (values,) = [field.type.values for field in inspect.type_info(kind).fields if field.name == "kind"]
        assert set(PHRASES[kind]) == set(values), kind


@pytest.mark.parametrize("base", [Fact, Did, Ruled])
def test_a_template_names_only_fields_that_exist(base):
    for kind in kinds_of(base):
        phrases = PHRASES[kind].values() if isinstance(PHRASES[kind], dict) else [PHRASES[kind]]
        named = {part[1] for phrase in phrases if isinstance(phrase, str) for part in Formatter().parse(phrase)}
        assert named <= {None, *kind.__struct_fields__}, kind
