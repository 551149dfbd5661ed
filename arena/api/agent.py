"""A player: one method, and optional ones around a match."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from arena.api.game import AnyGame
from arena.api.traits import Trait
from arena.api.turn import Turn


class Agent(ABC):
    """An agent. Its options are its constructor's typed parameters.

    Each match gets a new instance, and calls `start`, then `choose` for each move, then `finish`.
    """

    name: ClassVar[str]
    plays: ClassVar[Trait] = Trait.ALL
    """The traits that it can cope with. A game with any other is refused."""
    games: ClassVar[Sequence[str]] = ()
    """The names of the only games that it plays. Empty means any."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "name" not in vars(cls):
            cls.name = cls.__name__.lower()

    @abstractmethod
    def choose(self, turn: Turn) -> Any:
        """Return one of `turn.moves`, or its text."""

    @classmethod
    def objection(cls, game: AnyGame) -> str | None:
        """Why it can't play this game, where `plays` and `games` don't say: "it is too large"."""
        return None

    def prepare(self, game: AnyGame) -> None:  # noqa: B027
        """Do slow work, such as compiling or training, and cache it under `arena.cache_dir()`.

        Called once in each process, off the clock. For an installed agent the first call is the
        host's, with no time limit, so that the workers find the cache filled.
        """

    def start(self, game: AnyGame, seat: int) -> None:  # noqa: B027
        """A match is about to begin. Off the clock, within the limit on start-up."""

    def finish(self, payoffs: Sequence[float]) -> None:  # noqa: B027
        """The match has ended."""
