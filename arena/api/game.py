"""The rules of a game: six methods, and optional ones for each further need."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import Any, ClassVar, Final, Generic, TypeVar

from arena.api.box import Box, point_text
from arena.api.errors import UsageError
from arena.api.picture import Picture
from arena.api.traits import Trait

State = TypeVar("State")
Move = TypeVar("Move")

CHANCE: Final = -1
"""What `to_move` returns where a die or a deck decides."""
SIMULTANEOUS: Final = -2
"""What `to_move` returns where every seat moves at once."""


class Game(ABC, Generic[State, Move]):
    """A game. Its options are its constructor's typed parameters.

    States are immutable, hashable and picklable. A game holds no generator and no seed of play:
    luck is a chance node. The attributes below may be set on the class or in the constructor.
    """

    name: ClassVar[str]
    players: int = 2
    chance: bool = False
    hidden: bool = False
    simultaneous: bool = False
    continuous: bool = False
    zero_sum: bool = True
    payoff_range: tuple[float, float] = (-1.0, 1.0)
    ranked_by_payoff: bool = False
    """Whether the size of a payoff is the point, and not only who came first."""
    rules_version: int = 1
    """Raise it when the rules change, so that ratings keep the old results apart."""
    opening_plies: int = 0
    """The default length of a random opening."""
    max_plies: int = 2_000
    """The default cap on a match. One that reaches it is drawn."""
    default_nodes: int = 10_000
    """The budget for a move where the user sets no limit."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "name" not in vars(cls):
            cls.name = cls.__name__.lower()

    @abstractmethod
    def start(self) -> State:
        """The initial state."""

    @abstractmethod
    def to_move(self, state: State) -> int:
        """A seat from 0, `CHANCE` or `SIMULTANEOUS`."""

    @abstractmethod
    def moves(self, state: State) -> Sequence[Move]:
        """The legal moves in a stable order, a chance node's outcomes, or a `Box`."""

    @abstractmethod
    def play(self, state: State, move: Move) -> State:
        """The next state. At a simultaneous node `move` is a tuple, one move a seat."""

    @abstractmethod
    def is_over(self, state: State) -> bool:
        """Whether the game has ended."""

    @abstractmethod
    def payoffs(self, state: State) -> Sequence[float]:
        """One number a seat, once the game has ended."""

    @property
    def traits(self) -> Trait:
        """The game's class, from what it declares."""
        declared = {
            Trait.CHANCE: self.chance,
            Trait.HIDDEN: self.hidden,
            Trait.SIMULTANEOUS: self.simultaneous,
            Trait.CONTINUOUS: self.continuous,
            Trait.GENERAL_SUM: not self.zero_sum and self.players > 1,
            Trait.SOLO: self.players == 1,
            Trait.MULTIPLAYER: self.players > 2,
        }
        return Trait(sum(trait.value for trait, holds in declared.items() if holds))

    def prepare(self) -> None:
        """Do slow work, such as compiling, before any clock runs. Called once in each process."""

    # Depth-limited search

    def evaluate(self, state: State, seat: int) -> float:
        """A guess at a seat's payoff, strictly inside the payoff range."""
        return sum(self.payoff_range) / 2

    def is_noisy(self, state: State, move: Move) -> bool:
        """Whether a move swings the evaluation, as a capture does. Quiescence follows these."""
        return False

    def priority(self, state: State, move: Move) -> float:
        """An ordering hint: a search tries the moves of higher priority first."""
        return 0

    # Chance and simultaneous moves

    def weights(self, state: State) -> Sequence[float]:
        """At a chance node, the relative likelihood of each of `moves(state)`."""
        return [1] * len(self.moves(state))

    def moves_for(self, state: State, seat: int) -> Sequence[Move]:
        """At a simultaneous node, one seat's legal moves."""
        return self.moves(state)

    # Hidden information

    def view(self, state: State, seat: int) -> Any:
        """All that a seat knows and remembers, immutable and hashable. Hidden games override it."""
        return state

    def sample(self, view: Any, rng: Random) -> State:
        """A random state in which the seat would have this view."""
        if self.hidden:
            raise UsageError(
                f"{self.name} can't sample a state from a view", hint="define `sample`"
            )
        state: State = view
        return state

    def move_seen(self, state: State, move: Move, seat: int) -> str:
        """In a hidden game, what `seat` sees when chance or another seat makes `move`.

        The empty text means that it does not even notice that a move was made.
        """
        return "?"

    # Text and drawing

    def move_text(self, move: Move) -> str:
        """A move's text, unique in its position."""
        return point_text(move) if self.continuous and isinstance(move, tuple) else str(move)

    def read_move(self, state: State, text: str) -> Move:
        """The legal move that a person means by `text`. Override it to read other notations."""
        return find_move(self, self.moves(state), text, exact=False)

    def position_text(self, state: State) -> str | None:
        """One line that `read_position` reads back, or None if the game has no such notation."""
        return None

    def read_position(self, text: str) -> State:
        """The state that `text` describes. Raises ValueError with the reason if there is none."""
        raise UsageError(f"{self.name} has no position text", hint="give the moves that lead there")

    def board(self, state: State) -> Sequence[Sequence[str]]:
        """A board game's cells, by rows from the top, with `.` for an empty one."""
        return ()

    def draw(self, state: State) -> str:
        """The position as lines of text for a terminal."""
        rows = [" ".join(row) for row in self.board(state)]
        return "\n".join(rows) or self.position_text(state) or str(state)

    def draw_view(self, view: Any) -> str:
        """A seat's view as lines of text for a terminal."""
        return str(view) if self.hidden else self.draw(view)

    def picture(self, state: State) -> Picture | None:
        """The position as shapes for the report page. Without one, the page shows `draw`."""
        return None


AnyGame = Game[Any, Any]


def find_move(game: Game[Any, Move], moves: Sequence[Move], text: str, *, exact: bool) -> Move:
    """The one of `moves` that has this text. Unless `exact`, letter case is forgiven."""
    if isinstance(moves, Box):
        return _find_point(moves, text)  # type: ignore[no-any-return]
    for move in moves:
        if game.move_text(move) == text:
            return move
    texts = [game.move_text(move) for move in moves]
    alike = [move for move, own in zip(moves, texts, strict=True) if own.lower() == text.lower()]
    if len(alike) == 1 and not exact:
        return alike[0]
    listed = " ".join(texts[:40]) + (" ..." if len(texts) > 40 else "")
    raise UsageError(f"{text[:60]!r} is not a legal move", hint=f"the legal ones are {listed}")


def _find_point(box: Box, text: str) -> Any:
    try:
        point = tuple(float(axis) for axis in text.split(","))
    except ValueError:
        point = ()
    if point not in box:
        bounds = f"from {point_text(box.low)} to {point_text(box.high)}"
        raise UsageError(f"{text[:60]!r} is not a legal move", hint=f"the legal ones run {bounds}")
    return point


def legal_moves(game: Game[State, Move], state: State, seat: int) -> Sequence[Move]:
    """A seat's legal moves at any kind of node, in a form that its agent can't change."""
    if game.simultaneous and game.to_move(state) == SIMULTANEOUS:
        moves = game.moves_for(state, seat)
    else:
        moves = game.moves(state)
    is_box = game.continuous and isinstance(moves, Box)
    return moves if is_box else tuple(moves)
