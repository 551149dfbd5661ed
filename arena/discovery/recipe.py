"""A game or an agent with its options chosen: plain data from which any process can build it."""

from functools import cache
from typing import Any, NamedTuple

from arena.discovery.options import Value
from arena.discovery.plugin import Kind, load_plugin
from arena.discovery.sources import Source
from arena.errors import ArenaError, UsageError, summarise
from arena.game import AnyGame, Game

MAX_PLAYERS = 100


class Recipe(NamedTuple):
    kind: Kind
    name: str
    source: Source
    arguments: tuple[tuple[str, Value], ...]
    text: str
    """As the user wrote it, tidied."""

    def load(self) -> Any:
        """The class. This runs the plugin's code."""
        classes = load_plugin(self.source).classes[self.kind]
        if self.name not in classes:
            raise ArenaError(f"{self.source.origin} no longer offers {self.name}; restore it")
        return classes[self.name]

    def build(self) -> Any:
        return self.load()(**dict(self.arguments))


def build_trusted(recipe: Recipe) -> Any:
    """Build a game or an installed agent in the host, where a refusal is the user's to mend."""
    try:
        return recipe.build()
    except ArenaError:
        raise
    except ValueError as error:
        raise UsageError(f"{recipe.text[:100]}: {error}") from error
    except Exception as error:
        raise ArenaError(f"can't build {recipe.text[:100]}: {summarise(error)}") from error


def build_game(recipe: Recipe) -> AnyGame:
    """Build a game, and refuse one whose declarations can't be honoured."""
    game: AnyGame = build_trusted(recipe)
    if not (isinstance(game.players, int) and 1 <= game.players <= MAX_PLAYERS):
        raise UsageError(f"{game.name} has {game.players!r} players; declare 1 to {MAX_PLAYERS}")
    if game.hidden and type(game).view is Game.view:
        raise UsageError(f"{game.name} hides information but has no view; define view(state, seat)")
    return game


@cache
def prepared_game(recipe: Recipe, owner: str) -> AnyGame:
    """A game that is ready to play, kept for this process's life. No two owners share one."""
    game = build_game(recipe)
    game.prepare()
    return game
