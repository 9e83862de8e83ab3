"""Spending a roll's symbols: which roll and purchase are meant, and paying."""

from typing import TYPE_CHECKING, cast

from msgspec.structs import replace

from bot.rules.encounter import control, projection
from bot.rules.encounter.game import Game
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.questions import Choice, Question
from bot.rules.model.requests import Spend
from bot.rules.model.state import Encounter
from bot.rules.narrative.facts import Balance, Hindrance, Price
from bot.rules.narrative.sale import GM_ONLY, Purchase, Sale, narrate
from bot.rules.narrative.state import CRITICAL, SYMBOL, OpenRoll, own
from bot.rules.words import fold, matches, pick

if TYPE_CHECKING:
    from bot.rules.narrative.game import NarrativeGame

TRIGGERED_QUALITIES = ("blast", "burn", "burst", "stun")
_LONGEST_IN_A_BUTTON = 19


def choices(game: Game, encounter: Encounter, roll: OpenRoll, gm: bool = True) -> list[Choice]:
    """What is affordable and legal."""
    return [_choice(roll, purchase) for purchase in _purchases(game, encounter, roll) if _usable(roll, purchase, gm)]


def balance(roll: OpenRoll, name: str = "") -> Balance:
    symbols = tuple((currency, count) for currency in SYMBOL if (count := getattr(roll, currency)))
    return Balance("named" if name else "bare", roll.number, symbols, name)


def _purchases(game: Game, encounter: Encounter, roll: OpenRoll) -> list[Purchase]:
    return cast("NarrativeGame", game).purchases(encounter, roll)


def _usable(roll: OpenRoll, purchase: Purchase, gm: bool) -> bool:
    affordable: bool = purchase.cost <= getattr(roll, purchase.currency)
    return affordable and not purchase.obstacle and (gm or purchase.currency not in GM_ONLY)


def _choice(roll: OpenRoll, purchase: Purchase) -> Choice:
    priced = purchase.buy is not narrate or purchase.any_amount
    label = Price(purchase.label, purchase.currency, purchase.cost) if priced else purchase.label
    # A quality goes by its own name, if a button's id has room for that.
    fits = 0 < len(purchase.once) <= _LONGEST_IN_A_BUTTON and purchase.once.isascii()
    breakthrough = purchase.key == CRITICAL and purchase.currency == "breakthroughs"
    request = Spend(purchase.once if fits else purchase.key, roll.number, breakthrough=breakthrough, nth=roll.spends)
    return Choice(label, request, purchase.major)


def spend(resolution: Resolution, request: Spend) -> None:
    encounter = resolution.encounter
    rolls = _spendable_rolls(resolution, request)
    if not request.on:
        if len(rolls) > 1:
            names = {who.id: who.name for who in encounter.combatants}
            answers = [(balance(roll, names.get(roll.roller, "")), roll.number) for roll in rolls]
            raise resolution.question("Which roll?", "roll", answers)
        seen = encounter if resolution.is_gm else projection.for_table(encounter)
        if not (offered := choices(resolution.game, seen, rolls[0], resolution.is_gm)):
            raise Refusal("Nothing is left to spend.")
        raise Question(f"Spend roll #{rolls[0].number} on what?", offered)
    roll, purchase = _wanted(resolution, rolls, request)
    who = encounter.combatant(roll.roller)
    assert who
    control.meant(resolution, who)
    if purchase.currency in GM_ONLY:
        resolution.require_gm("spend Banes and Calamities")
    else:
        control.note_stand_in(resolution, who)
    if request.nth is not None and request.nth != roll.spends and not resolution.context.retake:
        raise Refusal("That roll has been spent on since this button was drawn, so nothing has changed. Tap again.")
    # A follow-up question must come back to this roll, and buy only once.
    resolution.request = request = replace(request, roll=roll.number, nth=roll.spends)
    left: int = getattr(roll, purchase.currency)
    amount = request.amount if request.amount and purchase.any_amount else purchase.cost
    if purchase.buy is narrate and not request.amount and left > 1 and purchase.any_amount and not request.detail:
        raise resolution.question("How many?", "amount", [(str(n), n) for n in range(1, left + 1)])
    resolution.forbid(purchase.obstacle)
    if amount > left:
        unit = resolution.universe.symbol_name(SYMBOL[purchase.currency])
        resolution.forbid(Hindrance("unaffordable", name=unit, amount=amount, left=left))
    amount = min(amount, left)
    setattr(roll, purchase.currency, left - amount)
    roll.spends += 1
    resolution.about = roll.step
    if purchase.once and roll.hit:
        roll.hit.triggered.append(purchase.once)
    purchase.buy(Sale(resolution, roll, who, request, purchase, amount))


def _spendable_rolls(resolution: Resolution, request: Spend) -> list[OpenRoll]:
    """The roll that was named, or all that the actor has a say in, latest first."""
    encounter = resolution.encounter
    seer = projection.viewer(encounter, resolution.actor.id)
    rolls = [roll for roll in reversed(own(encounter).rolls) if request.roll in (0, roll.number) and roll.balance]
    # To someone who may not see it, a secret roll is like one with no symbols.
    rolls = [roll for roll in rolls if roll.is_open_to(seer) or resolution.context.retake]
    if request.roll and rolls and (who := encounter.combatant(rolls[0].roller)):
        control.require_control(resolution, who)
    mine = {who.id for who in control.own(resolution)}
    if rolls := [roll for roll in rolls if resolution.is_gm or roll.roller in mine]:
        return rolls
    raise Refusal(f"Roll #{request.roll} has nothing left to spend." if request.roll else "You have nothing to spend.")


def _wanted(resolution: Resolution, rolls: list[OpenRoll], request: Spend) -> tuple[OpenRoll, Purchase]:
    qualities = [name for name, row in resolution.universe.qualities.items() if row.effect in TRIGGERED_QUALITIES]
    known = {fold(name): name for name in [*qualities, *resolution.game.spend_names]}
    key = fold(pick(request.on, known.values(), "spend"))
    found = [
        (roll, purchase)
        for roll in rolls
        for purchase in _purchases(resolution.game, resolution.encounter, roll)
        if key in (purchase.key, fold(purchase.once))
        and (not request.breakthrough or purchase.currency == "breakthroughs")
    ]
    if not found:
        of_a_hit = key == CRITICAL or matches(key, [*qualities, *TRIGGERED_QUALITIES])
        needs = "a hit, with a weapon that can do it, and " if of_a_hit else ""
        raise Refusal(f"“{known[key]}” needs {needs}the right symbols unspent on the roll.")
    return next((pair for pair in found if _usable(*pair, resolution.is_gm)), found[0])
