"""Validation against Discord's own API description, when DISCORD_OPENAPI names a copy of it."""

import json
import os
import re
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

_checked = set()


@cache
def _routes():
    spec = json.loads(Path(os.environ["DISCORD_OPENAPI"]).read_text("utf-8"))
    routes = []
    for template, methods in sorted(spec["paths"].items(), key=lambda item: item[0].count("{")):
        for method, operation in methods.items():
            if method != "parameters":
                schema = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema")
                validator = schema and Draft202012Validator(schema | {"components": spec["components"]})
                routes.append((method.upper(), re.compile(re.sub(r"{\w+}", "[^/]+", template)), validator))
    return routes


def _ids_as_strings(value):
    """discord.py sends snowflakes as numbers, which Discord takes but its description does not."""
    if isinstance(value, dict):
        return {
            key: str(inner) if key == "id" and "filename" in value else _ids_as_strings(inner)
            for key, inner in value.items()
        }
    if isinstance(value, list):
        return [_ids_as_strings(inner) for inner in value]
    return str(value) if isinstance(value, int) and value > 2**53 else value


def check_against_openapi(method, path, body):
    if not os.environ.get("DISCORD_OPENAPI"):
        return
    found = [validator for verb, pattern, validator in _routes() if verb == method and pattern.fullmatch(path)]
    assert found, f"Discord has no {method} {path}"
    key = (id(found[0]), re.sub(r"[0-9]{12,}", "", json.dumps(body)))
    if found[0] and key not in _checked:
        error = best_match(found[0].iter_errors(_ids_as_strings(body)))
        assert not error, f"{method} {path}: {error.json_path}: {error.message[:300]}"
        _checked.add(key)
