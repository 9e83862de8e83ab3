"""What people ask of the rules. Slash commands build these, and a button is one of them, encoded."""

from functools import cache, reduce
from operator import or_
from typing import Literal

from msgspec import Struct, json

from bot.rules.events import Secrecy

Who = str | int
"""A typed name, or the id that a button carries. Empty means the usual default."""
Pay = Literal["", "ask", "strain", "action"]
Pace = Literal["live", "post", "sides"]
Surprise = Literal["nobody", "players", "adversaries", "both"]


class Request(Struct, omit_defaults=True, kw_only=True, tag=True, tag_field="t"):
    fight: int = 0
    """The encounter that a button belongs to."""
    turn: int = 0
    """The opening of slots that a button belongs to."""


def encode_request(request: Request) -> str:
    return json.encode(request).decode()


def decode_request(text: str) -> Request:
    return _decoder(tuple(_kinds(Request))).decode(text)


def _kinds(base: type[Request]) -> list[type[Request]]:
    """Cogs add requests of their own, such as for showing a sheet."""
    return [kind for child in base.__subclasses__() for kind in (child, *_kinds(child))]


@cache
def _decoder(kinds: tuple[type[Request], ...]) -> json.Decoder[Request]:
    return json.Decoder(reduce(or_, kinds))


class Roll(Request):
    dice: str
    label: str = ""
    secret: Secrecy = ""
    result: str = ""
    who: Who = ""


class Check(Request):
    skill: str
    difficulty: str = ""
    characteristic: str = ""
    modifiers: str = ""
    who: Who = ""
    secret: Secrecy = ""
    result: str = ""
    say: str = ""
    call: int = 0
    """The step of the roll request that this answers."""
    asker: int = 0
    answers: int = 0


class CallForCheck(Request):
    skill: str
    difficulty: str = ""
    modifiers: str = ""
    players: str = ""
    label: str = ""
    secret: Secrecy = ""


class RollPost(Request):
    dice: list[str]
    message: int
    who: Who = ""


class CloseCall(Request):
    """Stops waiting for the answers to a roll request."""

    call: int


class RemindCall(Request):
    call: int


class RevealRoll(Request):
    number: int
    named: bool | None = None
    """Whether a concealed roller's name is shown."""


class Relocate(Request):
    """An export of this encounter has been taken up in another channel."""

    channel: int


class Away(Request):
    """With neither a borrower nor an order, the player is back."""

    who: Who = ""
    lend_to: int = 0
    borrower: str = ""
    order: str = ""


class Tick(Request):
    pass


class Configure(Request):
    light: bool | None = None
    pace: Pace | None = None
    clock: str | None = None
    auto_skip: bool | None = None
    paused: bool | None = None
    player_results: bool | None = None
    convert: bool | None = None
    terrain: int | None = None
    surprised: Surprise | None = None


class Begin(Configure):
    name: str = ""
    universe: str = ""
    range: str = ""


class Entering(Request):
    name: str = ""
    stats: str = ""
    weapon: str = ""
    armor: str = ""
    surprised: bool | None = None
    modifiers: str = ""
    result: str = ""


class Join(Entering):
    character: str = ""
    new: bool = False
    """A new sheet is meant, whatever saved one it resembles."""


class Add(Entering):
    count: int = 1
    player: int = 0
    concealed: bool = False
    new: bool = False


class Start(Request):
    pass


class End(Request):
    sure: bool = False


class Remove(Request):
    who: Who = ""


class Reveal(Request):
    who: Who = ""
    what: Literal["", "numbers", "presence", "veil", "conceal"] = ""


class Edit(Request):
    who: Who = ""
    stats: str = ""
    weapon: str = ""
    armor: str = ""
    name: str = ""
    player: int = 0
    cover: int | None = None
    ammo: int | None = None
    round: int | None = None
    range: str = ""
    to: Who = ""


class Reorder(Request):
    slot: int
    to: int


class NameGm(Request):
    user: int
    name: str
    remove: bool = False


class TakeOver(Request):
    pass


class Undo(Request):
    redo: bool = False
    step: int = 0
    """The step that a button offers to undo."""


class Amend(Request):
    modifiers: str
    roll: int = 0


class TurnRequest(Request):
    who: Who = ""
    say: str = ""


class Claim(TurnRequest):
    pass


class EndTurn(TurnRequest):
    rest: bool = False


class Reserve(TurnRequest):
    slot: int = 0
    release: bool = False


class Overdue(Request):
    do: Literal["skip", "act", "wait"]


class Attack(TurnRequest):
    target: Who = ""
    weapon: str = ""
    range: str = ""
    modifiers: str = ""
    result: str = ""
    end: bool = False
    close: bool = False
    """Move into melee range first."""
    flanking: bool = False
    harder: bool = False
    """Beyond a weapon's range, raise the difficulty instead of adding Bane Dice."""


class Move(TurnRequest):
    toward: Who = ""
    away: Who = ""
    range: str = ""
    terrain: int | None = None
    pay: Pay = ""


class Act(TurnRequest):
    do: str = ""
    target: Who = ""
    detail: str = ""
    """The weapon, kind of cover, skill, trigger or description, as the deed needs."""
    difficulty: str = ""
    modifiers: str = ""
    result: str = ""
    pay: Pay = ""


class Spend(Request):
    on: str = ""
    roll: int = 0
    """The roll's number in its channel."""
    target: Who = ""
    detail: str = ""
    amount: int = 0
    breakthrough: bool = False
    nth: int | None = None
    """How many spends the roll had when a button was drawn, so that a double tap buys once."""


class Recover(Request):
    """Spends the Boons of a check outside a fight on Strain."""

    step: int = 0


class Adjust(Request):
    target: Who
    heal: bool = False
    wounds: int = 0
    strain: int = 0
    hp: int = 0


class AddCondition(Request):
    target: Who
    condition: str
    turns: int | None = None
    amount: int = 0
    at_end: bool = False
    difficulty: str = ""
    as_typed: bool = False


class RemoveCondition(Request):
    target: Who
    condition: str


class AddInjury(Request):
    target: Who
    modifier: int = 0
    result: int = 0


class RemoveInjury(Request):
    target: Who
    injury: str = ""
