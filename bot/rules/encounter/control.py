"""Who a request means, and whether its author may speak for them."""

from msgspec.structs import replace

from bot.rules.encounter import order
from bot.rules.encounter.projection import visible
from bot.rules.encounter.resolution import Resolution
from bot.rules.errors import Refusal
from bot.rules.model.requests import Who
from bot.rules.model.state import Combatant
from bot.rules.words import MAX_LABEL, listed, matches, suggestion, tidy


def in_sight(resolution: Resolution) -> list[Combatant]:
    return visible(resolution.encounter, resolution.is_gm)


def ask(resolution: Resolution, message: str, option: str, among: list[Combatant]) -> Refusal:
    if among:
        return resolution.question(message, option, [(c.name + " (concealed)" * c.concealed, c.id) for c in among])
    return nobody(resolution, message)


def nobody(resolution: Resolution, message: str) -> Refusal:
    """An objection that is already noted comes first, since it says why there is nobody."""
    resolution.raise_objections()
    return Refusal(f"{message} There is nobody to choose.")


def choose(resolution: Resolution, message: str, option: str, typed: Who, among: list[Combatant]) -> Combatant:
    """Whoever was named, or the only candidate; otherwise the user is asked."""
    if typed:
        return find(resolution, typed, option)
    among = [combatant for combatant in among if resolution.is_gm or not combatant.concealed]
    if len(among) == 1:
        return meant(resolution, among[0])
    raise ask(resolution, message, option, among)


def meant(resolution: Resolution, who: Combatant) -> Combatant:
    if who.concealed:
        resolution.unseen = who.ref
    return who


def find(resolution: Resolution, who: Who, option: str) -> Combatant:
    seen = in_sight(resolution)
    if isinstance(who, int):
        if not (found := [combatant for combatant in seen if combatant.id == who]):
            raise Refusal("That combatant is no longer in the encounter.")
        return meant(resolution, found[0])
    who = tidy(who, "name", MAX_LABEL)
    names = [combatant.name for combatant in seen]
    matched = set(matches(who, names))
    found = [combatant for combatant in seen if combatant.name in matched]
    if len(found) == 1:
        return meant(resolution, found[0])
    if found:
        raise ask(resolution, f"Which one is “{who}”?", option, found)
    hint = suggestion(who, names) or (f" There is {listed(names)}." if names else "")
    raise Refusal(f"Nobody called “{who}” is in this encounter.{hint}")


def own(resolution: Resolution) -> list[Combatant]:
    """The actor's characters, their own before any that they were lent."""
    combatants, user = resolution.encounter.combatants, resolution.actor.id
    return [c for c in combatants if c.owner == user] + [c for c in combatants if c.delegate == user]


def require_control(resolution: Resolution, who: Combatant) -> None:
    if not resolution.is_gm and resolution.actor.id not in (who.owner, who.delegate):
        raise Refusal(f"{who.label} is not your character.")


def controlled(resolution: Resolution, who: Who, option: str = "who") -> Combatant:
    """The combatant named, or the default one, if the actor may speak for them."""
    combatant = find(resolution, who, option) if who else meant(resolution, _default(resolution, option))
    require_control(resolution, combatant)
    if not who and hasattr(resolution.request, "who"):
        # A follow-up question, or a replay after an amendment, must mean the same combatant.
        resolution.request = replace(resolution.request, who=combatant.id)
    return combatant


def note_stand_in(resolution: Resolution, who: Combatant) -> None:
    if who.owner and who.owner != resolution.actor.id:
        resolution.decided("acts_for", who)


def _default(resolution: Resolution, option: str) -> Combatant:
    encounter = resolution.encounter
    mine = own(resolution)
    if not mine and not resolution.is_gm:
        raise Refusal("You have no character in this encounter. Join it with:", "/init join")
    if len(mine) == 1 and not resolution.is_gm:
        return mine[0]
    acting, waiting = encounter.acting, order.claimants(encounter)
    choices = [[c for c in mine if c.turn], [c for c in mine if c in waiting]]
    if resolution.is_gm:
        adversaries = [c for c in waiting if c.side == "gm"]
        in_mid_turn = [c for c in acting if c.side == "gm"] or acting
        among = next(filter(None, [choices[0], in_mid_turn, adversaries[:1], choices[1]]), None)
        if not among:
            raise ask(resolution, "For whom?", option, waiting or encounter.combatants)
    else:
        among = next(filter(None, choices), mine)
    if len(among) > 1:
        raise ask(resolution, "For whom?", option, among)
    return among[0]
