"""Steps through a game: who moves, what each seat sees, and a line of moves given as text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from arena.api.box import Box
from arena.api.errors import ArenaError, UsageError, usage_error
from arena.api.game import CHANCE, SIMULTANEOUS, AnyGame, find_move, legal_moves
from arena.api.turn import Seen


class Opening(NamedTuple):
    """Where play begins: a position's text, or None for the usual start, and then some moves."""

    position: str | None = None
    moves: tuple[str, ...] = ()


class Step(NamedTuple):
    """One node's moves: one, or at a simultaneous node one a seat."""

    before: Any
    movers: Sequence[int]
    moves: Sequence[Any]
    after: Any


def movers(game: AnyGame, state: Any) -> Sequence[int]:
    """The seats that must move now, or only `CHANCE`."""
    mover = game.to_move(state)
    if mover == SIMULTANEOUS and game.simultaneous:
        return range(game.players)
    if (mover == CHANCE and game.chance) or mover in range(game.players):
        return (int(mover),)
    traits = {CHANCE: "declare chance = True", SIMULTANEOUS: "declare simultaneous = True"}
    way_out = traits.get(mover, f"return a seat from 0 to {game.players - 1}")
    raise ArenaError(f"{game.name}.to_move returned {mover!r}", hint=way_out)


def step(game: AnyGame, state: Any, seats: Sequence[int], moves: Sequence[Any]) -> Step:
    together = game.simultaneous and game.to_move(state) == SIMULTANEOUS
    return Step(state, seats, moves, game.play(state, tuple(moves) if together else moves[0]))


def random_move(game: AnyGame, state: Any, seat: int, rng: Random) -> Any:
    """A chance node uses exactly one number, so that matches on one stream get the same dice."""
    moves = legal_moves(game, state, seat)
    if seat == CHANCE:
        return rng.choices(moves, game.weights(state))[0]
    return moves.sample(rng) if isinstance(moves, Box) else rng.choice(moves)


def random_step(game: AnyGame, state: Any, rng: Random) -> Step:
    seats = movers(game, state)
    return step(game, state, seats, [random_move(game, state, seat, rng) for seat in seats])


def seen_by(game: AnyGame, taken: Step, seat: int) -> list[Seen]:
    """A step as one seat sees it."""
    news = [
        Seen(mover, game.move_seen(taken.before, move, seat))
        if game.hidden and mover != seat
        else Seen(mover, game.move_text(move))
        for mover, move in zip(taken.movers, taken.moves, strict=True)
    ]
    return [seen for seen in news if seen.move]


def first_state(game: AnyGame, position: str | None) -> Any:
    if position is None:
        return game.start()
    try:
        return game.read_position(position)
    except ValueError as error:
        raise usage_error(error, f"{position[:100]!r} is no position of {game.name}: ") from error


def replay(
    game: AnyGame, state: Any, texts: Iterable[str], *, typed: bool = False
) -> Iterator[Step]:
    """Play moves given as their exact texts or, if `typed`, as a person may write them."""
    pending = iter(texts)
    for text in pending:
        if game.is_over(state):
            raise UsageError(f"the game is over before the move {text[:60]!r}", hint="drop it")
        seats = movers(game, state)
        node = [text, *islice(pending, len(seats) - 1)]
        if len(node) < len(seats):
            raise UsageError(
                f"all {len(seats)} seats move at once here", hint="give a move for each"
            )
        moves = [_read(game, state, *pair, typed) for pair in zip(seats, node, strict=True)]
        yield (taken := step(game, state, seats, moves))
        state = taken.after


def _read(game: AnyGame, state: Any, seat: int, text: str, typed: bool) -> Any:
    if not typed:
        return find_move(game, legal_moves(game, state, seat), text, exact=True)
    if game.to_move(state) == SIMULTANEOUS:
        return read_among(game, legal_moves(game, state, seat), text, lambda: state)
    try:
        return game.read_move(state, text)
    except ValueError as error:
        raise usage_error(error) from error


def read_among(game: AnyGame, moves: Sequence[Any], text: str, state: Callable[[], Any]) -> Any:
    """One of a seat's moves, by its own text or else in any notation that `read_move` knows.

    That method is not told the seat, and need not expect a state in which all seats move.
    """
    try:
        return find_move(game, moves, text, exact=False)
    except UsageError:
        with suppress(Exception):
            if (move := game.read_move(state(), text)) in moves:
                return move
        raise


def reach(game: AnyGame, opening: Opening) -> tuple[Any, list[Step]]:
    """The state after an opening, and the steps that led there."""
    state = first_state(game, opening.position)
    steps = list(replay(game, state, opening.moves))
    return steps[-1].after if steps else state, steps


def texts_of(game: AnyGame, steps: Iterable[Step]) -> tuple[str, ...]:
    return tuple(game.move_text(move) for taken in steps for move in taken.moves)
