"""Which handler answers which request. A request that is not listed is a step of play."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from bot.delivery.responder import Responder
from bot.interactions.app import App
from bot.interactions.handlers import catch_up, characters, dice, encounters, help, libraries, universes, user_data
from bot.render.replies import ViewStep
from bot.render.tracker import ViewRecap, ViewTracker
from bot.rules.model import saved_requests as saved
from bot.rules.model import table_requests as table
from bot.rules.model.requests import Request

HANDLERS: dict[type[Request], Callable[[App, Responder, Any], Awaitable[None]]] = {
    saved.CreateCharacter: characters.create,
    saved.OpenSheetForm: characters.open_form,
    saved.SaveSheet: characters.save,
    saved.EditCharacter: characters.edit,
    saved.ShowCharacter: characters.show,
    saved.SwitchCharacter: characters.switch,
    saved.DeleteCharacter: characters.delete,
    saved.ImportCharacters: characters.import_file,
    saved.ExportCharacters: characters.export,
    saved.SaveAdversary: libraries.save_adversary,
    saved.SaveWeapons: libraries.save_weapons,
    saved.ShowLibrary: libraries.show,
    saved.DeleteFromLibrary: libraries.delete,
    saved.ImportToLibrary: libraries.import_file,
    saved.ExportLibrary: libraries.export,
    saved.ShowUniverse: universes.show,
    saved.UseUniverse: universes.use,
    saved.DeleteUniverse: universes.delete,
    saved.ImportUniverse: universes.import_file,
    saved.ExportUniverse: universes.export,
    saved.SetGmRole: universes.set_gm_role,
    saved.SetPings: user_data.set_pings,
    saved.ExportData: user_data.export,
    saved.EraseData: user_data.erase,
    table.BeginInThread: encounters.begin_in_thread,
    table.ShowTracker: encounters.repost_tracker,
    ViewTracker: encounters.view_tracker,
    table.ViewSheet: encounters.view_sheet,
    table.ListConditions: encounters.list_conditions,
    table.ExportEncounter: encounters.export,
    table.ImportEncounter: encounters.import_file,
    ViewRecap: catch_up.recap,
    table.ViewWaiting: catch_up.waiting,
    table.ViewLog: catch_up.log,
    ViewStep: catch_up.view_step,
    table.TellStory: catch_up.story,
    table.ShowOdds: dice.show_odds,
    table.BuildPool: dice.build_pool,
    table.SpendOrRecover: dice.spend,
    table.ShowHelp: help.show,
    table.CheckPermissions: help.check_permissions,
}


def register_handlers(app: App) -> None:
    app.dispatcher.handlers.update({kind: partial(handler, app) for kind, handler in HANDLERS.items()})
