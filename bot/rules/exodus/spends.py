"""Spending a roll's Boons, Banes, Breakthroughs and Calamities."""

from collections.abc import Callable
from difflib import get_close_matches
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bot.rules.encounter import conditions, deeds, harm, people, position
from bot.rules.encounter.state import Combatant, Encounter, Hit, OpenRoll
from bot.rules.errors import Refusal
from bot.rules.events import Term
from bot.rules.exodus import health, weapons
from bot.rules.exodus.attack import CRITICAL
from bot.rules.exodus.profiles import LESSER_FOES
from bot.rules.game import Game
from bot.rules.questions import Choice, Question
from bot.rules.requests import Spend
from bot.rules.scene import Scene
from bot.rules.sheet import Weapon
from bot.rules.universe import Symbol
from bot.rules.words import counted, fold, listed, matches, pick, tidy

Currency = Literal["boons", "banes", "breakthroughs", "calamities"]
SYMBOL: dict[Currency, Symbol] = {
    "boons": "boon",
    "banes": "bane",
    "breakthroughs": "breakthrough",
    "calamities": "calamity",
}
GM_ONLY = ("banes", "calamities")
NAMES = (
    CRITICAL, "strain", "setup", "position", "condition", "detail", "blast", "burn", "burst", "stun", "narrate",
    "breakthrough", "cover", "expose", "setback", "calamity",
)  # fmt: skip


class Purchase(Struct, frozen=True):
    """One thing that one roll could buy."""

    key: str
    label: str
    currency: Currency
    cost: int
    buy: Callable[["Sale"], None]
    obstacle: str = ""
    major: bool = False
    any_amount: bool = False
    once: str = ""
    """What a hit can trigger only once."""


class Sale(Struct, frozen=True):
    scene: Scene
    roll: OpenRoll
    who: Combatant
    target: Combatant | None
    request: Spend
    purchase: Purchase
    amount: int

    def announce(self, what: str, *others: Combatant) -> None:
        price = counted(self.amount, self.scene.universe.symbol_name(SYMBOL[self.purchase.currency]))
        verb = "pays for" if self.purchase.currency in GM_ONLY else "spends"
        self.scene.did(self.who, f"{verb} {price}: {what}", *others)

    def victim(self) -> Combatant:
        if not self.target:
            raise Refusal("That roll's target is not in the encounter.")
        return self.target

    def other(self, prompt: str, among: list[Combatant]) -> Combatant:
        chosen = people.choose(self.scene, prompt, "target", self.request.target, among)
        if chosen not in among:
            self.scene.forbid(f"“{self.purchase.label}” doesn't reach {chosen.label}.")
        return chosen


def purchases(game: Game, encounter: Encounter, roll: OpenRoll) -> list[Purchase]:
    who = encounter.combatant(roll.roller)
    if not who:
        return []
    target = encounter.combatant(roll.target)
    allies = [c for c in encounter.combatants if c.side == who.side and c is not who and not c.down]
    rested = "" if who.harm.strain and who.sheet.kind not in LESSER_FOES else f"{who.label} has no Strain to recover."
    unearned = "That check cost no Action, so its Boons need the GM's leave to inflict a condition." * roll.free
    found = [
        *_hit_purchases(game, encounter, roll, who, target),
        Purchase("setup", "Set up an ally", "boons", 1, _set_up, "" if allies else "There is no ally to set up.", True),
        Purchase("strain", "Recover Strain", "boons", 1, _recover, rested, True, any_amount=True),
        Purchase("condition", "Inflict a condition", "boons", 2, _inflict, unearned, True),
        Purchase("position", "Small advantage", "boons", 1, _note("a small advantage")),
        Purchase("detail", "Notice a detail", "boons", 2, _note("notices a detail, danger or opening")),
        Purchase("narrate", "In your own words", "boons", 1, _narrate, any_amount=True),
        Purchase("breakthrough", "Narrate the Breakthrough", "breakthroughs", 1, _narrate, major=True),
        Purchase("strain", "GM: Strain", "banes", 1, _tire, major=True, any_amount=True),
        Purchase("cover", "GM: lose cover", "banes", 1, _uncover, "" if who.cover else f"{who.label} has no cover."),
        Purchase("condition", "GM: a condition", "banes", 2, _afflict),
        Purchase("expose", "GM: help an enemy", "banes", 2, _expose),
        Purchase("setback", "GM: narrate a setback", "banes", 1, _narrate, any_amount=True),
        Purchase("calamity", "GM: narrate the Calamity", "calamities", 1, _narrate, major=True),
    ]
    return [purchase for purchase in found if getattr(roll, purchase.currency)]


def _hit_purchases(
    game: Game, encounter: Encounter, roll: OpenRoll, who: Combatant, target: Combatant | None
) -> list[Purchase]:
    if not roll.hit or not target:
        return []
    weapon, used = roll.hit.weapon, roll.hit.triggered
    found = (
        [Purchase(CRITICAL, "Critical Injury", "boons", weapon.crit, _critical, once=CRITICAL)] if weapon.crit else []
    )
    found.append(Purchase(CRITICAL, "Critical Injury", "breakthroughs", 1, _critical, once=CRITICAL))
    for name, rating in weapon.qualities.items():
        quality = game.universe.qualities.get(name)
        if not quality or quality.effect not in _QUALITY_EFFECTS:
            continue
        # The roll's buttons are public, so they don't describe a concealed attacker's weapon.
        label, obstacle = quality.effect.title() if who.concealed else f"{name} {rating}", ""
        if quality.effect == "blast":
            caught = _caught(encounter, roll)
            label += f": {listed([c.name for c in caught if not c.concealed], most=4) or 'everyone near'}"
            obstacle = "" if caught else f"Nobody was Engaged with {target.label}."
        elif quality.effect == "burst" and not _in_range(game, encounter, roll, who):
            obstacle = "No other enemy is in range."
        found.append(
            Purchase(
                quality.effect, label, "boons", quality.cost, _QUALITY_EFFECTS[quality.effect], obstacle, once=name
            )
        )
    again = "This hit has already done that."
    return [replace(p, obstacle=again if p.once in used else p.obstacle, major=True) for p in found]


def choices(game: Game, encounter: Encounter, roll: OpenRoll) -> list[Choice]:
    """What is affordable and legal."""
    return [
        Choice(
            p.label if p.key in ("breakthrough", "calamity") else f"{p.label} · {_price(game, p)}",
            Spend(p.once if p.key in _QUALITY_EFFECTS and len(p.once) < 20 and p.once.isascii() else p.key, roll.number,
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
        offered = [c for c in choices(scene.game, encounter, rolls[0]) if scene.is_gm or not c.label.startswith("GM")]
        raise (
            Question(f"Spend roll #{rolls[0].number} on what?", offered)
            if offered
            else Refusal("Nothing is left to spend.")
        )
    roll, purchase = _wanted(scene, rolls, request)
    who = encounter.combatant(roll.roller)
    assert who
    if purchase.currency in GM_ONLY:
        scene.require_gm("spend Banes and Calamities")
    else:
        people.note_stand_in(scene, who)
    if request.nth is not None and request.nth != roll.spends:
        raise Refusal("That roll has been spent on since this button was drawn, so nothing has changed. Tap again.")
    # A follow-up question must come back to this roll, and buy only once.
    scene.request = request = replace(request, roll=roll.number, nth=roll.spends)
    balance: int = getattr(roll, purchase.currency)
    amount = request.amount if request.amount and purchase.any_amount else purchase.cost
    if purchase.buy is _narrate and not request.amount and balance > 1 and purchase.any_amount and not request.detail:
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
    rolls = [roll for roll in reversed(encounter.rolls) if request.roll in (0, roll.number) and has_balance(roll)]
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
    qualities = [name for name, quality in scene.universe.qualities.items() if quality.effect in _QUALITY_EFFECTS]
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
            if key == CRITICAL or matches(key, [*qualities, *_QUALITY_EFFECTS])
            else ""
        )
        raise Refusal(f"“{known[key]}” needs {needs}the right symbols unspent on the roll.")
    usable = [
        (roll, p) for roll, p in found
        if not p.obstacle and p.cost <= getattr(roll, p.currency) and (scene.is_gm or p.currency not in GM_ONLY)
    ]  # fmt: skip
    return (usable or found)[0]


def has_balance(roll: OpenRoll) -> bool:
    return bool(roll.boons or roll.banes or roll.breakthroughs or roll.calamities)


def close_boons(scene: Scene, who: Combatant) -> None:
    """Unspent Boons recover Strain, unless their roller has dropped."""
    rolls = [roll for roll in scene.encounter.rolls if roll.roller == who.id]
    recovered = min(who.harm.strain, sum(roll.boons for roll in rolls))
    for roll in rolls:
        roll.boons = 0
    if recovered and not who.down:
        health.strain(scene, who, -recovered, f"unspent {scene.universe.symbol_name('boon')}s")


def turn_ended(scene: Scene, who: Combatant) -> None:
    encounter = scene.encounter
    close_boons(scene, who)
    for roll in encounter.rolls:
        if who.side == "gm":
            roll.banes = 0
        if roll.hit and not roll.boons:
            # A Breakthrough can wait for weeks, in every snapshot, so it keeps only what an injury needs.
            vicious = dict(weapons.qualities(scene.universe, roll.hit.weapon, "vicious"))
            spent = not roll.breakthroughs or CRITICAL in roll.hit.triggered
            roll.hit = None if spent else Hit(Weapon("", "0", qualities=vicious), 0)
    encounter.rolls = [roll for roll in encounter.rolls if has_balance(roll)]


def _critical(sale: Sale) -> None:
    assert sale.roll.hit
    sale.announce("a Critical Injury for", sale.victim())
    health.injure(sale.scene, sale.victim(), health.vicious(sale.scene.universe, sale.roll.hit.weapon))


def _set_up(sale: Sale) -> None:
    who = sale.who
    allies = [c for c in sale.scene.encounter.combatants if c.side == who.side and c is not who and not c.down]
    _grant_boon_die(sale, sale.other("Set up whom?", allies))


def _expose(sale: Sale) -> None:
    enemies = [c for c in sale.scene.encounter.combatants if c.side != sale.who.side and not c.down]
    _grant_boon_die(sale, sale.other("Which enemy gains the die?", enemies))


def _grant_boon_die(sale: Sale, receiver: Combatant) -> None:
    conditions.grant(sale.who, receiver, "+1 boon")
    sale.announce(f"a {sale.scene.universe.die_name('boon')} Die on the next check of", receiver)


def _recover(sale: Sale) -> None:
    sale.announce("a breather")
    health.strain(sale.scene, sale.who, -sale.amount, "")


def _tire(sale: Sale) -> None:
    sale.announce("the effort tells")
    health.strain(sale.scene, sale.who, sale.amount, "")


def _uncover(sale: Sale) -> None:
    sale.who.cover = 0
    sale.announce("their cover is lost")


def _condition(sale: Sale, victim: Combatant) -> None:
    scene = sale.scene
    known = list(scene.universe.conditions)
    typed = tidy(sale.request.detail, "condition", 40)
    if not typed:
        raise scene.question(f"Which condition for {victim.name}?", "detail", [(name, name) for name in known])
    recognised = matches(typed, known) or get_close_matches(typed.title(), known, cutoff=0.8)
    name = pick(typed, known, "condition") if recognised else typed
    sale.announce("a condition for", victim)
    conditions.inflict(scene, victim, name)


def _inflict(sale: Sale) -> None:
    enemies = [c for c in sale.scene.encounter.combatants if c.side != sale.who.side]
    _condition(sale, sale.target if sale.target and not sale.request.target else sale.other("On whom?", enemies))


def _afflict(sale: Sale) -> None:
    _condition(sale, sale.who)


def _note(what: str) -> Callable[[Sale], None]:
    return lambda sale: sale.announce(tidy(sale.request.detail) or what)


def _narrate(sale: Sale) -> None:
    sale.announce(deeds.own_words(sale.scene, sale.request.detail, "What happens?"))


def _quality(sale: Sale, *others: Combatant) -> int:
    """Announces the quality that is being triggered, and returns its rating."""
    assert sale.roll.hit
    name = sale.purchase.once
    rating = sale.roll.hit.weapon.qualities[name]
    sale.announce(f"{name} {rating} on" if others else f"{name} {rating}", *others)
    return rating


def _splash(sale: Sale, victims: list[Combatant]) -> None:
    assert sale.roll.hit
    rating = _quality(sale, *victims)
    for victim in victims:
        health.strike(sale.scene, victim, sale.roll.hit.weapon, [Term(rating)], sale.purchase.once)


def _caught(encounter: Encounter, roll: OpenRoll) -> list[Combatant]:
    return [who for who in encounter.combatants if roll.hit and who.id in roll.hit.caught]


def _blast(sale: Sale) -> None:
    _splash(sale, _caught(sale.scene.encounter, sale.roll))


def _in_range(game: Game, encounter: Encounter, roll: OpenRoll, who: Combatant) -> list[Combatant]:
    assert roll.hit
    weapon = roll.hit.weapon
    return [
        c for c in encounter.combatants
        if c.side != who.side and c.id != roll.target and (who.side == "gm" or not c.concealed)
        and (encounter.options.light or game.reaches(weapon, position.distance(encounter, who, c)))
    ]  # fmt: skip


def _burst(sale: Sale) -> None:
    scene = sale.scene
    _splash(sale, [sale.other("Who else is hit?", _in_range(scene.game, scene.encounter, sale.roll, sale.who))])


def _burn(sale: Sale) -> None:
    condition = sale.scene.universe.qualities[sale.purchase.once].condition
    conditions.inflict(sale.scene, sale.victim(), condition, amount=_quality(sale, sale.victim()))


def _stun(sale: Sale) -> None:
    hit, victim = sale.roll.hit, sale.victim()
    assert hit
    rating = _quality(sale, victim)
    if hit.weapon.stun_instead and hit.wounds:
        harm.wound(sale.scene, victim, -hit.wounds, "stunned instead")
    health.strain(sale.scene, victim, rating, sale.purchase.once)


_QUALITY_EFFECTS: dict[str, Callable[[Sale], None]] = {"blast": _blast, "burn": _burn, "burst": _burst, "stun": _stun}
