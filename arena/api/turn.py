"""What an agent is given for one move, and the statistics that it reports."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from random import Random
from time import monotonic, perf_counter
from typing import Any, Final, NamedTuple

from arena.api.errors import UsageError
from arena.api.game import AnyGame, legal_moves
from arena.api.trace import Trace

MAX_DEPTH = 100
"""The deepest search that may be asked for."""

# An agent needs a moment to unwind its search and answer.
SHARE_OF_TIME = 0.95


class _Answer(Enum):
    RESIGN = "resign"


RESIGN: Final = _Answer.RESIGN
"""What `choose` returns to give up. It is a loss, and no forfeit."""


class OutOfBudget(Exception):
    """Raised by `Turn.tick`. Catch it, and return the best move so far."""


class Budget(NamedTuple):
    """What an agent may spend on one move. None means no such limit."""

    nodes: int | None = None
    depth: int | None = None
    seconds: float | None = None
    """The time for this move: the move time, or a fair share of the clock."""
    clock: float | None = None
    """The seconds left for the whole match."""
    increment: float = 0.0
    move_time: float | None = None
    """The hard limit on this move, for an agent that shares out its own clock."""


class Seen(NamedTuple):
    """A move as one seat saw it."""

    seat: int
    """Who moved, or `CHANCE`."""
    move: str


@dataclass(slots=True)
class Stats:
    """An agent's own report on one search. What it leaves as None is stored as NULL."""

    nodes: int | None = None
    """Positions visited, the root included; simulations, for a Monte Carlo search."""
    leaves: int | None = None
    cutoffs: int | None = None
    depth: int | None = None
    value: float | None = None
    """For the mover. A proven result is its payoff."""
    pv: Sequence[Any] | None = None
    """The best path: moves, or their texts."""
    ends_in: int | None = None
    """Plies to the end of the game, where the value is proven."""
    table_hits: int | None = None
    quiescence_nodes: int | None = None
    selective_depth: int | None = None
    extra: dict[Any, Any] = field(default_factory=dict)
    """Anything else, such as visit counts, tokens or reasons. It is stored as JSON."""


class Turn:
    """One seat's turn to move. It holds nothing that the seat may not know.

    :param game: the rules.
    :param seat: the seat that is to move, from 0.
    :param view: what the seat can see. In an open game that is the state.
    :param moves: its legal moves.
    :param history: the match's moves so far, as the seat saw them.
    :param rng: the seat's own seeded generator.
    :param budget: what this move may spend.
    """

    def __init__(
        self,
        game: AnyGame,
        seat: int,
        view: Any,
        moves: Sequence[Any],
        history: Sequence[Seen],
        rng: Random,
        budget: Budget,
    ) -> None:
        self.game = game
        self.seat = seat
        self.view = view
        self.moves = moves
        self.history = history
        self.rng = rng
        self.budget = budget
        self.stats = Stats()
        self.trace: Trace | None = None
        """Set when someone wants to see the tree. A search that can, records itself in it."""
        self.node_limit: float = math.inf if budget.nodes is None else budget.nodes
        """The count of nodes at which `tick` raises."""
        seconds = math.inf if budget.seconds is None else budget.seconds * SHARE_OF_TIME
        # On Windows before Python 3.13, `monotonic` moves only every 16 ms.
        fine, now = perf_counter(), monotonic()
        self._clock_offset = now - fine
        self.deadline: float = now + seconds
        """The `time.monotonic()` after which `tick` raises."""

    @classmethod
    def at(
        cls,
        game: AnyGame,
        state: Any,
        budget: Budget | None = None,
        *,
        seat: int | None = None,
        seed: int = 0,
    ) -> "Turn":
        """Make a turn, to try an agent from Python or in a test.

        :param game: the rules.
        :param state: a state of this game.
        :param budget: by default the game's budget in nodes.
        :param seat: by default the seat to move.
        :param seed: the seed of `turn.rng`.
        :returns: the turn, with an empty history.
        """
        seat = max(game.to_move(state), 0) if seat is None else seat
        budget = Budget(nodes=game.default_nodes) if budget is None else budget
        moves = legal_moves(game, state, seat)
        return cls(game, seat, game.view(state, seat), moves, (), Random(seed), budget)

    @property
    def state(self) -> Any:
        """The true state, in a game that hides nothing."""
        if self.game.hidden:
            raise UsageError(
                f"{self.game.name} hides information, so there is no turn.state",
                hint="read turn.view, or draw a possible state with "
                "turn.game.sample(turn.view, turn.rng)",
            )
        return self.view

    @property
    def seconds_left(self) -> float:
        """The time until `deadline`, by the system's finest clock. It is negative after that."""
        return self.deadline - self._clock_offset - perf_counter()

    def tick(self) -> None:
        """Count one node of the search.

        :raises OutOfBudget: if the nodes or the time are spent.
        """
        nodes = self.stats.nodes or 0
        if nodes >= self.node_limit or perf_counter() + self._clock_offset > self.deadline:
            raise OutOfBudget("the budget is spent; catch arena.OutOfBudget and return a move")
        self.stats.nodes = nodes + 1
