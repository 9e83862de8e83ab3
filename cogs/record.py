"""/recap, /waiting, /log and /reveal: what has happened, as each viewer may see it."""

import discord
from discord import app_commands
from msgspec.structs import replace

from bot.call import Call
from bot.client import Boonbane
from bot.desk import Handler
from bot.render import record, replies, roster
from bot.render.message import Button, Message, button, buttons, embed
from bot.render.replies import ViewStep
from bot.render.text import DESCRIPTION_LIMIT, FIELD_LIMIT, escape, fit, pages
from bot.render.tracker import ViewRecap
from bot.rules.encounter import options, order
from bot.rules.encounter.projection import Viewer, project, viewer
from bot.rules.encounter.state import Encounter, Turn
from bot.rules.engine import require_current
from bot.rules.errors import Refusal
from bot.rules.events import Rolled, Ruled, TurnEnded
from bot.rules.game import Game
from bot.rules.requests import Request, Spend
from bot.store import encounters, steps
from bot.store.steps import Step
from cogs.base import Topic, describe

RECAP_STEPS = 300
LOG_STEPS = 12


class ViewLog(Request):
    user: int = 0
    before: int = 0
    page: int = 0


class RevealRoll(Request):
    number: int


class Record(Topic):
    def handlers(self) -> dict[type[Request], Handler]:
        return {ViewRecap: self._recap, ViewLog: self._log, ViewStep: self._view, RevealRoll: self._reveal}

    @app_commands.command()
    async def recap(self, interaction: discord.Interaction) -> None:
        """What happened since your last turn, and what you can do now"""
        await self.run(interaction, ViewRecap())

    @app_commands.command()
    async def waiting(self, interaction: discord.Interaction) -> None:
        """The fights in this server that are waiting on you"""
        await self.bot.desk.attend(interaction, self._waiting)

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

    async def _recap(self, call: Call, request: ViewRecap) -> None:
        origin = call.origin
        fight = await self.bot.tables.fight(origin.channel_id)
        state, game, user = fight.state, fight.game, origin.actor.id
        require_current(state, request)
        seer = viewer(state, user)
        mine = {who.id for who in state.combatants if user in (who.owner, who.delegate) or (seer.gm and not who.owner)}
        latest = await self.bot.database.run(steps.latest_of, origin.channel_id, state.id, RECAP_STEPS)
        own = {who.id for who in state.combatants if who.owner == user and not seer.gm} or mine
        since: list[Step] = []
        for step in latest:
            ends = [i for i, e in enumerate(step.events) if isinstance(e, TurnEnded) and e.who and e.who.id in own]
            # A turn that was played or skipped for them is part of what they missed.
            if ends and not step.undone and step.user_id == user:
                since.append(replace(step, events=step.events[ends[-1] + 1 :]))
                break
            since.append(step)
        parts = pages(record.recap_lines(game.universe, reversed(since), seer), DESCRIPTION_LIMIT)
        page = request.page % len(parts)
        title = "Since your last turn" + (f" · {page + 1} of {len(parts)}" if len(parts) > 1 else "")
        now, offered = _now(game, state, user, mine)
        drawn = embed(title, parts[page] or ["Nothing has happened."]).add_field(
            name="Now", value=fit(now, FIELD_LIMIT)
        )
        more = [button("Next page", ViewRecap(page + 1, fight=state.id))] if len(parts) > 1 else []
        await call.tell(Message(embeds=[drawn], buttons=more + offered))

    async def _waiting(self, call: Call) -> None:
        origin, lines = call.origin, []
        for found in await self.bot.database.run(encounters.mentioning, origin.guild_id, origin.actor.id):
            if not (fight := await self.bot.tables.open(found)):
                continue
            state = fight.state
            asked = state.phase == "running" and origin.actor.id in state.gms and (state.alarms > 1 or not state.window)
            if asked or origin.actor.id in order.awaited_users(state, fight.game.owned_slots):
                due = f" · time is up <t:{int(state.deadline)}:R>" if state.deadline else ""
                lines.append(f"<#{found.channel_id}> **{escape(state.name)}** · Round {state.round}{due}")
        await call.tell(Message(embeds=[embed("Waiting on you", lines or ["No fight in this server is."])]))

    async def _log(self, call: Call, request: ViewLog) -> None:
        origin = call.origin
        found = await self.bot.database.run(steps.with_dice, origin.channel_id, request.user, request.before, LOG_STEPS)
        universe = (await self.bot.tables.game(origin)).universe
        viewers = {id: await self.viewer_of(call, id) for id in {step.encounter_id for step in found}}
        lines = [line for step in found for line in record.log_lines(universe, step, viewers[step.encounter_id])]
        parts = pages(lines, DESCRIPTION_LIMIT)
        page = min(request.page, len(parts) - 1)
        older = [button("Older", replace(request, page=page + 1))] if page + 1 < len(parts) else []
        if not older and len(found) == LOG_STEPS:
            older = [button("Older", ViewLog(request.user, found[-1].id))]
        await call.tell(Message(embeds=[embed("Rolls", parts[page] or ["None."])], buttons=older))

    async def _readable(self, call: Call, step: Step | None) -> tuple[Step, Viewer, list[Rolled]]:
        if not step:
            raise Refusal("There is no such roll in this channel.")
        seer = await self.viewer_of(call, step.encounter_id)
        readable = [event for event in project(step.events, seer) if isinstance(event, Rolled) and event.result]
        if not readable:
            raise Refusal("Only the GM can see that.")
        return step, seer, readable

    async def _view(self, call: Call, request: ViewStep) -> None:
        found = await self.bot.database.run(steps.get, call.origin.channel_id, request.step)
        step, seer, readable = await self._readable(call, found)
        message = replies.private(
            await self.bot.tables.game(call.origin), None, step.id, step.events, self.bot.art, seer
        )
        message.buttons = [
            button("Reveal to the table", RevealRoll(roll.number)) for roll in readable[:1] if roll.secret
        ]
        await call.send(message, private=True)

    async def _reveal(self, call: Call, request: RevealRoll) -> None:
        origin = call.origin
        step, _, readable = await self._readable(
            call, await self.bot.database.run(steps.with_roll, origin.channel_id, request.number)
        )
        roll = next((roll for roll in readable if roll.number == request.number and roll.secret), None)
        if not roll:
            raise Refusal(f"Roll #{request.number} is no secret.")
        if roll.who and roll.who.concealed:
            fight = (await self.bot.tables.get(origin.channel_id)).fight
            roller = fight.state.combatant(roll.who.id) if fight else None
            if not roller or roller.concealed:
                raise Refusal("That roll is a concealed adversary's. Reveal the adversary first, with /init reveal.")
            roll = replace(roll, who=roller.ref)
        revealed = Ruled(origin.actor.id, origin.actor.name, f"reveals roll #{roll.number}")
        applied = await self.bot.referee.note(origin, [revealed, replace(roll, secret="")], about=step.id)
        await self.bot.answers.give(applied, call)


def _now(game: Game, state: Encounter, user: int, mine: set[int]) -> tuple[list[str], list[Button]]:
    if state.phase != "running":
        return ["The fight hasn't started." if state.phase == "gathering" else "The encounter has ended."], []
    gm, awaited = user in state.gms, order.awaited(state, game.owned_slots)
    lines = [
        f"**{escape(who.name)}** {roster.status(game, state, who, gm)}"
        for who in state.combatants
        if who.id in mine and who.owner
    ]
    offered = [
        button(f"Spend roll #{r.number}", Spend(roll=r.number, fight=state.id))
        for r in state.rolls[-5:]
        if r.roller in mine
    ]
    if up := [who for who in awaited if who.id in mine]:
        lines.insert(0, f"**It is your turn.** {escape(game.budget(up[0], up[0].turn or Turn(slot=0)))}")
        return lines, buttons(options.turn_choices(game, state)) + offered
    lines.insert(0, f"Waiting for {roster.names(awaited, gm, 'or') or 'the GM'}.")
    return lines, buttons(game.standing_choices(state)) + offered


async def setup(bot: Boonbane) -> None:
    await bot.add_cog(Record(bot))
