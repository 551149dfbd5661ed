"""The legal moves of a chess position. Checks and pins are known, so none needs trying out."""

from arena.kernel import SEAT, Words, lowest_bit, popcount
from arena_games.chess.attacks import (
    BETWEEN,
    KING_ATTACKS,
    RAY,
    attackers,
    attacks_down,
    piece_attacks,
)
from arena_games.chess.layout import (
    A1,
    BLACK_AT,
    C1,
    CHECKERS,
    E1,
    G1,
    H1,
    KING,
    KNIGHT,
    MINE,
    PAWN,
    PIECE_AT,
    PINNED,
    PROMOTION_AT,
    QUEEN,
    RIGHTS,
    TARGET_AT,
    THEIRS,
)
from arena_games.squares import COLUMN_A, COLUMN_H, ROW_1, ROW_3, ROW_6, ROW_8

EVERYWHERE = -1


def moves(state: Words, out: Words) -> int:
    return moves_onto(state, EVERYWHERE, out)


def noisy_moves(state: Words, out: Words) -> int:
    return moves_onto(state, state[THEIRS], out)


def moves_onto(state: Words, wanted: int, out: Words) -> int:
    """List the moves onto some squares, and every promotion and capture en passant."""
    mine, checkers, king = state[MINE], state[CHECKERS], my_king(state)
    allowed = ~mine
    if checkers:
        allowed = checkers | BETWEEN[king][lowest_bit(checkers)] if popcount(checkers) == 1 else 0

    count = 0
    for piece in range(KNIGHT, KING):
        origins = state[piece] & mine
        while origins:
            origin = lowest_bit(origins)
            origins &= origins - 1
            targets = piece_attacks(piece, origin, mine | state[THEIRS]) & allowed & wanted
            if state[PINNED] >> origin & 1:
                targets &= RAY[king][origin]
            count = add_moves(partial_move(state, piece, origin), targets, out, count)

    pawns, allowed = state[PAWN] & mine, allowed & (wanted | ROW_8)
    count = add_pawn_moves(state, pawns & ~state[PINNED], allowed, out, count)
    pawns &= state[PINNED]
    while pawns:
        origin = lowest_bit(pawns)
        pawns &= pawns - 1
        count = add_pawn_moves(state, 1 << origin, allowed & RAY[king][origin], out, count)
    passed_over = state[RIGHTS] & ROW_6
    pawns = en_passant_takers(state) if passed_over else 0
    while pawns:
        count = add_moves(partial_move(state, PAWN, lowest_bit(pawns)), passed_over, out, count)
        pawns &= pawns - 1

    return add_moves(partial_move(state, KING, king), king_moves(state, wanted), out, count)


def my_king(state: Words) -> int:
    return lowest_bit(state[KING] & state[MINE])


def partial_move(state: Words, piece: int, origin: int) -> int:
    """A move that lacks only its target."""
    return state[SEAT] << BLACK_AT | piece << PIECE_AT | origin


def add_moves(move: int, targets: int, out: Words, count: int) -> int:
    while targets:
        out[count] = move | lowest_bit(targets) << TARGET_AT
        targets &= targets - 1
        count += 1
    return count


def add_pawn_moves(state: Words, pawns: int, allowed: int, out: Words, count: int) -> int:
    empty, prey = ~(state[MINE] | state[THEIRS]), state[THEIRS] & allowed
    pushed = pawns << 8 & empty
    count = add_pawn_steps(state, 7, (pawns & ~COLUMN_A) << 7 & prey, out, count)
    count = add_pawn_steps(state, 9, (pawns & ~COLUMN_H) << 9 & prey, out, count)
    count = add_pawn_steps(state, 8, pushed & allowed, out, count)
    return add_pawn_steps(state, 16, (pushed & ROW_3) << 8 & empty & allowed, out, count)


def add_pawn_steps(state: Words, step: int, targets: int, out: Words, count: int) -> int:
    while targets:
        target = lowest_bit(targets)
        targets &= targets - 1
        move = partial_move(state, PAWN, target - step) | target << TARGET_AT
        if 1 << target & ROW_8:
            for piece in range(QUEEN, PAWN, -1):
                out[count] = move | piece << PROMOTION_AT
                count += 1
        else:
            out[count] = move
            count += 1
    return count


def en_passant_takers(state: Words) -> int:
    """The pawns that may take en passant. Two pawns leave one rank, which no pin foresees."""
    target = state[RIGHTS] & ROW_6
    takers = untried = attacks_down(target) & state[PAWN] & state[MINE]
    while untried:
        pawn = 1 << lowest_bit(untried)
        untried ^= pawn
        after = (state[MINE] | state[THEIRS]) ^ pawn ^ target ^ target >> 8
        if attackers(state, my_king(state), after) & state[THEIRS]:
            takers ^= pawn
    return takers


def king_moves(state: Words, wanted: int) -> int:
    """Where the king may go."""
    targets = KING_ATTACKS[my_king(state)] & ~state[MINE] & wanted
    if not targets:
        return 0
    danger = attacked_squares(state)
    if state[RIGHTS] & ROW_1:
        for rook, target in ((H1, G1), (A1, C1)):
            king_path = 1 << E1 | BETWEEN[E1][target] | 1 << target
            is_clear = not BETWEEN[E1][rook] & (state[MINE] | state[THEIRS])
            if state[RIGHTS] >> rook & 1 and is_clear and not king_path & danger:
                targets |= 1 << target & wanted
    return targets & ~danger


def attacked_squares(state: Words) -> int:
    """The squares that the opponent attacks, those behind the mover's king included."""
    theirs = state[THEIRS]
    occupied = theirs | state[MINE] & ~state[KING]
    danger = attacks_down(state[PAWN] & theirs) | KING_ATTACKS[lowest_bit(state[KING] & theirs)]
    for piece in range(KNIGHT, KING):
        origins = state[piece] & theirs
        while origins:
            danger |= piece_attacks(piece, lowest_bit(origins), occupied)
            origins &= origins - 1
    return danger
