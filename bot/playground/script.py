"""Playing a text file of commands and button presses."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from discord import AppCommandOptionType, app_commands
from simcord import InteractionResult, SetupError

from bot.playground.server import GM, NoSuchControl, SimulatedServer
from bot.playground.transcript import Transcript
from bot.rules.words import suggestion

_LINE = re.compile(r"([^:/\[]{1,32}?)\s*:\s*(.+)")
_WAIT = re.compile(r"wait\s+([0-9]+)\s*([mhd])\w*", re.IGNORECASE)
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}
_FORMS = "“Name: /command option:value”, “Name: [Button]”, “Name: form field:value”, “wait 24h” or “restart”"


class ScriptError(Exception):
    pass


class Player:
    """Plays script lines one at a time."""

    def __init__(self, server: SimulatedServer, folder: Path) -> None:
        self._club = server
        self._folder = folder
        self._latest: dict[str, InteractionResult] = {}

    async def play(self, script: str, say: Callable[[str], object]) -> None:
        transcript = Transcript(self._club)
        for number, line in enumerate((line.strip() for line in script.splitlines()), 1):
            if not line:
                continue
            say(line)
            if line.startswith("#"):
                continue
            try:
                name = await self._line(line)
            except (ScriptError, NoSuchControl, SetupError, OSError) as error:
                raise ScriptError(f"Line {number}: {error}") from None
            for block in transcript.news(name):
                say(f"{block}\n")

    async def _line(self, line: str) -> str:
        if line.casefold() == "restart":
            await self._club.restart()
        elif wait := _WAIT.fullmatch(line):
            await self._club.env.advance_time(int(wait[1]) * {"m": 60, "h": 3600, "d": 86400}[wait[2].lower()])
        elif spoken := _LINE.fullmatch(line):
            await self.do(spoken[1], spoken[2])
            return spoken[1]
        else:
            raise ScriptError(f"Write {_FORMS}.")
        return GM

    async def do(self, name: str, action: str, channel: Any = None, **files: tuple[str, bytes]) -> InteractionResult:
        member = self._club.member(name)
        if action.startswith("/"):
            command, options = self._command(action[1:])
            result = await member.slash(channel or self._club.channel, command, **options | files)
        elif action.startswith("[") and action.endswith("]"):
            result = await self._club.press(name, action[1:-1].strip(), channel=channel)
        elif action.casefold().startswith("form"):
            shown = self._latest.get(name.casefold())
            if not shown or not shown.modal:
                raise ScriptError(f"{name} has no form open.")
            fields = [label["component"]["custom_id"] for label in shown.modal["components"]]
            result = await member.submit_modal(shown, _options(action[4:], fields))
        else:
            raise ScriptError(f"Write {_FORMS}.")
        self._latest[name.casefold()] = result
        return result

    def _command(self, text: str) -> tuple[str, dict[str, Any]]:
        known = {
            c.qualified_name: c for c in self._club.bot.tree.walk_commands() if isinstance(c, app_commands.Command)
        }
        words = text.split()
        name = next((name for size in (2, 1) if (name := " ".join(words[:size]).lower()) in known), None)
        if not name:
            typed = " ".join(word for word in words[:2] if ":" not in word)
            raise ScriptError(f"There is no command /{typed}.{suggestion(typed, known)}")
        parameters = {parameter.display_name: parameter for parameter in known[name].parameters}
        rest = text.split(maxsplit=len(name.split()))[len(name.split()) :]
        options = _options("".join(rest), list(parameters))
        return name, {key: self._value(parameters[key], value) for key, value in options.items()}

    def _value(self, parameter: app_commands.Parameter, text: str) -> object:
        try:
            match parameter.type:
                case AppCommandOptionType.integer:
                    return int(text)
                case AppCommandOptionType.boolean:
                    return _BOOLEANS[text.casefold()]
                case AppCommandOptionType.user:
                    return self._club.member(text.removeprefix("@"))
                case AppCommandOptionType.role:
                    return self._club.guild.roles[text.removeprefix("@")]
                case AppCommandOptionType.attachment:
                    return Path(text).name, (self._folder / text).read_bytes()
        except ValueError, KeyError:
            raise ScriptError(f"“{text}” won't do for “{parameter.display_name}”.") from None
        return next((c.value for c in parameter.choices if str(c.value).casefold() == text.casefold()), text)


def _options(text: str, names: list[str]) -> dict[str, str]:
    """As Discord shows a typed command: each value runs until the next option's name."""
    first, *rest = re.split(rf"(?i)(?:^|\s)({'|'.join(names) or '(?!)'}):", text)
    values = {name.lower(): _unquoted(value.strip()) for name, value in zip(rest[::2], rest[1::2], strict=True)}
    if first.strip():
        if not names or names[0] in values or re.match(r"\s*\w+:", first):
            raise ScriptError(f"“{first.strip()}” belongs to no option. There is: {', '.join(names) or 'none'}.")
        values[names[0]] = _unquoted(first.strip())
    return values


def _unquoted(value: str) -> str:
    return value[1:-1] if re.fullmatch(r'"[^"]*"', value) else value
