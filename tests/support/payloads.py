"""Discord's limits, checked on every request that a test makes the bot send."""

import re

from tests.support.openapi import check_against_openapi


def units(text):
    return len((text or "").encode("utf-16-le")) // 2


def check_request(method, path, body):
    check_against_openapi(method, path, body)
    if method == "PUT" and path.endswith("/commands"):
        for command in body:
            assert check_command(command) <= 8000, command["name"]
    elif path.endswith("/callback"):
        data = body.get("data") or {}
        if "choices" in data:
            assert len(data["choices"]) <= 25
            assert all(1 <= units(c["name"]) <= 100 and len(str(c["value"])) <= 100 for c in data["choices"])
        elif "title" in data:
            assert units(data["title"]) <= 45 and len(data["custom_id"]) <= 100 and 1 <= len(data["components"]) <= 5
        elif body["type"] in (4, 7):
            check_message(data)
    elif isinstance(body, dict) and ("content" in body or "embeds" in body):
        check_message(body)


def check_command(command):
    assert re.fullmatch(r"[a-z0-9_-]{1,32}", command["name"]) or command.get("type") == 3
    assert 1 <= len(command.get("description", "-")) <= 100, command
    assert command.get("description") != "…", command
    options = command.get("options", [])
    assert len(options) <= 25
    choices = sum(len(choice["name"]) + len(str(choice["value"])) for choice in command.get("choices", []))
    return len(command["name"]) + len(command.get("description", "")) + choices + sum(map(check_command, options))


def check_headline(content):
    """Notifications, previews and readers with embeds off get only the content."""
    headline = re.sub(r"<@[0-9]+>", "", content.partition("\n")[0]).strip()
    assert re.search(r"[^\s…]", headline), "a message with embeds needs a line of content"
    assert units(headline) <= 120, headline
    assert not re.search(r"(?<!\\)(<a?:\w+:|<t:|\|\||\]\()", headline), f"this doesn't read raw: {headline}"


def check_message(message):
    assert units(message.get("content")) <= 2000
    untouched = not {"content", "embeds", "components"} & set(message)
    assert untouched or message.get("content") or message.get("embeds") or message.get("attachments")
    if message.get("embeds"):
        check_headline(message.get("content") or "")
    mentions = message.get("allowed_mentions")
    assert mentions is None or not mentions["parse"], "only named users may ever be pinged"
    total = 0
    for embed in message.get("embeds") or []:
        fields = embed.get("fields", [])
        texts = [
            (embed.get("title"), 256),
            (embed.get("description"), 4096),
            (embed.get("footer", {}).get("text"), 2048),
            (embed.get("author", {}).get("name"), 256),
            *((field["name"], 256) for field in fields),
            *((field["value"], 1024) for field in fields),
        ]
        assert len(fields) <= 25 and all(units(text) <= limit for text, limit in texts)
        assert any(text for text, _ in texts) or embed.get("image")
        total += sum(units(text) for text, _ in texts)
    assert total <= 6000
    rows = message.get("components") or []
    items = [item for row in rows for item in row["components"]]
    assert len(rows) <= 5 and all(1 <= len(row["components"]) <= 5 for row in rows)
    assert len({item["custom_id"] for item in items}) == len(items)
    for item in items:
        assert len(item["custom_id"]) <= 100, item
        assert 1 <= units(item.get("label", "-")) <= 80
        options = item.get("options", [])
        assert len(options) <= 25 and len({option["value"] for option in options}) == len(options)
        assert all(1 <= units(option["label"]) <= 100 and len(option["value"]) <= 100 for option in options), options
