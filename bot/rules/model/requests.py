"""What people ask of the rules. Slash commands build these, and a button is one of them, encoded."""

from functools import cache, reduce
from operator import or_
from typing import Literal

from msgspec import Struct, json

from bot.rules.facts import kinds_of
from bot.rules.model.events import Secrecy

Who = str | int
"""A typed name, or the id that a button carries. Empty means the usual default."""
Pay = Literal["", "ask", "strain", "action"]
Pace = Literal["live", "post", "sides"]
Surprise = Literal["nobody", "players", "adversaries", "both"]


class Request(Struct, omit_defaults=True, kw_only=True, tag="Request", tag_field="t"):
    fight: int = 0
    """The encounter that a button belongs to."""
    turn: int = 0
    """The opening of slots that a button belongs to."""


def encode_request(request: Request) -> str:
    return json.encode(request).decode()


def decode_request(text: str) -> Request:
    # Modules outside the rules add requests of their own, such as for showing a sheet.
    return _decoder((Request, *kinds_of(Request))).decode(text)


@cache
def _decoder(kinds: tuple[type[Request], ...]) -> json.Decoder[Request]:
    return json.Decoder(reduce(or_, kinds))


class Roll(Request, tag="Roll"):
    dice: str
    label: str = ""
    secret: Secrecy = ""
    result: str = ""
    who: Who = ""


class Check(Request, tag="Check"):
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


class CallForCheck(Request, tag="CallForCheck"):
    skill: str
    difficulty: str = ""
    modifiers: str = ""
    players: str = ""
    label: str = ""
    secret: Secrecy = ""


class RollPost(Request, tag="RollPost"):
    dice: list[str]
    message: int
    who: Who = ""


class CloseCall(Request, tag="CloseCall"):
    """Stops waiting for the answers to a roll request."""

    call: int


class RemindCall(Request, tag="RemindCall"):
    call: int


class RevealRoll(Request, tag="RevealRoll"):
    number: int
    named: bool | None = None
    """Whether a concealed roller's name is shown."""


class Relocate(Request, tag="Relocate"):
    """An export of this encounter has been taken up in another channel."""

    channel: int


class Away(Request, tag="Away"):
    """With neither a borrower nor an order, the player is back."""

    who: Who = ""
    lend_to: int = 0
    borrower: str = ""
    order: str = ""


class Tick(Request, tag="Tick"):
    pass


class Configure(Request, tag="Configure"):
    light: bool | None = None
    pace: Pace | None = None
    clock: str | None = None
    auto_skip: bool | None = None
    paused: bool | None = None
    player_results: bool | None = None
    convert: bool | None = None
    terrain: int | None = None
    surprised: Surprise | None = None


class Begin(Configure, tag="Begin"):
    name: str = ""
    universe: str = ""
    range: str = ""


class Entering(Request, tag="Entering"):
    name: str = ""
    stats: str = ""
    weapon: str = ""
    armor: str = ""
    surprised: bool | None = None
    modifiers: str = ""
    result: str = ""


class Join(Entering, tag="Join"):
    character: str = ""
    new: bool = False
    """A new sheet is meant, whatever saved one it resembles."""


class Add(Entering, tag="Add"):
    count: int = 1
    player: int = 0
    concealed: bool = False
    new: bool = False


class Start(Request, tag="Start"):
    pass


class End(Request, tag="End"):
    sure: bool = False


class Remove(Request, tag="Remove"):
    who: Who = ""


class Reveal(Request, tag="Reveal"):
    who: Who = ""
    what: Literal["", "numbers", "presence", "veil", "conceal"] = ""


class Edit(Request, tag="Edit"):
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


class Reorder(Request, tag="Reorder"):
    slot: int
    to: int


class NameGm(Request, tag="NameGm"):
    user: int
    name: str
    remove: bool = False


class TakeOver(Request, tag="TakeOver"):
    pass


class Undo(Request, tag="Undo"):
    redo: bool = False
    step: int = 0
    """The step that a button offers to undo."""


class Amend(Request, tag="Amend"):
    modifiers: str
    roll: int = 0


class TurnRequest(Request, tag="TurnRequest"):
    who: Who = ""
    say: str = ""


class Claim(TurnRequest, tag="Claim"):
    pass


class EndTurn(TurnRequest, tag="EndTurn"):
    rest: bool = False


class Reserve(TurnRequest, tag="Reserve"):
    slot: int = 0
    release: bool = False


class Overdue(Request, tag="Overdue"):
    do: Literal["skip", "act", "wait"]


class Attack(TurnRequest, tag="Attack"):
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


class Move(TurnRequest, tag="Move"):
    toward: Who = ""
    away: Who = ""
    range: str = ""
    terrain: int | None = None
    pay: Pay = ""


class Act(TurnRequest, tag="Act"):
    do: str = ""
    target: Who = ""
    detail: str = ""
    """The weapon, kind of cover, skill, trigger or description, as the deed needs."""
    difficulty: str = ""
    modifiers: str = ""
    result: str = ""
    pay: Pay = ""


class Spend(Request, tag="Spend"):
    on: str = ""
    roll: int = 0
    """The roll's number in its channel."""
    target: Who = ""
    detail: str = ""
    amount: int = 0
    breakthrough: bool = False
    nth: int | None = None
    """How many spends the roll had when a button was drawn, so that a double tap buys once."""


class Recover(Request, tag="Recover"):
    """Spends the Boons of a check outside a fight on Strain."""

    step: int = 0


class Adjust(Request, tag="Adjust"):
    target: Who
    heal: bool = False
    wounds: int = 0
    strain: int = 0
    hp: int = 0


class AddCondition(Request, tag="AddCondition"):
    target: Who
    condition: str
    turns: int | None = None
    amount: int = 0
    at_end: bool = False
    difficulty: str = ""
    as_typed: bool = False


class RemoveCondition(Request, tag="RemoveCondition"):
    target: Who
    condition: str


class AddInjury(Request, tag="AddInjury"):
    target: Who
    modifier: int = 0
    result: int = 0


class RemoveInjury(Request, tag="RemoveInjury"):
    target: Who
    injury: str = ""
