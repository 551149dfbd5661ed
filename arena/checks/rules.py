"""Plays a game at random, and checks each state against the rules of the API."""

import math
import pickle
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random
from typing import Any

from arena.api.box import Box
from arena.api.game import CHANCE, AnyGame, Game, find_move, legal_moves
from arena.checks import CheckResult, Violation, require
from arena.checks.arrays import check_arrays, offers_arrays
from arena.checks.kernel import check_buffers, check_compiled
from arena.checks.leaks import check_leaks, check_samples
from arena.kernel import ChanceKernelGame, KernelGame
from arena.kernel.boards.game import BoardGame
from arena.match.scoring import final_payoffs
from arena.match.stats import MAX_MOVE_TEXT
from arena.match.steps import Step, movers, random_step, step
from arena.process.protocol import pickled
from arena.text.tracebacks import describe_error

Playout = Sequence[Step]
Check = Callable[[AnyGame, Playout, Random], None]

_STEPS_CHECKED = 60  # Of each playout, evenly spread, for the checks that are slow.
_SUM_TOLERANCE = 1e-6
_NOT_PLAIN = "a state can't be hashed and pickled; build it of tuples, strings and numbers"


def check_rules(game: AnyGame, subject: str, matches: int, seed: int) -> Iterator[CheckResult]:
    rng = Random(seed)
    playouts: list[Playout] = []
    problem = _problem_of(lambda: playouts.extend(_playout(game, rng) for _ in range(matches)))
    if not problem and isinstance(game, BoardGame) and _board_never_changes(game, playouts):
        problem = "make_move never changed the board; change the array that it is given, not a copy"
    yield CheckResult(subject, "play, immutability", problem)
    if problem:
        return
    checks: dict[str, Check] = {"moves": _moves, "move text": _move_text, "payoffs": _payoffs}
    checks |= {"evaluation": _evaluation} if _defines(game, "evaluate") else {}
    checks |= {"position text": _position_text} if _defines(game, "position_text") else {}
    checks |= {"drawing": _drawing}
    if isinstance(game, KernelGame | ChanceKernelGame):
        checks |= {"kernel": check_buffers}
    if isinstance(game, BoardGame) and game._is_compiled:
        checks |= {"compiled": lambda game, playout, _: check_compiled(game, _spread(playout))}
    if offers_arrays(game, [taken for playout in playouts for taken in _spread(playout)]):
        checks |= {"arrays": lambda game, playout, _: check_arrays(game, _spread(playout))}
    if game.hidden:
        checks |= {"no leak": check_leaks}
        checks |= {"samples": check_samples} if _defines(game, "sample") else {}
    for name, check in checks.items():
        yield CheckResult(subject, name, _problem_of(partial(_on_each, check, game, playouts, rng)))


def _defines(game: AnyGame, method: str) -> bool:
    return getattr(type(game), method) is not getattr(Game, method)


def _on_each(check: Check, game: AnyGame, playouts: Sequence[Playout], rng: Random) -> None:
    for playout in playouts:
        check(game, playout, rng)


def _problem_of(attempt: Callable[[], None]) -> str | None:
    try:
        attempt()
    except Violation as violation:
        return str(violation)
    except Exception as error:
        return describe_error(error)
    return None


def _playout(game: AnyGame, rng: Random) -> Playout:
    state, steps = game.start(), list[Step]()
    _require_equality(state)
    require(state == game.start(), "start gives unequal states; put luck in chance nodes")
    while len(steps) < game.max_plies and not game.is_over(state):
        try:
            hashed, before = hash(state), pickled(state)
        except TypeError:
            raise Violation(_NOT_PLAIN) from None
        seats = movers(game, state)
        problem = "moves gave none though the game is not over; add a pass, or end it"
        require(all(legal_moves(game, state, seat) for seat in seats), problem)
        steps.append(taken := random_step(game, state, rng))
        is_same = hash(state) == hashed and pickled(state) == before
        require(is_same, "play changed the state that it was given; return a new one")
        state = taken.after
    require(steps, "the game is over before it starts; check is_over")
    return steps


def _board_never_changes(game: BoardGame, playouts: Sequence[Playout]) -> bool:
    """A match that ends by the rules may have needed no change."""
    first = game.cells(game.start())
    return not any(game.is_over(playout[-1].after) for playout in playouts) and all(
        (game.cells(taken.after) == first).all() for playout in playouts for taken in playout
    )


def _require_equality(state: Any) -> None:
    """A state, or an object inside it, may be equal only to itself."""
    try:
        is_equal = bool(pickle.loads(pickled(state)) == state)
    except (pickle.PicklingError, AttributeError, TypeError):
        raise Violation(_NOT_PLAIN) from None
    except ValueError:  # As NumPy's arrays do.
        raise Violation("a state can't be compared with ==; use tuples for arrays") from None
    require(
        is_equal,
        "a state differs from its pickled copy; define __eq__ and __hash__, or build it of "
        "tuples and frozen dataclasses",
    )


def _spread(playout: Playout) -> Playout:
    return playout[:: math.ceil(len(playout) / _STEPS_CHECKED)]


def _moves(game: AnyGame, playout: Playout, _: Random) -> None:
    for taken in _spread(playout):
        state = taken.before
        copy = pickle.loads(pickled(state))
        _require_equality(state)
        again = step(game, copy, taken.movers, taken.moves).after
        require(again == taken.after, "play gave two results for one move; use chance nodes")
        for seat in taken.movers:
            moves = legal_moves(game, state, seat)
            require(moves == legal_moves(game, copy, seat), "moves has no stable order; sort them")
            require(game.continuous or not isinstance(game.moves(state), Box), "declare continuous")
        if taken.movers[0] == CHANCE:
            weights = game.weights(state)
            fit = len(weights) == len(game.moves(state)) and all(0 < w < math.inf for w in weights)
            require(fit, "weights does not fit moves; give a positive number for each outcome")


def _move_text(game: AnyGame, playout: Playout, _: Random) -> None:
    for taken in _spread(playout):
        for seat, move in zip(taken.movers, taken.moves, strict=True):
            moves = legal_moves(game, taken.before, seat)
            texts = [game.move_text(each) for each in ([move] if isinstance(moves, Box) else moves)]
            for text in texts:
                fits = isinstance(text, str) and 0 < len(text) <= MAX_MOVE_TEXT
                problem = f"move_text gave {text!r:.60}; give 1 to {MAX_MOVE_TEXT} printables"
                require(fits and text.isprintable(), problem)
            shared, times = Counter(texts).most_common(1)[0]
            require(times == 1, f"two moves share the text {shared!r}; make move_text unique")
            text = game.move_text(move)
            read = (
                game.read_move(taken.before, text)
                if len(taken.movers) == 1
                else find_move(game, moves, text, exact=True)
            )
            require(read == move, f"read_move takes {text!r} for another move; mend it")


def _payoffs(game: AnyGame, playout: Playout, _: Random) -> None:
    if game.is_over(end := playout[-1].after):
        payoffs = final_payoffs(game, end)
        is_level = abs(sum(payoffs)) < _SUM_TOLERANCE or game.players == 1
        problem = f"the payoffs {payoffs} do not sum to 0; mend them, or declare zero_sum = False"
        require(is_level or not game.zero_sum, problem)


def _evaluation(game: AnyGame, playout: Playout, _: Random) -> None:
    low, high = game.payoff_range
    for taken in _spread(playout):
        for seat in range(game.players):
            value = game.evaluate(taken.before, seat)
            require(
                low < value < high, f"evaluate gave {value}; keep strictly within {low}, {high}"
            )


def _position_text(game: AnyGame, playout: Playout, _: Random) -> None:
    """The text may leave out the past, so the state read back need only play the same."""
    for taken in _spread(playout):
        if (text := game.position_text(taken.before)) is None:
            continue
        require(text.isprintable(), f"position_text gave {text!r:.60}; give one printable line")
        state = game.read_position(text)
        is_same = game.position_text(state) == text and all(
            game.to_move(state) == game.to_move(taken.before)
            and legal_moves(game, state, seat) == legal_moves(game, taken.before, seat)
            for seat in taken.movers
        )
        require(is_same, f"read_position({text!r:.100}) is another position; mend one of the two")


def _drawing(game: AnyGame, playout: Playout, _: Random) -> None:
    between = [taken.after for taken in _spread(playout)]
    for state in (playout[0].before, *between, playout[-1].after):
        require(isinstance(game.draw(state), str), "draw gave no string; return lines of text")
        require(isinstance(game.draw_view(game.view(state, 0)), str), "draw_view gave no string")
        game.picture(state)
