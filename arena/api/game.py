"""The rules of a game: six methods, and optional ones for each further need."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import Any, ClassVar, Final, Generic, TypeVar

from arena.api.box import Box, point_text
from arena.api.errors import UsageError
from arena.api.picture import Picture
from arena.api.subclasses import set_up_subclass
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
        set_up_subclass(cls)

    @abstractmethod
    def start(self) -> State:
        """Set up the game.

        :returns: the initial state.
        """

    @abstractmethod
    def to_move(self, state: State) -> int:
        """Tell whose turn it is.

        :param state: a state of this game.
        :returns: a seat from 0, `CHANCE` or `SIMULTANEOUS`.
        """

    @abstractmethod
    def moves(self, state: State) -> Sequence[Move]:
        """List what can happen next.

        :param state: a state of this game.
        :returns: the legal moves in a stable order, a chance node's outcomes, or a `Box`.
        """

    @abstractmethod
    def play(self, state: State, move: Move) -> State:
        """Make a move, and leave the given state as it is.

        :param state: a state of this game.
        :param move: a legal move. At a simultaneous node it is a tuple, one move a seat.
        :returns: the next state.
        """

    @abstractmethod
    def is_over(self, state: State) -> bool:
        """Tell whether the game has ended.

        :param state: a state of this game.
        :returns: True in a terminal state.
        """

    @abstractmethod
    def payoffs(self, state: State) -> Sequence[float]:
        """Score a game that has ended.

        :param state: a state of this game.
        :returns: one number a seat, within `payoff_range`.
        """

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
        """Guess a seat's payoff in an unfinished state.

        :param state: a state of this game.
        :param seat: a seat, from 0.
        :returns: a number strictly inside the payoff range.
        """
        return sum(self.payoff_range) / 2

    def is_noisy(self, state: State, move: Move) -> bool:
        """Tell whether a move swings the evaluation, as a capture does.

        :param state: a state of this game.
        :param move: one of the state's legal moves.
        :returns: whether quiescence search should follow the move.
        """
        return False

    def priority(self, state: State, move: Move) -> float:
        """Give a hint for move ordering.

        :param state: a state of this game.
        :param move: one of the state's legal moves.
        :returns: any number. A search tries the moves of higher priority first.
        """
        return 0

    # Chance and simultaneous moves

    def weights(self, state: State) -> Sequence[float]:
        """Give the odds at a chance node.

        :param state: a state of this game.
        :returns: the relative likelihood of each of `moves(state)`.
        """
        return [1] * len(self.moves(state))

    def moves_for(self, state: State, seat: int) -> Sequence[Move]:
        """List one seat's moves at a simultaneous node.

        :param state: a state of this game.
        :param seat: a seat, from 0.
        :returns: its legal moves, or a `Box`.
        """
        return self.moves(state)

    # Hidden information

    def view(self, state: State, seat: int) -> Any:
        """Leave out what a seat may not know. A hidden game overrides this.

        :param state: a state of this game.
        :param seat: a seat, from 0.
        :returns: all that the seat knows and remembers, immutable and hashable.
        """
        return state

    def sample(self, view: Any, rng: Random) -> State:
        """Draw a state that fits a view (determinization).

        :param view: a result of `view`.
        :param rng: the generator to draw from.
        :returns: a random state in which the seat would have this view.
        :raises UsageError: if the game is hidden, and does not override this.
        """
        if self.hidden:
            raise UsageError(
                f"{self.name} can't sample a state from a view", hint="define `sample`"
            )
        state: State = view
        return state

    def move_seen(self, state: State, move: Move, seat: int) -> str:
        """In a hidden game, tell a seat what it sees of a move by chance or by another seat.

        :param state: a state of this game.
        :param move: one of the state's legal moves.
        :param seat: the seat that watches.
        :returns: a text. The empty text means that the seat does not notice the move at all.
        """
        return "?"

    # Text and drawing

    def move_text(self, move: Move) -> str:
        """Write a move.

        :param move: any move of this game.
        :returns: a text that no other move of the same position has.
        """
        return point_text(move) if self.continuous and isinstance(move, tuple) else str(move)

    def read_move(self, state: State, text: str) -> Move:
        """Read a move as a person writes it. Override this to read other notations.

        :param state: a state of this game.
        :param text: what was written.
        :returns: the legal move that is meant.
        :raises ValueError: if no legal move is meant.
        """
        return find_move(self, self.moves(state), text, exact=False)

    def position_text(self, state: State) -> str | None:
        """Write a position.

        :param state: a state of this game.
        :returns: one line that `read_position` reads back, or None if the game has no notation.
        """
        return None

    def read_position(self, text: str) -> State:
        """Read a position.

        :param text: one line in the game's notation.
        :returns: the state.
        :raises ValueError: if the text is no position. The message gives the reason.
        """
        raise UsageError(f"{self.name} has no position text", hint="give the moves that lead there")

    def board(self, state: State) -> Sequence[Sequence[str]]:
        """List a board game's cells.

        :param state: a state of this game.
        :returns: the rows from the top, with `.` for an empty cell.
        """
        return ()

    def cells(self, state: State) -> Any:
        """Give a board game's cells as numbers, for `evaluate_board` or a search of your own.

        :param state: a state of this game.
        :returns: a new 2-D array of `int64`, laid out as `board` is. The first seat's pieces are
            positive, the second's negative, and 0 is empty. The size tells the kind of piece.
        :raises UsageError: if the game does not define it.
        """
        raise UsageError(
            f"{self.name} has no array of cells",
            hint="define `cells` on the game, or write `evaluate` and not `evaluate_board`",
        )

    def mobility(self, board: Any, player: int) -> int:
        """Count a side's legal moves, as if it were to move. It compiles within `evaluate_board`.

        :param board: an array as `cells` gives it.
        :param player: 1 for the first seat, or -1 for the second.
        :returns: the number of moves.
        :raises UsageError: if the game does not define it.
        """
        raise UsageError(f"{self.name} can't count moves on a board", hint="define `mobility`")

    def draw(self, state: State) -> str:
        """Draw the position for a terminal.

        :param state: a state of this game.
        :returns: lines of text.
        """
        rows = [" ".join(row) for row in self.board(state)]
        return "\n".join(rows) or self.position_text(state) or str(state)

    def draw_view(self, view: Any) -> str:
        """Draw a seat's view for a terminal.

        :param view: a result of `view`.
        :returns: lines of text.
        """
        return str(view) if self.hidden else self.draw(view)

    def picture(self, state: State) -> Picture | None:
        """Draw the position for the report page.

        :param state: a state of this game.
        :returns: the shapes, or None to have the page show `draw`.
        """
        return None


AnyGame = Game[Any, Any]


def find_move(game: Game[Any, Move], moves: Sequence[Move], text: str, *, exact: bool) -> Move:
    """The one of `moves` that has this text. Unless `exact`, case and commas are forgiven."""
    if isinstance(moves, Box):
        return find_point(moves, text)  # type: ignore[no-any-return]
    for move in moves:
        if game.move_text(move) == text:
            return move
    texts = [game.move_text(move) for move in moves]
    wanted = as_one_word(text).lower()
    alike = [moves[at] for at, own in enumerate(texts) if as_one_word(own).lower() == wanted]
    if len(alike) == 1 and not exact:
        return alike[0]
    listed = " ".join(texts[:40]) + (" ..." if len(texts) > 40 else "")
    hint = f"the legal ones are {listed}"
    if not exact and "," in text and not any("," in own for own in texts):
        hint += ", and moves are separated by spaces"
    raise UsageError(f"{text[:60]!r} is not a legal move", hint=hint)


def as_one_word(text: str) -> str:
    """A move's text for a list in which spaces part the moves: `8/5,6/5`, or `(1,2)`."""
    return text.replace(", ", ",").replace(" ", ",")


def find_point(box: Box, text: str) -> Any:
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
