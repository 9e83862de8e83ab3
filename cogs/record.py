"""/recap, /waiting, /log and /reveal: what has happened, as each viewer may see it."""

import discord
from discord import app_commands
from msgspec.structs import replace

from bot.client import Boonbane
from bot.delivery.responder import Responder
from bot.interactions.dispatcher import Handler
from bot.play.saved_data import Origin
from bot.render import record, replies, roster
from bot.render.group_checks import roll_button
from bot.render.message import Button, Message, button, buttons, embed
from bot.render.replies import ViewStep
from bot.render.text import DESCRIPTION_LIMIT, FIELD_LIMIT, escape, fit, pages, shorten
from bot.render.tracker import ViewRecap
from bot.rules.encounter import legal_moves, order
from bot.rules.encounter.game import Game
from bot.rules.encounter.projection import Viewer, project, reads, viewer
from bot.rules.engine.resolver import require_current
from bot.rules.errors import Refusal
from bot.rules.model.events import Amended, Rolled, TurnEnded
from bot.rules.model.requests import Request, RevealRoll, Spend
from bot.rules.model.state import Encounter, Turn
from bot.store.group_checks import OpenCall
from bot.store.prompts import Prompt
from bot.store.steps import Step
from cogs.base import Topic, describe

RECAP_STEPS = 300
LOG_STEPS = 12
MOST_REQUESTS = 5


class ViewLog(Request, tag="ViewLog"):
    user: int = 0
    before: int = 0
    page: int = 0


class Record(Topic):
    def handlers(self) -> dict[type[Request], Handler]:
        return {ViewRecap: self._recap, ViewLog: self._log, ViewStep: self._view}

    @app_commands.command()
    async def recap(self, interaction: discord.Interaction) -> None:
        """What happened since your last turn, and what you can do now"""
        await self.run(interaction, ViewRecap())

    @app_commands.command()
    async def waiting(self, interaction: discord.Interaction) -> None:
        """The fights and roll requests in this server that are waiting on you"""
        await self.bot.dispatcher.handle(interaction, self._waiting)

    @app_commands.command()
    @describe(player="Only this player's rolls")
    async def log(self, interaction: discord.Interaction, player: discord.User | None = None) -> None:
        """This channel's rolls, newest first, undone and secret ones included"""
        await self.run(interaction, ViewLog(player.id if player else 0))

    @app_commands.command()
    @describe(roll="The roll's number")
    async def reveal(self, interaction: discord.Interaction, roll: int) -> None:
        """Show a secret or blind roll to the table"""
        await self.run(interaction, RevealRoll(roll))

    async def _recap(self, responder: Responder, request: ViewRecap) -> None:
        origin = responder.origin
        asked = await self._asked_of(origin, origin.channel_id)
        requests = [f"**Roll request:** {_request_words(one)}" for one in asked[-MOST_REQUESTS:]]
        to_roll = [roll_button(one.step.id, f"Roll {one.called.skill}") for one in asked[-MOST_REQUESTS:]]
        if asked and not (await self.bot.channels.get(origin.channel_id)).fight:
            await responder.tell(Message(embeds=[embed("Waiting on you", requests)], buttons=to_roll))
            return
        fight = await self.bot.channels.fight(origin.channel_id)
        state, game, user = fight.state, fight.game, origin.actor.id
        require_current(state, request)
        seer = viewer(state, user)
        mine = {who.id for who in state.combatants if user in (who.owner, who.delegate) or (seer.gm and not who.owner)}
        latest = await self.bot.store.steps.latest_of(origin.channel_id, state.id, RECAP_STEPS)
        own = {who.id for who in state.combatants if who.owner == user and not seer.gm} or mine
        since: list[Step] = []
        for step in latest:
            ends = [i for i, e in enumerate(step.events) if isinstance(e, TurnEnded) and e.who and e.who.id in own]
            # A turn that was played or skipped for them is part of what they missed.
            if ends and not step.undone and step.user_id == user and not isinstance(step.events[0], Amended):
                since.append(replace(step, events=step.events[ends[-1] + 1 :]))
                break
            since.append(step)
        parts = pages(record.recap_lines(game.universe, reversed(since), seer), DESCRIPTION_LIMIT)
        page = request.page % len(parts)
        title = "Since your last turn" + (f" · {page + 1} of {len(parts)}" if len(parts) > 1 else "")
        now, offered = _now(game, state, user, mine)
        for id, prompt in list((await self._asked_of_gm(origin, origin.channel_id, state)).items())[:MOST_REQUESTS]:
            name = prompt.actor.name
            requests.append(f"**{escape(name)} asks you to allow:** {shorten(escape(' '.join(prompt.reasons)), 120)}")
            to_roll += [replies.prompt_button(f"{way.title()} {name}", id, way) for way in ("allow", "deny")]
        drawn = embed(title, parts[page] or ["Nothing has happened."]).add_field(
            name="Now", value=fit(requests + now, FIELD_LIMIT)
        )
        more = [button("Next page", ViewRecap(page + 1, fight=state.id))] if len(parts) > 1 else []
        await responder.tell(Message(embeds=[drawn], buttons=more + to_roll + offered))

    async def _asked_of_gm(self, origin: Origin, channel_id: int, state: Encounter) -> dict[int, Prompt]:
        answers = origin.actor.id in state.gms and state.phase != "ended"
        return await self.bot.store.prompts.with_the_gm(channel_id, state) if answers else {}

    async def _asked_of(self, origin: Origin, channel_id: int = 0) -> list[OpenCall]:
        """The roll requests that wait for this user, in one channel or in all."""
        found = []
        for one in await self.bot.store.group_checks.waiting(origin.guild_id, channel_id):
            fight = (await self.bot.channels.get(one.step.channel_id)).live
            if origin.actor.id in one.answerers(fight.state if fight else None):
                found.append(one)
        return found

    async def _waiting(self, responder: Responder) -> None:
        origin, lines = responder.origin, []
        for found in await self.bot.store.encounters.mentioning(origin.guild_id, origin.actor.id):
            if not (fight := await self.bot.channels.open(found)):
                continue
            state = fight.state
            asked = state.phase == "running" and origin.actor.id in state.gms and (state.alarms > 1 or not state.window)
            up = order.awaited(state, fight.game.owned_slots) + fight.game.may_react(state)
            asked = asked or bool(await self._asked_of_gm(origin, found.channel_id, state))
            if not state.moved_to and (asked or origin.actor.id in order.players_of(state, up)):
                due = f" · time is up <t:{int(state.deadline)}:R>" if state.deadline else ""
                lines.append(f"<#{found.channel_id}> **{escape(state.name)}** · Round {state.round}{due}")
        lines += [f"<#{one.step.channel_id}> Roll {_request_words(one)}" for one in await self._asked_of(origin)]
        await responder.tell(Message(embeds=[embed("Waiting on you", lines or ["No fight in this server needs you."])]))

    async def _log(self, responder: Responder, request: ViewLog) -> None:
        origin = responder.origin
        found = await self.bot.store.steps.with_dice(origin.channel_id, request.user, request.before, LOG_STEPS)
        universe = (await self.bot.channels.game(origin)).universe
        viewers = {id: await self.bot.channels.viewer(origin, id) for id in {step.encounter_id for step in found}}
        lines = [line for step in found for line in record.log_lines(universe, step, viewers[step.encounter_id])]
        parts = pages(lines, DESCRIPTION_LIMIT)
        page = min(request.page, len(parts) - 1)
        older = [button("Older", replace(request, page=page + 1))] if page + 1 < len(parts) else []
        if not older and len(found) == LOG_STEPS:
            older = [button("Older", ViewLog(request.user, found[-1].id))]
        await responder.tell(Message(embeds=[embed("Rolls", parts[page] or ["None."])], buttons=older))

    async def _view(self, responder: Responder, request: ViewStep) -> None:
        origin, channels = responder.origin, self.bot.channels
        if not (found := await self.bot.store.steps.with_spends(origin.channel_id, request.step)):
            raise Refusal("There is no such roll in this channel.")
        step, events = found[0], [event for each in found for event in each.events]
        seer = await channels.viewer(origin, step.encounter_id)
        readable = [event for event in project(step.events, seer) if isinstance(event, Rolled) and event.result]
        if not readable:
            raise Refusal("Only the GM can see that.")
        fight = (await channels.get(origin.channel_id)).live
        state = fight.state if fight and fight.record.id == step.encounter_id else None
        message = replies.private(await channels.game(origin), state, step.id, events, self.bot.art, seer)
        secret = [roll for roll in readable if roll.secret and not roll.revealed]
        message.buttons += [button("Reveal to the table", RevealRoll(roll.number)) for roll in secret[:1]]
        await responder.send(message, private=True)


def _request_words(one: OpenCall) -> str:
    called = one.called
    return f"**{escape(' · '.join(filter(None, [called.skill, called.difficulty])))}**{record.link(one.step)}"


def _now(game: Game, state: Encounter, user: int, mine: set[int]) -> tuple[list[str], list[Button]]:
    if state.phase != "running":
        return ["The fight hasn't started." if state.phase == "gathering" else "The encounter has ended."], []
    gm, awaited = user in state.gms, order.awaited(state, game.owned_slots)
    lines = [
        f"**{escape(who.name)}** {roster.status(game, state, who, gm)}"
        for who in state.combatants
        if who.id in mine and who.owner
    ]
    spendable = [roll for roll in state.rolls if roll.roller in mine and roll.balance and reads(roll, Viewer(user, gm))]
    offered = [button(f"Spend roll #{r.number}", Spend(roll=r.number, fight=state.id)) for r in spendable[-5:]]
    if gm:
        offered += buttons(legal_moves.unseen_choices(game, state))
    if gm and order.is_overdue(state):
        lines.append("**Time is up.** Skip, act for them, or wait?")
        offered += buttons(legal_moves.overdue_choices(state.window))
    if up := [who for who in awaited if who.id in mine]:
        lines.insert(0, f"**It is your turn.** {escape(game.budget(up[0], up[0].turn or Turn(slot=0)))}")
        return lines, buttons(legal_moves.turn_choices(game, state)) + offered
    lines.insert(0, f"Waiting for {roster.names(awaited, gm, 'or') or 'the GM'}.")
    return lines, buttons(game.standing_choices(state)) + offered


async def setup(bot: Boonbane) -> None:
    await bot.add_cog(Record(bot))
