"""Which handler answers which request. A request that has none is a step of play."""

from functools import partial
from typing import get_type_hints

from bot.interactions.app import App
from bot.interactions.handlers import catch_up, characters, dice, encounters, help, libraries, universes, user_data

# Each handler answers the type that its `request` parameter is annotated with.
HANDLERS = {get_type_hints(handler)["request"]: handler for handler in (
    characters.create, characters.open_form, characters.save, characters.edit, characters.show, characters.switch,
    characters.delete, characters.import_file, characters.export,
    libraries.save_adversary, libraries.save_weapons, libraries.show, libraries.delete, libraries.import_file,
    libraries.export,
    universes.show, universes.use, universes.delete, universes.import_file, universes.export, universes.set_gm_role,
    user_data.set_pings, user_data.export, user_data.erase,
    encounters.begin_in_thread, encounters.repost_tracker, encounters.view_tracker, encounters.view_sheet,
    encounters.list_conditions, encounters.export, encounters.import_file,
    catch_up.recap, catch_up.waiting, catch_up.log, catch_up.view_step, catch_up.story,
    dice.show_odds, dice.build_pool, dice.spend,
    help.show, help.check_permissions,
)}  # fmt: skip


def register_handlers(app: App) -> None:
    app.dispatcher.handlers.update({kind: partial(handler, app) for kind, handler in HANDLERS.items()})
