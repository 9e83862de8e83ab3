"""Loads and saves characters, libraries and Universes. Reads are cached so that a roll seldom waits for a read."""

from collections.abc import Callable
from typing import cast

from cachetools import LRUCache
from msgspec import Struct, json
from msgspec.structs import replace

from bot.play import heavy, universes
from bot.play.universes import Ruleset
from bot.rules.content import server_universes
from bot.rules.content.universe import Universe
from bot.rules.encounter.game import Game
from bot.rules.encounter.resolution import Actor, Waiver
from bot.rules.engine import libraries, saved_characters
from bot.rules.errors import Refusal
from bot.rules.games import DEFAULT_GAME, GAMES
from bot.rules.model.glossary import Glossary
from bot.rules.model.saved_requests import LibraryKind
from bot.rules.model.sheet import Character, Library, Sheet
from bot.rules.words import matches, pick, tidy
from bot.store.documents import Document, Player, Server
from bot.store.store import Store

_NOTHING_SAVED = Library()


class Origin(Struct):
    """Where a request came from."""

    actor: Actor
    guild_id: int
    channel_id: int
    parent_id: int = 0
    interaction_id: int | None = None
    roles: list[int] = []
    prompt: int = 0
    """The prompt that the request uses up if it succeeds."""
    fight: int = 0
    turn: int = 0
    waiver: Waiver | None = None
    token: str = ""
    """That of the interaction, if it is the one to show the step."""


class SavedData:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._documents: LRUCache[tuple[type[Document], int], Document] = LRUCache(8192)
        self._rulesets: LRUCache[str, Ruleset] = LRUCache(universes.CACHE_BYTES, universes.cached_size)
        self._built_in = {ruleset.digest: ruleset for ruleset in universes.built_in().values()}
        self._glossaries: LRUCache[str, Glossary] = LRUCache(2048)
        self._built_in_glossaries = [json.decode(e.data, type=Glossary) for e in self._built_in.values()]

    async def read[D: Document](self, kind: type[D], id: int) -> D:
        if (document := self._documents.get((kind, id))) is None:
            document = self._documents[kind, id] = await self._store.documents.load(kind, id)
        return cast(D, document)

    async def player(self, origin: Origin) -> Player:
        return await self.read(Player, origin.actor.id)

    async def server(self, origin: Origin) -> Server:
        return await self.read(Server, origin.guild_id)

    async def change_player[T](self, origin: Origin, edit: Callable[[Player], T], use_prompt: bool = True) -> T:
        return await self.change(Player, origin.actor.id, edit, origin.prompt if use_prompt else 0)

    async def change_server[T](self, origin: Origin, edit: Callable[[Server], T], *needs: Ruleset) -> T:
        return await self.change(Server, origin.guild_id, edit, origin.prompt, *needs)

    async def change[D: Document, T](
        self, kind: type[D], id: int, edit: Callable[[D], T], prompt: int = 0, *needs: Ruleset
    ) -> T:
        """Edits a document in one transaction. The edit may refuse, and then nothing changes."""
        stored = [(ruleset.digest, ruleset.data) for ruleset in needs]
        result = await self._store.documents.edit(kind, id, edit, prompt=prompt, universes=stored)
        self.forget(kind, id)
        return result

    def forget(self, kind: type[Document], id: int) -> None:
        self._documents.pop((kind, id), None)

    async def ruleset(self, digest: str) -> Ruleset:
        if not (found := self._built_in.get(digest) or self._rulesets.get(digest)):
            data = await self._store.documents.universe(digest)
            # Its digest stays what it was stored under, even if this release would write it differently.
            game = await heavy.run(lambda: universes.ruleset(Universe.model_validate_json(data)).game)
            found = self._rulesets[digest] = Ruleset(game, digest, data)
        return found

    def shared(self, ruleset: Ruleset) -> Ruleset:
        """The copy that is in memory already, if there is one."""
        return self._built_in.get(ruleset.digest) or self._rulesets.setdefault(ruleset.digest, ruleset)

    async def universe_names(self, origin: Origin) -> list[str]:
        return list({**universes.built_in(), **(await self.server(origin)).universes})

    async def universe(self, origin: Origin, typed: str = "") -> Ruleset:
        """The one named, or else the default of the thread, its channel or the server."""
        server = await self.server(origin)
        if typed:
            name = pick(tidy(typed), await self.universe_names(origin), "Universe")
        else:
            defaults = server.defaults
            name = defaults.get(origin.channel_id) or defaults.get(origin.parent_id) or defaults.get(0, DEFAULT_GAME)
        if name not in server.universes:
            return universes.built_in()[name]
        whole = await self.ruleset(server.universes[name])
        return whole if await self.runs_games(origin) else await self._without_adversaries(whole)

    async def _without_adversaries(self, whole: Ruleset) -> Ruleset:
        if not whole.game.universe.adversaries:
            return whole
        # Anyone can begin an encounter and read all of it, so they get the Universe without its adversaries.
        if not (found := self._rulesets.get(key := f"open {whole.digest}")):
            universe = whole.game.universe.model_copy(update={"adversaries": {}})
            found = self._rulesets[key] = await heavy.run(universes.ruleset, universe)
        return found

    async def characters(self, origin: Origin, game: str) -> list[Character]:
        player = await self.player(origin)
        return player.for_game(game, origin.channel_id, origin.parent_id) if player.characters else []

    async def library(self, origin: Origin, game: str) -> Library:
        """The server's weapons are for everyone, but its adversaries only for its GMs. One's own come first."""
        server, player = await self.server(origin), await self.player(origin)
        shared, own = server.libraries.get(game, _NOTHING_SAVED), player.libraries.get(game, _NOTHING_SAVED)
        digests = [*server.universes.values(), *server.retired.values(), *reversed(server.replaced)]
        for character in player.characters:
            if character.server not in (0, origin.guild_id) and character.game == game:
                digests += filter(None, [await self._home_digest(origin, character)])
                digests += (await self.read(Server, character.server)).replaced
        glossaries = [await self._glossary(digest) for digest in dict.fromkeys(digests)] + self._built_in_glossaries
        adversaries = shared.adversaries if shared.adversaries and await self.runs_games(origin) else {}
        return Library(
            _overlaid(adversaries, own.adversaries),
            _overlaid(shared.weapons, own.weapons),
            [glossary for glossary in glossaries if glossary.extends == game],
        )

    async def _glossary(self, digest: str) -> Glossary:
        if not (found := self._glossaries.get(digest)):
            data = await self._store.documents.universe(digest)
            found = self._glossaries[digest] = json.decode(data, type=Glossary)
        return found

    async def other_adversaries(self, origin: Origin, game: str) -> list[str]:
        """The names of the stat blocks that they could add to an encounter of some other kind."""
        saved = [name for other in GAMES if other != game for name in (await self.library(origin, other)).adversaries]
        return saved + [name for e in self._built_in.values() for name in e.game.universe.adversaries]

    async def runs_games(self, origin: Origin) -> bool:
        """Whether they have Manage Server or the server's GM role."""
        return origin.actor.manages_server or (await self.server(origin)).gm_role in origin.roles

    async def home_of(self, origin: Origin, character: Character) -> Ruleset:
        """The Universe that a character was made in, wherever that was, or else the bare game."""
        digest = await self._home_digest(origin, character)
        home = await self.ruleset(digest) if digest else universes.built_in().get(character.universe)
        if not home or home.game.universe.extends != character.game:
            return universes.built_in()[character.game]
        return await self._without_adversaries(home) if digest else home

    async def games_for_sheets(self, origin: Origin, saved: list[Character]) -> dict[str, Game]:
        """By name, each Universe that a character can be in: this server's, its deleted ones, and those of these."""
        retired = (await self.server(origin)).retired
        rulesets = [await self.home_of(origin, character) for character in saved]
        rulesets += [await self.ruleset(digest) for digest in retired.values()]
        rulesets += [await self.universe(origin, name) for name in await self.universe_names(origin)]
        return {ruleset.game.universe.name: ruleset.game for ruleset in rulesets}

    async def _home_digest(self, origin: Origin, character: Character) -> str:
        for guild_id in (character.server or origin.guild_id, origin.guild_id):
            server = await self.read(Server, guild_id)
            if digest := server.universes.get(character.universe) or server.retired.get(character.universe):
                return digest
        return ""

    async def with_game(self, origin: Origin, character: Character) -> tuple[Character, Game]:
        """The character in the current words of their own Universe, and its game."""
        game = (await self.home_of(origin, character)).game
        glossaries = (await self.library(origin, character.game)).glossaries
        return replace(character, sheet=game.parser.adopted(character.sheet, glossaries)), game

    async def save_character(
        self, origin: Origin, character: Character, edit: Callable[[Sheet], Sheet], *, is_new: bool = False
    ) -> Character:
        """The edit is applied to the stored sheet inside the transaction, so that two edits can't lose one another."""

        def change(player: Player) -> Character:
            if is_new:
                saved_characters.require_room(len(player.characters) + 1)
                player.characters.append(character)
                player.play(character.id, origin.channel_id)
            stored = saved_characters.by_id(player.characters, character.id)
            stored.sheet, stored.universe, stored.server = edit(stored.sheet), character.universe, character.server
            saved_characters.require_unique(player.characters, stored.sheet.name)
            return stored

        return await self.change_player(origin, change)

    async def merge_characters(self, origin: Origin, incoming: list[Character]) -> None:
        await self.change_player(origin, lambda player: saved_characters.merge(player.characters, incoming))

    async def delete_character(self, origin: Origin, id: int) -> None:
        def change(player: Player) -> None:
            player.characters = [character for character in player.characters if character.id != id]
            player.playing = {channel: played for channel, played in player.playing.items() if played != id}

        await self.change_player(origin, change)

    async def save_to_library(self, origin: Origin, game: str, kind: LibraryKind, items: libraries.Items) -> bool:
        """Saves to the server's library for its GMs, and to their own for anyone else. True if the server's."""
        shared = await self.runs_games(origin)
        await self.change_library(origin, game, lambda library: libraries.put(library, kind, items), shared=shared)
        if shared and (own := libraries.namesakes(await self._own_library(origin, game), kind, items)):
            # One's own entries come first, so these would hide the new ones.
            await self.change_player(origin, lambda p: libraries.remove(p.libraries[game], kind, own), use_prompt=False)
        return shared

    async def require_deletable(self, origin: Origin, game: str, kind: LibraryKind, name: str) -> bool:
        """Returns whether the entry is the server's."""
        shared = name not in libraries.entries(await self._own_library(origin, game), kind)
        if shared and not await self.runs_games(origin):
            raise Refusal("Changing the server's library takes Manage Server or its GM role.")
        return shared

    async def change_library(self, origin: Origin, game: str, edit: Callable[[Library], None], *, shared: bool) -> None:
        change_owner = self.change_server if shared else self.change_player
        await change_owner(origin, lambda owner: edit(owner.libraries.setdefault(game, Library())))

    async def _own_library(self, origin: Origin, game: str) -> Library:
        return (await self.player(origin)).libraries.get(game, Library())

    async def save_universe(self, origin: Origin, old: Universe, new: Universe) -> None:
        outdated = await heavy.run(lambda: [universes.ruleset(rules) for rules in server_universes.outdated(old, new)])
        stored, digests = await heavy.run(universes.ruleset, new), [each.digest for each in outdated]
        await self.change_server(
            origin, lambda server: server_universes.install(server, new.name, stored.digest, digests), stored, *outdated
        )

    async def delete_universe(self, origin: Origin, name: str) -> None:
        if not (digest := (await self.server(origin)).universes.get(name)):
            raise Refusal(f"{name} is already gone.")
        kept = universes.ruleset(server_universes.rules_only((await self.ruleset(digest)).game.universe))
        await self.change_server(origin, lambda server: server_universes.retire(server, name, kept.digest), kept)


def _overlaid[T](shared: dict[str, T], own: dict[str, T]) -> dict[str, T]:
    if not own:
        return shared
    hidden = {name for mine in own for name in matches(mine, shared, whole=True)}
    return {name: item for name, item in shared.items() if name not in hidden} | own
