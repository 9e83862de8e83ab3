"""Who a request means, and whether its author may speak for them."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from bot.rules.encounter import order
from bot.rules.encounter.projection import visible
from bot.rules.encounter.state import Combatant
from bot.rules.errors import Refusal
from bot.rules.requests import Who
from bot.rules.scene import Scene
from bot.rules.words import MAX_LABEL, listed, matches, suggestion, tidy


def in_sight(scene: Scene) -> list[Combatant]:
    return visible(scene.encounter, scene.is_gm)


def ask(
    scene: Scene,
    message: str,
    option: str,
    among: Iterable[Combatant],
    label: Callable[[Combatant], str] = lambda combatant: combatant.name + " (concealed)" * combatant.concealed,
) -> Refusal:
    answers = [(label(combatant), combatant.id) for combatant in among]
    return scene.question(message, option, answers) if answers else Refusal(f"{message} There is nobody to choose.")


def choose(scene: Scene, message: str, option: str, typed: Who, among: list[Combatant]) -> Combatant:
    """Whoever was named, or the only candidate; otherwise the user is asked."""
    if typed:
        return find(scene, typed, option)
    among = [combatant for combatant in among if scene.is_gm or not combatant.concealed]
    if len(among) == 1:
        return meant(scene, among[0])
    raise ask(scene, message, option, among)


def meant(scene: Scene, who: Combatant) -> Combatant:
    if who.concealed:
        scene.unseen = who.ref
    return who


def find(scene: Scene, who: Who, option: str) -> Combatant:
    seen = in_sight(scene)
    if isinstance(who, int):
        found = [combatant for combatant in seen if combatant.id == who]
        if not found:
            raise Refusal("That combatant is no longer in the encounter.")
        return meant(scene, found[0])
    who = tidy(who, "name", MAX_LABEL)
    names = [combatant.name for combatant in seen]
    matched = set(matches(who, names))
    found = [combatant for combatant in seen if combatant.name in matched]
    if len(found) == 1:
        return meant(scene, found[0])
    if found:
        raise ask(scene, f"Which one is “{who}”?", option, found)
    hint = suggestion(who, names) or (f" There is {listed(names)}." if names else "")
    raise Refusal(f"Nobody called “{who}” is in this encounter.{hint}")


def own(scene: Scene) -> list[Combatant]:
    """The actor's characters, their own before any that they were lent."""
    combatants, user = scene.encounter.combatants, scene.actor.id
    return [c for c in combatants if c.owner == user] + [c for c in combatants if c.delegate == user]


def require_control(scene: Scene, who: Combatant) -> None:
    if not scene.is_gm and scene.actor.id not in (who.owner, who.delegate):
        raise Refusal(f"{who.label} is not your character.")


def controlled(scene: Scene, who: Who, option: str = "who") -> Combatant:
    """The combatant named, or the default one, if the actor may speak for them."""
    combatant = find(scene, who, option) if who else meant(scene, _default(scene, option))
    require_control(scene, combatant)
    if not who and hasattr(scene.request, "who"):
        # A follow-up question, or a replay after an amendment, must mean the same combatant.
        scene.request = replace(scene.request, who=combatant.id)
    return combatant


def note_stand_in(scene: Scene, who: Combatant) -> None:
    if who.owner and who.owner != scene.actor.id:
        scene.ruled("acts for", who)


def _default(scene: Scene, option: str) -> Combatant:
    encounter = scene.encounter
    mine = own(scene)
    if not mine and not scene.is_gm:
        raise Refusal("You have no character in this encounter. Join it with:", "/init join")
    if len(mine) == 1 and not scene.is_gm:
        return mine[0]
    acting, waiting = encounter.acting, order.claimants(encounter, scene.game.owned_slots)
    choices = [[c for c in mine if c.turn], [c for c in mine if c in waiting]]
    if scene.is_gm:
        adversaries = [c for c in waiting if c.side == "gm"]
        in_mid_turn = [c for c in acting if c.side == "gm"] or acting
        among = next(filter(None, [choices[0], in_mid_turn, adversaries[:1], choices[1]]), None)
        if not among:
            raise ask(scene, "For whom?", option, waiting or encounter.combatants)
    else:
        among = next(filter(None, choices), mine)
    if len(among) > 1:
        raise ask(scene, "For whom?", option, among)
    return among[0]
