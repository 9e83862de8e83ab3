"""Spending a roll's symbols: which roll and purchase are meant, and paying."""

from msgspec.structs import replace

from bot.rules.encounter import people, projection
from bot.rules.encounter.state import SYMBOL, Encounter, OpenRoll
from bot.rules.errors import Refusal
from bot.rules.exodus.attack import CRITICAL
from bot.rules.exodus.purchases import GM_ONLY, NAMES, QUALITY_EFFECTS, Purchase, Sale, narrate, purchases
from bot.rules.game import Game
from bot.rules.questions import Choice, Question
from bot.rules.requests import Spend
from bot.rules.scene import Scene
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


def spend(scene: Scene, request: Spend) -> None:
    encounter = scene.encounter
    rolls = _spendable_rolls(scene, request)
    if not request.on:
        if len(rolls) > 1:
            raise scene.question("Which roll?", "roll", [(_described(scene, roll), roll.number) for roll in rolls])
        seen = encounter if scene.is_gm else projection.for_table(encounter)
        offered = [c for c in choices(scene.game, seen, rolls[0]) if scene.is_gm or not c.label.startswith("GM")]
        raise (
            Question(f"Spend roll #{rolls[0].number} on what?", offered)
            if offered
            else Refusal("Nothing is left to spend.")
        )
    roll, purchase = _wanted(scene, rolls, request)
    who = encounter.combatant(roll.roller)
    assert who
    people.meant(scene, who)
    if purchase.currency in GM_ONLY:
        scene.require_gm("spend Banes and Calamities")
    else:
        people.note_stand_in(scene, who)
    if request.nth is not None and request.nth != roll.spends and not scene.context.retake:
        raise Refusal("That roll has been spent on since this button was drawn, so nothing has changed. Tap again.")
    # A follow-up question must come back to this roll, and buy only once.
    scene.request = request = replace(request, roll=roll.number, nth=roll.spends)
    balance: int = getattr(roll, purchase.currency)
    amount = request.amount if request.amount and purchase.any_amount else purchase.cost
    if purchase.buy is narrate and not request.amount and balance > 1 and purchase.any_amount and not request.detail:
        raise scene.question("How many?", "amount", [(str(n), n) for n in range(1, balance + 1)])
    scene.forbid(purchase.obstacle)
    if amount > balance:
        unit = scene.universe.symbol_name(SYMBOL[purchase.currency])
        scene.forbid(f"That costs {counted(amount, unit)}, and the roll has {balance} left.")
    amount = min(amount, balance)
    setattr(roll, purchase.currency, balance - amount)
    roll.spends += 1
    scene.about = roll.step
    if purchase.once and roll.hit:
        roll.hit.triggered.append(purchase.once)
    purchase.buy(Sale(scene, roll, who, encounter.combatant(roll.target), request, purchase, amount))


def _spendable_rolls(scene: Scene, request: Spend) -> list[OpenRoll]:
    """The roll that was named, or all that the actor has a say in, latest first."""
    encounter = scene.encounter
    seer = projection.viewer(encounter, scene.actor.id)
    # To someone who may not see it, a secret roll is like one with no symbols.
    rolls = [
        roll
        for roll in reversed(encounter.rolls)
        if request.roll in (0, roll.number) and roll.balance and (projection.reads(roll, seer) or scene.context.retake)
    ]
    if request.roll and rolls and (who := encounter.combatant(rolls[0].roller)):
        people.require_control(scene, who)
    mine = {who.id for who in people.own(scene)}
    rolls = [roll for roll in rolls if scene.is_gm or roll.roller in mine]
    if not rolls:
        raise Refusal(
            f"Roll #{request.roll} has nothing left to spend." if request.roll else "You have nothing to spend."
        )
    return rolls


def _wanted(scene: Scene, rolls: list[OpenRoll], request: Spend) -> tuple[OpenRoll, Purchase]:
    qualities = [name for name, quality in scene.universe.qualities.items() if quality.effect in QUALITY_EFFECTS]
    known = {fold(name): name for name in [*qualities, *NAMES]}
    key = fold(pick(request.on, known.values(), "spend"))
    found = [
        (roll, purchase)
        for roll in rolls
        for purchase in purchases(scene.game, scene.encounter, roll)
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
        if not p.obstacle and p.cost <= getattr(roll, p.currency) and (scene.is_gm or p.currency not in GM_ONLY)
    ]  # fmt: skip
    return (usable or found)[0]


def _described(scene: Scene, roll: OpenRoll) -> str:
    who = scene.encounter.combatant(roll.roller)
    return f"#{roll.number} {who.name if who else ''}: {roll.balance_words(scene.universe)}"
