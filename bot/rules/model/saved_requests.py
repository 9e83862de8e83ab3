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


class OpenSheetForm(SaveSheet, tag="OpenSheetForm"): ...


class CreateCharacter(SaveSheet, tag="CreateCharacter"):
    """Opens the form if too little is given to save."""


class EditCharacter(SaveSheet, tag="EditCharacter"):
    """Changes only the parts that are given."""

    character: str = ""
    roll: str = ""
    remove: str = ""


class NamedRequest(Request, tag="NamedRequest"):
    name: str


class ShowCharacter(NamedRequest, tag="ShowCharacter"): ...


class SwitchCharacter(NamedRequest, tag="SwitchCharacter"): ...


class DeleteCharacter(NamedRequest, tag="DeleteCharacter"):
    sure: bool = False


class ImportCharacters(Request, tag="ImportCharacters"):
    text: str
    sure: bool = False
    reading: str = ""


class ExportCharacters(NamedRequest, tag="ExportCharacters"): ...


class SaveAdversary(SaveSheet, tag="SaveAdversary"): ...


class SaveWeapons(SaveSheet, tag="SaveWeapons"): ...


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


class ExportLibrary(LibraryRequest, tag="ExportLibrary"): ...


class ShowUniverse(NamedRequest, tag="ShowUniverse"): ...


class UseUniverse(NamedRequest, tag="UseUniverse"):
    scope: Literal["channel", "server"]


class DeleteUniverse(NamedRequest, tag="DeleteUniverse"):
    sure: bool = False


class ImportUniverse(Request, tag="ImportUniverse"):
    text: str
    sure: bool = False
    inherit: bool = False
    """If the file is a copy of a built-in game with entries left out, keep those entries."""


class ExportUniverse(NamedRequest, tag="ExportUniverse"): ...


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
