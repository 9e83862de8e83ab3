"""Concealed adversaries that the table has not noticed.

A lurker's slot never opens, since the table would see play wait for it. The slot passes, and the lurker may take that
turn whenever the GM likes until the slot comes round again.
"""

from bot.rules.encounter import naming, order, projection
from bot.rules.encounter.resolution import Resolution
from bot.rules.model.events import Ruled
from bot.rules.model.state import Combatant, Encounter


def notice(resolution: Resolution) -> None:
    """Whoever has just done something that the table can see joins the order of turns."""
    encounter = resolution.encounter
    for event in resolution.events:
        who = encounter.combatant(event.who.id) if event.who and event.who.concealed else None
        if who and who.concealed and projection.project([event], projection.TABLE):
            who.noticed = True
            _emerge(encounter, who)
    if not resolution.unseen:
        return
    asides = [event for event in resolution.events if isinstance(event, Ruled) and not event.who]
    if not projection.project([event for event in resolution.events if event not in asides], projection.TABLE):
        # With nothing else to see, the GM's overruling would give it away, so that is hidden along with it.
        for event in asides:
            event.who = resolution.unseen


def conceal(encounter: Encounter, who: Combatant) -> None:
    """In a running fight it starts to lurk with the next round, so that no slot is left half used."""
    who.concealed, who.noticed, who.lurking = True, False, encounter.phase == "gathering"


def reveal(resolution: Resolution, revealed: list[Combatant]) -> None:
    naming.number_publicly(resolution, revealed)
    for who in revealed:
        who.concealed = False
        _emerge(resolution.encounter, who)


def _emerge(encounter: Encounter, who: Combatant) -> None:
    if who.lurking and (slot := order.own_slot(encounter, who)):
        if who.turn:
            slot.status = "taken"
        elif order.yet_to_act(who):
            slot.status = "waiting"
    who.lurking = False
