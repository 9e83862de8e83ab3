"""Spending a roll's symbols: which roll and purchase are meant, and paying."""

from msgspec.structs import replace

from bot.rules.encounter import control, projection
from bot.rules.encounter.game import Game
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.exodus.attack import CRITICAL
from bot.rules.exodus.purchases import GM_ONLY, NAMES, QUALITY_EFFECTS, Purchase, Sale, narrate, purchases
from bot.rules.model.questions import Choice, Question
from bot.rules.model.requests import Spend
from bot.rules.model.state import SYMBOL, Encounter, OpenRoll
from bot.rules.words import counted, fold, matches, pick


def choices(game: Game, encounter: Encounter, roll: OpenRoll) -> list[Choice]:
    """What is affordable and legal."""
    return [
        Choice(
            p.label if p.key in ("breakthrough", "calamity") else f"{p.label} · {_price(game, p)}",
            Spend(p.once if p.key in QUALITY_EFFECTS and len(p.once) < 20 and p.once.isascii() else p.key, roll.number,
                  breakthrough=p.key == CRITICAL and p.currency == "breakthroughs", nth=roll.spends),
            p.major,
        )
        for p in purchases(game, encounter, roll)
        if not p.obstacle and p.cost <= getattr(roll, p.currency)
    ]  # fmt: skip


def _price(game: Game, purchase: Purchase) -> str:
    return game.universe.symbol_name("breakthrough") if purchase.currency == "breakthroughs" else str(purchase.cost)


def spend(resolution: Resolution, request: Spend) -> None:
    encounter = resolution.encounter
    rolls = _spendable_rolls(resolution, request)
    if not request.on:
        if len(rolls) > 1:
            raise resolution.question(
                "Which roll?", "roll", [(_described(resolution, roll), roll.number) for roll in rolls]
            )
        seen = encounter if resolution.is_gm else projection.for_table(encounter)
        offered = [
            c for c in choices(resolution.game, seen, rolls[0]) if resolution.is_gm or not c.label.startswith("GM")
        ]
        raise (
            Question(f"Spend roll #{rolls[0].number} on what?", offered)
            if offered
            else Refusal("Nothing is left to spend.")
        )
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
    balance: int = getattr(roll, purchase.currency)
    amount = request.amount if request.amount and purchase.any_amount else purchase.cost
    if purchase.buy is narrate and not request.amount and balance > 1 and purchase.any_amount and not request.detail:
        raise resolution.question("How many?", "amount", [(str(n), n) for n in range(1, balance + 1)])
    resolution.forbid(purchase.obstacle)
    if amount > balance:
        unit = resolution.universe.symbol_name(SYMBOL[purchase.currency])
        resolution.forbid(f"That costs {counted(amount, unit)}, and the roll has {balance} left.")
    amount = min(amount, balance)
    setattr(roll, purchase.currency, balance - amount)
    roll.spends += 1
    resolution.about = roll.step
    if purchase.once and roll.hit:
        roll.hit.triggered.append(purchase.once)
    purchase.buy(Sale(resolution, roll, who, encounter.combatant(roll.target), request, purchase, amount))


def _spendable_rolls(resolution: Resolution, request: Spend) -> list[OpenRoll]:
    """The roll that was named, or all that the actor has a say in, latest first."""
    encounter = resolution.encounter
    seer = projection.viewer(encounter, resolution.actor.id)
    # To someone who may not see it, a secret roll is like one with no symbols.
    rolls = [
        roll
        for roll in reversed(encounter.rolls)
        if request.roll in (0, roll.number)
        and roll.balance
        and (projection.reads(roll, seer) or resolution.context.retake)
    ]
    if request.roll and rolls and (who := encounter.combatant(rolls[0].roller)):
        control.require_control(resolution, who)
    mine = {who.id for who in control.own(resolution)}
    rolls = [roll for roll in rolls if resolution.is_gm or roll.roller in mine]
    if not rolls:
        raise Refusal(
            f"Roll #{request.roll} has nothing left to spend." if request.roll else "You have nothing to spend."
        )
    return rolls


def _wanted(resolution: Resolution, rolls: list[OpenRoll], request: Spend) -> tuple[OpenRoll, Purchase]:
    qualities = [name for name, quality in resolution.universe.qualities.items() if quality.effect in QUALITY_EFFECTS]
    known = {fold(name): name for name in [*qualities, *NAMES]}
    key = fold(pick(request.on, known.values(), "spend"))
    found = [
        (roll, purchase)
        for roll in rolls
        for purchase in purchases(resolution.game, resolution.encounter, roll)
        if key in (purchase.key, fold(purchase.once))
        and (not request.breakthrough or purchase.currency == "breakthroughs")
    ]
    if not found:
        needs = (
            "a hit, with a weapon that can do it, and "
            if key == CRITICAL or matches(key, [*qualities, *QUALITY_EFFECTS])
            else ""
        )
        raise Refusal(f"“{known[key]}” needs {needs}the right symbols unspent on the roll.")
    usable = [
        (roll, p) for roll, p in found
        if not p.obstacle and p.cost <= getattr(roll, p.currency) and (resolution.is_gm or p.currency not in GM_ONLY)
    ]  # fmt: skip
    return (usable or found)[0]


def _described(resolution: Resolution, roll: OpenRoll) -> str:
    who = resolution.encounter.combatant(roll.roller)
    return f"#{roll.number} {who.name if who else ''}: {roll.balance_words(resolution.universe)}"
