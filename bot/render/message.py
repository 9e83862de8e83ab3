"""A message before it is sent, and its buttons."""

import io
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

import discord
from discord import ButtonStyle

from bot.render.phrases import words
from bot.render.text import DESCRIPTION_LIMIT, TITLE_LIMIT, as_headline, escape, fit, shorten
from bot.rules.content.universe import Universe
from bot.rules.model.questions import Choice
from bot.rules.model.requests import Request, encode_request

ROWS, ROW_BUTTONS, MENU_OPTIONS = 5, 5, 25
LABEL_LIMIT, ID_LIMIT = 80, 100
MENU = "menu"

GOOD, BAD, PLAIN, PLAYER, GM = 0x3BA55D, 0xD83C3E, 0x80848E, 0x3E8ED0, 0x9B59B6


class Button(NamedTuple):
    label: str
    id: str
    major: bool = True
    style: ButtonStyle = ButtonStyle.secondary


class Upload(NamedTuple):
    name: str
    data: bytes | io.IOBase
    description: str | None = None

    @property
    def size(self) -> int:
        return self.rewound().seek(0, io.SEEK_END)

    def rewound(self) -> io.BufferedIOBase:
        file = io.BytesIO(self.data) if isinstance(self.data, bytes) else self.data
        file.seek(0)
        return cast(io.BufferedIOBase, file)


def button(label: str, request: Request, style: ButtonStyle = ButtonStyle.secondary) -> Button:
    """A button's id is the request itself, so it works after any restart."""
    return Button(label, encode_request(request), True, style)


def buttons(universe: Universe, choices: Iterable[Choice]) -> list[Button]:
    return [Button(words(universe, choice.label), encode_request(choice.request), choice.major) for choice in choices]


class Controls(discord.ui.View):
    """Components that discord.py sends but keeps no record of, since every tap is routed by its id alone."""

    def __init__(self, rows: list[dict[str, Any]]) -> None:
        super().__init__(timeout=None)
        self._rows = rows

    def to_components(self) -> list[dict[str, Any]]:
        return self._rows

    def is_finished(self) -> bool:
        return True


def layout(offered: list[Button]) -> list[dict[str, Any]]:
    """Major choices as buttons and the rest in menus. When rows run short, buttons give way to menus."""
    unique = list({item.id: item for item in offered}.values())[: (ROWS - 1) * MENU_OPTIONS + ROW_BUTTONS]
    major, minor = [item for item in unique if item.major], [item for item in unique if not item.major]
    if len(minor) == 1:
        major, minor = major + minor, []
    while -(-len(major) // ROW_BUTTONS) + -(-len(minor) // MENU_OPTIONS) > ROWS:
        minor.insert(0, major.pop())
    rows: list[list[dict[str, Any]]] = [
        [
            {"type": 2, "style": item.style.value, "label": shorten(item.label, LABEL_LIMIT), "custom_id": item.id}
            for item in major[start : start + ROW_BUTTONS]
        ]
        for start in range(0, len(major), ROW_BUTTONS)
    ]
    for start in range(0, len(minor), MENU_OPTIONS):
        options = [
            {"label": shorten(item.label, LABEL_LIMIT), "value": item.id}
            for item in minor[start : start + MENU_OPTIONS]
        ]
        rows.append([{"type": 3, "custom_id": f"{MENU}{start}", "placeholder": "More…", "options": options}])
    return [{"type": 1, "components": row} for row in rows]


def embed(title: str = "", lines: Iterable[str] = (), colour: int = PLAIN, above: str = "") -> discord.Embed:
    """The title and lines are markdown; what stands above them is plain text."""
    drawn = discord.Embed(
        title=shorten(title, TITLE_LIMIT) or None,
        description=fit(list(lines), DESCRIPTION_LIMIT) or None,
        colour=colour,
    )
    return drawn.set_author(name=shorten(above, TITLE_LIMIT)) if above else drawn


def _lift_heading(drawn: discord.Embed) -> str:
    """The embed's heading as a line of content. Its top line moves there, if it fits, rather than show twice."""
    above = escape(drawn.author.name or "")
    heading = ": ".join(filter(None, [above, drawn.title])) or drawn.description or "…"
    if (told := as_headline(heading)) == heading:
        if above:
            drawn.remove_author()
        else:
            drawn.title = None
    return told


@dataclass(slots=True)
class Message:
    content: str = ""
    """Notifications, previews and readers with embeds off get only this, so it defaults to the last embed's heading."""
    embeds: list[discord.Embed] = field(default_factory=list)
    buttons: list[Button] = field(default_factory=list)
    files: list[Upload] = field(default_factory=list)
    pings: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.embeds:
            self.content = self.content or _lift_heading(self.embeds[-1])
            # Discord refuses an embed that the content has left nothing to say.
            self.embeds = [drawn for drawn in self.embeds if len(drawn)]

    def ping(self, users: list[int]) -> None:
        """Only a mention in a new message's content notifies anyone."""
        new = [user for user in dict.fromkeys(users) if user not in self.pings]
        self.pings = [*self.pings, *new]
        self.content = " ".join([*(f"<@{user}>" for user in new), self.content])

    @property
    def fingerprint(self) -> int:
        return hash((self.content, repr([drawn.to_dict() for drawn in self.embeds]), tuple(self.buttons)))

    def to_send(self) -> dict[str, Any]:
        """Keyword arguments for any of discord.py's ways to send."""
        fields = self._fields()
        if self.buttons:
            fields["view"] = Controls(layout(self.buttons))
        if self.files:
            fields["files"] = self._files()
        return fields

    def to_edit(self) -> dict[str, Any]:
        fields = self._fields() | {"view": Controls(layout(self.buttons))}
        return fields | {"attachments": self._files()} if self.files else fields

    def _fields(self) -> dict[str, Any]:
        """An edit rebuilds the mentions from its own allowed_mentions. The client's default allows none."""
        fields: dict[str, Any] = {"content": self.content or None, "embeds": self.embeds}
        if self.pings:
            users = [discord.Object(user) for user in self.pings]
            fields["allowed_mentions"] = discord.AllowedMentions(everyone=False, roles=False, users=users)
        return fields

    def _files(self) -> list[discord.File]:
        return [discord.File(file.rewound(), file.name, description=file.description) for file in self.files]
