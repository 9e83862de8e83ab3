"""Finding and changing a player's saved characters."""

from collections.abc import Callable

from msgspec.structs import replace

from bot.play.channels import Channels
from bot.play.saved_data import Origin, SavedData
from bot.rules.encounter.game import Game
from bot.rules.engine import saved_characters as rules
from bot.rules.errors import Refusal
from bot.rules.model.sheet import Character, Sheet
from bot.store.documents import Player


async def choose(saved_data: SavedData, channels: Channels, origin: Origin, typed: str) -> Character:
    """The one named; or else the one played in this channel, one for its game, or any."""
    player = await saved_data.player(origin)
    if not player.characters:
        raise Refusal("You have no saved characters. Make one with:", "/character create")
    if typed:
        return rules.by_name(player.characters, typed)
    here = [c for c in player.characters if c.id == player.playing.get(origin.channel_id)]
    game = (await channels.game(origin)).universe.extends
    return (here or await saved_data.characters(origin, game) or player.characters)[0]


async def with_game(saved_data: SavedData, origin: Origin, character: Character) -> tuple[Character, Game]:
    """The character in the current words of their own Universe, and its game."""
    game = (await saved_data.home_of(origin, character)).game
    glossaries = (await saved_data.library(origin, character.game)).glossaries
    return replace(character, sheet=game.parser.adopted(character.sheet, glossaries)), game


async def save(
    saved_data: SavedData, origin: Origin, character: Character, edit: Callable[[Sheet], Sheet], *, is_new: bool = False
) -> Character:
    """The edit is applied to the stored sheet inside the transaction, so that two edits can't lose one another."""

    def change(player: Player) -> Character:
        if is_new:
            rules.require_room(len(player.characters) + 1)
            player.characters.append(character)
            player.play(character.id, origin.channel_id)
        stored = rules.by_id(player.characters, character.id)
        stored.sheet, stored.universe, stored.server = edit(stored.sheet), character.universe, character.server
        rules.require_unique(player.characters, stored.sheet.name)
        return stored

    return await saved_data.change_player(origin, change)


async def merge(saved_data: SavedData, origin: Origin, incoming: list[Character]) -> None:
    await saved_data.change_player(origin, lambda p: setattr(p, "characters", rules.merged(p.characters, incoming)))


async def delete(saved_data: SavedData, origin: Origin, id: int) -> None:
    def change(player: Player) -> None:
        player.characters = [character for character in player.characters if character.id != id]
        player.playing = {channel: played for channel, played in player.playing.items() if played != id}

    await saved_data.change_player(origin, change)
