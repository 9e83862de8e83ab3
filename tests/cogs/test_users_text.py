"""Whatever people type is shown as text, pings nobody, and breaks no layout."""

import re

import pytest
import tomli_w

HOSTILE = ["@everyone<@&1>", "`a`||b||*c*", "[x](https://e.co)", "a\n# b\n> c", "<t:1:R>_~~d~~\\", "\u202e-#e"]
LIVE = re.compile(
    r"@everyone|(?<!\\)<@&|(?<!\\)`a|\|\|b|(?<!\\)\*c\*|(?<!\\)\[x|https://e|^# b|^> c|(?<!\\)<t:1:|~~d|\u202e", re.M
)


def markdown_in(message):
    """The parts that Discord reads as markup. Authors, footers and labels are plain text to it."""
    yield message.content
    for embed in message.embeds:
        yield from (embed.title or "", embed.description or "")
        yield from (text for field in embed.fields for text in (field.name, field.value))


@pytest.mark.parametrize("game", ["exodus", "d20"])
@pytest.mark.parametrize("text", HOSTILE)
async def test_users_text_stays_text_everywhere(table, game, text):
    user = table.server.guild.add_member(table.env.create_user("x"), nick=text, roles=[table.server.guild.roles["GMs"]])
    table.server.members["x"] = user
    # Narration keeps the marks that pair up.
    said = re.sub(r"\|\||~~|\*", "", text)
    weapon = f"{text.replace(chr(10), ' ')} damage {'1d4 blaster' if game == 'd20' else '3 range long'}"
    universe = {"name": text, "extends": game, "description": text, "conditions": {f"c{text}": {"summary": text}}}

    async def do(command, /, **options):
        assert (await user.slash(table.channel, command, **options)).acknowledged

    await do("universe import", file=("u.toml", tomli_w.dumps(universe).encode()))
    await table("x: [Import]")
    for command, options in [
        ("universe use", {"name": text}),
        ("universe show", {}),
        ("roll", {"dice": "yyp", "label": text}),
        ("roll", {"dice": f"d6 # {text}"}),
        ("roll", {"dice": text}),
        ("check", {"skill": text}),
        ("character create", {"name": text, "weapon": weapon, "notes": text}),
        ("character edit", {"roll": f"s{text[:1]}: d6"}),
        ("character switch", {"character": text}),
        ("character delete", {"character": text}),
        ("adversary save", {"name": f"a{text}", "notes": text}),
        ("adversary show", {}),
        ("weapon save", {"weapon": weapon}),
        ("weapon show", {}),
        ("weapon import", {"file": ("w.csv", f'name,damage\n"{text}",x'.encode())}),
        ("init begin", {"name": text, "clock": "1h"}),
        ("init join", {}),
        ("init add", {"name": f"a{text}", "count": 2}),
        ("init start", {}),
        ("away order", {"order": text}),
        ("away lend", {"to": table.server.member("Kael")}),
        ("condition add", {"target": text, "condition": text}),
        ("condition add", {"target": text, "condition": f"c{text}"}),
        ("condition list", {}),
        ("act", {"do": "bonus" if game == "d20" else "quick", "detail": text, "say": said}),
        ("odds", {"target": f"a{text} 1"}),
        ("attack", {"target": f"a{text} 1", "say": said}),
        ("attack", {}),
        ("damage", {"target": text}),
        ("damage", {"target": f"z{text}"}),
        ("request", {"skill": "stealth", "label": text}),
        ("init edit", {"who": f"a{text} 2", "name": f"b{text}"}),
        ("init sheet", {}),
        ("undo", {}),
        ("init gm", {"user": user}),
        ("recap", {}),
        ("log", {}),
        ("waiting", {}),
        ("init show", {}),
        ("init end", {}),
    ]:
        await do(command, **options)
    await table.env.advance_time(3600)
    await table("x: [GM view]")
    await do("init next")
    shown = [re.sub(r"`/.*?`", "", part) for message in table.seen("x") for part in markdown_in(message)]
    assert await table.steps() >= 16 and [part for part in shown if LIVE.search(part)] == []
    assert {name for names in table.pings() for name in names} <= {"x", "Kael"}
