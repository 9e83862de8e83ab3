"""/odds, /pool and /spend."""

from bot.delivery.responder import Responder
from bot.interactions.app import App
from bot.play import heavy
from bot.render.message import Message
from bot.render.odds import attack_message, dice_odds
from bot.render.pool_builder import pool_builder
from bot.rules.engine import odds
from bot.rules.errors import Refusal
from bot.rules.model.requests import Attack, Recover
from bot.rules.model.table_requests import BuildPool, ShowOdds, SpendOrRecover
from bot.rules.words import matches


async def show_odds(app: App, responder: Responder, request: ShowOdds) -> None:
    resolution = await app.service.rehearsal(responder.origin, request)
    if request.dice and (request.target or request.weapon or request.range or request.modifiers):
        raise Refusal("Give either dice, or a target with its weapon, range and modifiers.")
    if not request.dice and not resolution.fight:
        raise Refusal("Say which dice. Odds against a target need an encounter.", "/odds dice:yyg hard")
    attack = Attack(request.who, "", request.target, request.weapon, request.range, request.modifiers)

    def work() -> Message:
        if request.dice:
            return dice_odds(resolution.game, odds.rehearsed_roll(resolution, request.dice, request.who))
        return attack_message(resolution.game, *odds.attack_odds(resolution, attack))

    await responder.tell(await heavy.run(work))


async def build_pool(app: App, responder: Responder, request: BuildPool) -> None:
    await responder.tell(pool_builder((await app.channels.pool_game(responder.origin)).universe, request.counts))


async def spend(app: App, responder: Responder, request: SpendOrRecover) -> None:
    """Outside a fight, spending on Strain heals the saved character."""
    in_fight = (await app.channels.get(responder.origin.channel_id)).live
    recovers = not in_fight and matches(request.spend.on, ["strain"])
    await app.dispatcher.submit(responder, Recover() if recovers else request.spend)
