"""Move ordering for chess: captures that lose no material, then quiet moves, then the rest."""

from arena.kernel import Words, lowest_bit
from arena_games.chess.attacks import attackers, attacks_down, attacks_up, piece_attacks
from arena_games.chess.evaluation import PIECE_SQUARE, VALUES, opening_part
from arena_games.chess.layout import (
    KING,
    MINE,
    PAWN,
    QUEEN,
    RIGHTS,
    THEIRS,
    origin_of,
    piece_of,
    promotion_of,
    target_of,
)
from arena_games.squares import ROW_6

GOOD_CAPTURE, BAD_CAPTURE, UNDERPROMOTION = 10_000, -10_000, -20_000
CHECK, INTO_PAWN, FROM_PAWN = 200, -300, 100


def is_noisy(state: Words, move: int) -> bool:
    return victim(state, move) != 0 or promotion_of(move) != 0


def priority(state: Words, move: int) -> int:
    promotion = promotion_of(move)
    if promotion and promotion != QUEEN:
        return UNDERPROMOTION
    gain = VALUES[victim(state, move)] + VALUES[promotion]
    if not gain:
        return quiet_priority(state, move)
    rank = 8 * gain - piece_of(move)  # The most valuable victim, by the least valuable attacker.
    return rank + (
        GOOD_CAPTURE if is_safe_exchange(state, move, gain) else BAD_CAPTURE - 8 * VALUES[QUEEN]
    )


def victim(state: Words, move: int) -> int:
    """The kind of piece that a move takes, or 0."""
    target = 1 << target_of(move)
    if target & state[THEIRS]:
        return cheapest(state, target)
    return PAWN if piece_of(move) == PAWN and target & state[RIGHTS] & ROW_6 else 0


def cheapest(state: Words, pieces: int) -> int:
    for kind in range(PAWN, KING):
        if state[kind] & pieces:
            return kind
    return KING


def is_safe_exchange(state: Words, move: int, gain: int) -> bool:
    """Static exchange evaluation: whether the mover loses nothing by the recaptures there."""
    target, occupied = target_of(move), (state[MINE] | state[THEIRS]) ^ 1 << origin_of(move)
    exposed, my_turn = promotion_of(move) or piece_of(move), False
    while True:
        # The side that has just captured wins the exchange if it can afford to lose that piece.
        gain += VALUES[exposed] if my_turn else -VALUES[exposed]
        if (gain >= 0) != my_turn:
            return not my_turn
        takers = attackers(state, target, occupied) & state[MINE if my_turn else THEIRS]
        if not takers:
            return not my_turn
        exposed, my_turn = cheapest(state, takers), not my_turn
        occupied ^= 1 << lowest_bit(takers & state[exposed])


def quiet_priority(state: Words, move: int) -> int:
    """A quiet move ranks higher if it finds a better square, gives check or flees from a pawn."""
    origin, target, piece = origin_of(move), target_of(move), piece_of(move)
    rank = opening_part(PIECE_SQUARE[piece][target] - PIECE_SQUARE[piece][origin])
    their_king = state[KING] & state[THEIRS]
    if piece == PAWN:
        return rank + (CHECK if attacks_up(1 << target) & their_king else 0)
    guarded = attacks_down(state[PAWN] & state[THEIRS])
    rank += INTO_PAWN * (guarded >> target & 1) + FROM_PAWN * (guarded >> origin & 1)
    if piece != KING and piece_attacks(piece, target, state[MINE] | state[THEIRS]) & their_king:
        rank += CHECK
    return rank
