"""No leak: two matches that differ only in a secret must look the same to the other seats."""

from collections.abc import Sequence
from random import Random
from typing import Any

from arena.api.errors import UsageError
from arena.api.game import AnyGame, find_move, legal_moves
from arena.checks import require
from arena.match.steps import Step, movers, random_step, seen_by, step
from arena.process.protocol import pickled

_SECRETS_TRIED = 12
_TRIES_FOR_A_LOOKALIKE = 6
_STEPS_FOLLOWED = 40


def check_leaks(game: AnyGame, playout: Sequence[Step], rng: Random) -> None:
    """Swap a move for another that looks the same to a seat, and play both lines on."""
    early = range(min(len(playout), _SECRETS_TRIED))  # That is where cards are dealt.
    for index in {*early, *rng.choices(range(len(playout)), k=_SECRETS_TRIED)}:
        for seat in range(game.players):
            if other_line := _lookalike(game, playout[index], seat, rng):
                _follow(game, playout[index : index + _STEPS_FOLLOWED], other_line, seat)
    for taken in playout:
        for seat in range(game.players):
            view = game.view(taken.before, seat)
            require(view is not taken.before, "view gives the true state; leave the secrets out")
            hash(view)


def check_samples(game: AnyGame, playout: Sequence[Step], rng: Random) -> None:
    for taken in rng.choices(playout, k=_SECRETS_TRIED):
        for seat in (mover for mover in taken.movers if mover >= 0):
            sampled = game.sample(game.view(taken.before, seat), rng)
            is_same = _sent(game, sampled, seat) == _sent(game, taken.before, seat)
            require(is_same, f"a sample gives seat {seat} another view or other moves; mend sample")


def _lookalike(game: AnyGame, taken: Step, seat: int, rng: Random) -> Step | None:
    for _ in range(_TRIES_FOR_A_LOOKALIKE if seat not in taken.movers else 0):
        other = random_step(game, taken.before, rng)
        if other.moves != taken.moves and seen_by(game, other, seat) == seen_by(game, taken, seat):
            return other
    return None


def _follow(game: AnyGame, line: Sequence[Step], other_line: Step, seat: int) -> None:
    """The lines may part only over what the seat sees, or finds out by a move of its own."""
    secret = " or ".join(game.move_text(taken.moves[0]) for taken in (line[0], other_line))
    for taken, following in zip(line, [*line[1:], None], strict=True):
        if game.is_over(taken.after) or game.is_over(other_line.after):
            return
        if _sent(game, taken.after, seat) != _sent(game, other_line.after, seat):
            require(
                seat in taken.movers,
                f"seat {seat} can tell whether a move that it did not see was {secret}; "
                "take that out of its view and its moves, or show it in move_seen",
            )
            return
        if following is None or (same := _mirror(game, following, other_line.after)) is None:
            return
        if seen_by(game, other_line := same, seat) != seen_by(game, following, seat):
            return


def _mirror(game: AnyGame, taken: Step, state: Any) -> Step | None:
    """The same moves in the other line, if they are legal there."""
    if list(movers(game, state)) != list(taken.movers):
        return None
    try:
        moves = [
            find_move(game, legal_moves(game, state, mover), game.move_text(move), exact=True)
            for mover, move in zip(taken.movers, taken.moves, strict=True)
        ]
    except UsageError:
        return None
    return step(game, state, taken.movers, moves)


def _sent(game: AnyGame, state: Any, seat: int) -> bytes:
    """What the referee would send, less the history, which the caller compares."""
    moves = legal_moves(game, state, seat) if seat in movers(game, state) else ()
    return pickled((game.view(state, seat), moves))
