"""Decisions about a server's own Universes. Each is stored under a digest of its content."""

from typing import Literal, Protocol

from bot.rules.content.universe import Universe
from bot.rules.errors import Refusal

MAX_UNIVERSES = 25
MAX_RETIRED = 100
MAX_DEFAULTS = 1000
_LISTS = ("adversaries", "characters", "weapons", "armor")


class ServerUniverses(Protocol):
    """These fields of the store's Server document."""

    universes: dict[str, str]
    retired: dict[str, str]
    replaced: list[str]
    defaults: dict[int, str]


def install(server: ServerUniverses, name: str, digest: str, replaced: list[str]) -> None:
    """Remembers the replaced versions, since saved sheets may still use their words."""
    server.universes[name] = digest
    earlier = filter(None, [server.retired.pop(name, ""), *replaced])
    server.replaced = list(dict.fromkeys([*server.replaced, *earlier]))[-MAX_RETIRED:]
    if len(server.universes) > MAX_UNIVERSES:
        raise Refusal(f"A server holds at most {MAX_UNIVERSES} Universes of its own.")


def retire(server: ServerUniverses, name: str, rules_digest: str) -> None:
    """Deletes a Universe, but keeps its rules for the sheets that were made in it."""
    server.universes.pop(name, None)
    server.retired = dict(list(server.retired.items())[1 - MAX_RETIRED :]) | {name: rules_digest}
    server.defaults = {channel: used for channel, used in server.defaults.items() if used != name}


def set_default(server: ServerUniverses, name: str, channel_id: int, scope: Literal["channel", "server"]) -> None:
    server.defaults[0 if scope == "server" else channel_id] = name
    if len(server.defaults) > MAX_DEFAULTS:
        raise Refusal(f"At most {MAX_DEFAULTS} channels can have a Universe of their own.")
    if scope == "server":
        server.defaults.pop(channel_id, None)


def rules_only(universe: Universe) -> Universe:
    return universe.model_copy(update={"description": ""} | {key: {} for key in _LISTS})


def outdated(old: Universe, new: Universe) -> list[Universe]:
    return [] if (old.rename, old.skills, old.bands) == (new.rename, new.skills, new.bands) else [rules_only(old)]


def reassigned_skills(old: Universe, new: Universe) -> list[tuple[str, str, str]]:
    """Skill names that would stand for another of the game's skills: the name, its old skill and its new one."""
    kept = [(name, was, new.own_name(name)) for was, name in old.former_skills.items() if name in new.skills]
    return [(name, was, now) for name, was, now in kept if now != was]
