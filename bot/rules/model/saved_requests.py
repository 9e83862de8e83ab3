"""Requests about what is saved outside encounters: characters, libraries, Universes and settings.

One with a `sure` field is first answered with a question, whose button sends it again with `sure` set.
"""

from typing import Literal

from bot.rules.model.requests import Request

LibraryKind = Literal["adversaries", "weapons"]
DataScope = Literal["me", "server"]


class SaveSheet(Request, tag="SaveSheet"):
    """A whole sheet: a new one, or the form's version of the one with this id."""

    id: int = 0
    universe: str = ""
    name: str = ""
    stats: str = ""
    weapons: str = ""
    armor: str = ""
    notes: str = ""
    portrait: str = ""

    @property
    def has_details(self) -> bool:
        return any((self.stats, self.weapons, self.armor, self.notes, self.portrait))


class OpenSheetForm(SaveSheet, tag="OpenSheetForm"):
    pass


class CreateCharacter(SaveSheet, tag="CreateCharacter"):
    """Opens the form if too little is given to save."""


class EditCharacter(SaveSheet, tag="EditCharacter"):
    """Changes only the parts that are given."""

    character: str = ""
    roll: str = ""
    remove: str = ""


class ShowCharacter(Request, tag="ShowCharacter"):
    name: str


class SwitchCharacter(Request, tag="SwitchCharacter"):
    name: str


class DeleteCharacter(Request, tag="DeleteCharacter"):
    name: str
    sure: bool = False


class ImportCharacters(Request, tag="ImportCharacters"):
    text: str
    sure: bool = False
    reading: str = ""


class ExportCharacters(Request, tag="ExportCharacters"):
    name: str


class SaveAdversary(SaveSheet, tag="SaveAdversary"):
    pass


class SaveWeapons(Request, tag="SaveWeapons"):
    universe: str
    weapons: str


class LibraryRequest(Request, tag="LibraryRequest"):
    kind: LibraryKind
    universe: str


class ShowLibrary(LibraryRequest, tag="ShowLibrary"):
    name: str


class DeleteFromLibrary(LibraryRequest, tag="DeleteFromLibrary"):
    name: str
    sure: bool = False


class ImportToLibrary(LibraryRequest, tag="ImportToLibrary"):
    text: str
    sure: bool = False
    reading: str = ""


class ExportLibrary(LibraryRequest, tag="ExportLibrary"):
    pass


class ShowUniverse(Request, tag="ShowUniverse"):
    name: str


class UseUniverse(Request, tag="UseUniverse"):
    name: str
    scope: Literal["channel", "server"]


class DeleteUniverse(Request, tag="DeleteUniverse"):
    name: str
    sure: bool = False


class ImportUniverse(Request, tag="ImportUniverse"):
    text: str
    sure: bool = False
    inherit: bool = False
    """If the file is a copy of a built-in game with entries left out, keep those entries."""


class ExportUniverse(Request, tag="ExportUniverse"):
    name: str


class SetGmRole(Request, tag="SetGmRole"):
    role: int = 0
    name: str = ""


class SetPings(Request, tag="SetPings"):
    on: bool


class ExportData(Request, tag="ExportData"):
    scope: DataScope


class EraseData(Request, tag="EraseData"):
    scope: DataScope
    sure: bool = False
