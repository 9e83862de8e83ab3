"""A purchase that symbols can make, and one being made."""

from collections.abc import Callable

from msgspec import Struct

from bot.rules.encounter import actions, control
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.facts import Fact
from bot.rules.model.events import Reason
from bot.rules.model.requests import Spend
from bot.rules.model.state import Combatant
from bot.rules.narrative.facts import Hindrance, Spent
from bot.rules.narrative.state import Currency, Hit, OpenRoll

GM_ONLY = ("banes", "calamities")


class Purchase(Struct, frozen=True):
    """One thing that one roll could buy."""

    key: str
    """Its name in /spend."""
    label: Fact
    currency: Currency
    cost: int
    buy: Callable[[Sale], None]
    obstacle: Fact | None = None
    major: bool = False
    any_amount: bool = False
    once: str = ""
    """What a hit can trigger only once: a Critical Injury, or a quality by its name."""


class Sale(Struct, frozen=True):
    resolution: Resolution
    roll: OpenRoll
    who: Combatant
    request: Spend
    purchase: Purchase
    amount: int

    @property
    def target(self) -> Combatant | None:
        return self.resolution.encounter.combatant(self.roll.target)

    @property
    def hit(self) -> Hit:
        assert self.roll.hit
        return self.roll.hit

    def announce(self, bought: Reason, *others: Combatant) -> None:
        spent = Spent(self.purchase.currency, self.amount, bought, private=self.roll.secret, readers=self.roll.readers)
        self.resolution.did(self.who, spent, *others)

    def victim(self) -> Combatant:
        if not (target := self.target):
            raise Refusal("That roll's target is not in the encounter.")
        return target

    def other(self, prompt: str, among: list[Combatant]) -> Combatant:
        chosen = control.choose(self.resolution, prompt, "target", self.request.target, among)
        if chosen not in among:
            self.resolution.forbid(Hindrance("out_of_reach", chosen.mention, purchase=self.purchase.label))
        return chosen


def narrate(sale: Sale) -> None:
    sale.announce(actions.own_words(sale.resolution, sale.request.detail, "What happens?"))
