"""A game or an agent with its options chosen: plain data from which any process can build it."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from arena.api.errors import ArenaError, UsageError, summarise, usage_error
from arena.api.game import AnyGame, Game
from arena.discovery.objects.loading import load_snapshot
from arena.discovery.options import Numbers, Value
from arena.discovery.plugin import Kind, load_plugin
from arena.discovery.sources import Source

MAX_PLAYERS = 100

Arguments = tuple[tuple[str, Value | Path], ...]


class Spec(NamedTuple):
    kind: Kind
    name: str
    source: Source
    arguments: Arguments
    text: str
    """As the user wrote it, tidied."""
    files: tuple[str, ...] = ()
    """The files that its options name, or that an object's code does."""
    imported: tuple[str, ...] = ()
    """The neighbours that the Python files among those import. No sandbox shows them."""
    libraries: tuple[str, ...] = ()
    """The installed modules to load before it."""
    runs_foreign_code: bool = False
    advice_if_late: str = ""
    tuned: Arguments = ()
    """A tuning's values for one match, which overlay `arguments` and need no new process."""

    @property
    def is_bundled(self) -> bool:
        """Whether only the arena's own code plays, which needs nothing done for it."""
        return self.source.is_bundled and not self.runs_foreign_code

    @property
    def is_untrusted(self) -> bool:
        return self.source.is_drop_in or self.runs_foreign_code

    def with_options(self, **values: Value) -> "Spec":
        return self._replace(arguments=tuple((dict(self.arguments) | values).items()))

    def load(self) -> Any:
        """The class. This runs the plugin's code."""
        if self.source.is_object:
            return load_snapshot(self.source.path).cls
        classes = load_plugin(self.source).classes[self.kind]
        if self.name not in classes:
            raise ArenaError(
                f"{self.source.origin} no longer offers {self.name}", hint="restore it"
            )
        return classes[self.name]

    def build(self) -> Any:
        arguments = self.arguments + self.tuned
        given = {key: list(each) if type(each) is Numbers else each for key, each in arguments}
        if self.source.is_object:
            return load_snapshot(self.source.path).build(given)
        return self.load()(**given)


def build_trusted(spec: Spec) -> Any:
    """Build a game or an installed agent in the host, where a refusal is the user's to mend."""
    try:
        return spec.build()
    except ArenaError:
        raise
    except ValueError as error:
        raise usage_error(error, f"{spec.text[:100]}: ") from error
    except Exception as error:
        raise ArenaError(f"can't build {spec.text[:100]}: {summarise(error)}") from error


def build_game(spec: Spec) -> AnyGame:
    """Build a game, and refuse one whose declarations can't be honoured."""
    game: AnyGame = build_trusted(spec)
    if not (isinstance(game.players, int) and 1 <= game.players <= MAX_PLAYERS):
        raise UsageError(
            f"{game.name} has {game.players!r} players", hint=f"declare 1 to {MAX_PLAYERS}"
        )
    if game.hidden and type(game).view is Game.view:
        raise UsageError(
            f"{game.name} hides information but has no view", hint="define view(state, seat)"
        )
    return game


@cache
def prepared_game(spec: Spec, owner: str) -> AnyGame:
    """A game that is ready to play, kept for this process's life. No two owners share one."""
    game = build_game(spec)
    game.prepare()
    return game
