"""The base class of agents: `choose`, and optional methods for before and after a match."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from arena.api.game import AnyGame
from arena.api.subclasses import set_up_subclass
from arena.api.traits import Trait
from arena.api.turn import Seen, Turn


class Agent(ABC):
    """An agent. Its options are its constructor's typed parameters.

    Each match gets a new instance, and calls `start`, then `choose` for each move, then `finish`.
    """

    name: ClassVar[str]
    plays: ClassVar[Trait] = Trait.ALL
    """The traits that it can cope with. A game with any other is refused."""
    games: ClassVar[Sequence[str]] = ()
    """The names of the only games that it plays. Empty means any."""

    # For the bundled agents.
    _yields_name: ClassVar[bool] = False
    """Whether another plugin's agent of this name comes first, as in the releases before this."""
    _runs_foreign_code: ClassVar[bool] = False
    """Whether it runs code that an option names, which is then trusted no more than a drop-in."""
    _libraries: ClassVar[tuple[str, ...]] = ()
    """Modules to import before its process is forked, and so before its limits apply."""
    _advice_if_late: ClassVar[str] = ""
    """Added to the message of a timeout."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        set_up_subclass(cls)

    @abstractmethod
    def choose(self, turn: Turn) -> Any:
        """Choose a move. An exception forfeits the match.

        :param turn: the position, the legal moves and the budget.
        :returns: one of `turn.moves`, or its text, or `arena.RESIGN`.
        """

    @classmethod
    def objection(cls, game: AnyGame) -> str | None:
        """Refuse a game that `plays` and `games` would allow.

        :param game: the game that is to be played.
        :returns: the reason, such as "it is too large", or None to accept the game.
        """
        return None

    def prepare(self, game: AnyGame) -> None:  # noqa: B027
        """Do slow work, such as compiling or training, and cache it under `arena.cache_dir()`.

        Called once in each process, off the clock. Each match's instance gets the attributes that
        it sets on `self`.

        For an installed agent the first call is the host's, with no time limit, so that the
        workers find the cache filled.

        :param game: the game that is to be played.
        """

    def start(self, game: AnyGame, seat: int) -> None:  # noqa: B027
        """Get ready for a match. This is off the clock, but within the limit on start-up.

        :param game: the game that is to be played.
        :param seat: this agent's seat, from 0.
        """

    def _has_started(self, game: AnyGame) -> None:  # noqa: B027
        """Called after `start`, which a subclass may override without calling its base's."""

    def _has_ended(self, history: Sequence[Seen]) -> None:  # noqa: B027
        """Called before `finish`, with all that the seat saw, up to the match's last move."""

    def finish(self, payoffs: Sequence[float]) -> None:  # noqa: B027
        """Learn how the match ended.

        :param payoffs: each seat's payoff.
        """
