"""Passing a refused request on to the GM."""

import re

from msgspec import to_builtins

from bot.rules.encounter.resolution import Actor
from bot.rules.model.events import Argument, Asked, Reason, Ref
from bot.rules.model.requests import Request
from bot.rules.model.state import Encounter

_PEOPLE = ("who", "target", "toward", "away")
_UNSAID = ("t", "fight", "turn", "nth", "pay", "say")


def asked(actor: Actor, prompt: int, request: Request, encounter: Encounter, reasons: list[Reason]) -> Asked:
    """The table sees it, so a secret request goes without its options."""
    fields = to_builtins(request)
    arguments = []
    for name, value in ({} if fields.get("secret") else fields).items():
        if name in _PEOPLE and isinstance(value, int):
            arguments.append(Argument(name, who.mention if (who := encounter.combatant(value)) else Ref(value, "")))
        elif name not in _UNSAID:
            arguments.append(Argument(name, value if isinstance(value, int) else str(value)))
    command = re.sub(r"(?<!^)(?=[A-Z])", " ", fields["t"]).lower()
    return Asked(actor.id, actor.name, prompt, command, arguments, reasons)
