"""The list of conditions."""

from bot.render.message import Message, embed
from bot.render.text import escape
from bot.render.wording import condition_words
from bot.rules.content.universe import Universe
from bot.rules.encounter import projection
from bot.rules.model.state import Encounter


def condition_list(universe: Universe, encounter: Encounter | None, user: int) -> Message:
    lines = []
    for who in projection.visible(encounter, projection.viewer(encounter, user).gm) if encounter else []:
        suffered = [condition_words(c.name, c.turns, c.amount) for c in who.conditions]
        suffered += [f"{injury.name} (Critical Injury, {injury.total})" for injury in who.harm.injuries]
        if suffered:
            lines.append(f"**{escape(who.name)}**: {escape(', '.join(suffered))}")
    if encounter:
        lines = [*(lines or ["Nobody has a condition."]), ""]
    lines += [f"__{escape(name)}__ {escape(rule.summary)}" for name, rule in universe.conditions.items()]
    return Message(embeds=[embed("Conditions", lines)])
