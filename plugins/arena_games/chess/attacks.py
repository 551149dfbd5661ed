"""The squares that a piece attacks."""

from collections.abc import Sequence

from arena.kernel import Words, highest_bit, shift_right
from arena_games.chess.layout import BISHOP, KING, KNIGHT, MINE, PAWN, QUEEN, ROOK, THEIRS
from arena_games.squares import COLUMN_A, COLUMN_H, FALLING, RISING, Step, bits_of, ray

RANK, FILE, DIAGONAL, ANTIDIAGONAL = range(4)
KNIGHT_STEPS = [
    (right, up) for right in range(-2, 3) for up in range(-2, 3) if abs(right * up) == 2
]


def leaps(square: int, steps: Sequence[Step]) -> int:
    return bits_of(target for step in steps for target in ray(square, step)[:1])


KNIGHT_ATTACKS = [leaps(square, KNIGHT_STEPS) for square in range(64)]
KING_ATTACKS = [leaps(square, RISING + FALLING) for square in range(64)]
ABOVE = [[bits_of(ray(square, step)) for step in RISING] for square in range(64)]
BELOW = [[bits_of(ray(square, step)) for step in FALLING] for square in range(64)]
RAY = [
    [sum(line for line in ABOVE[a] + BELOW[a] if line >> b & 1) for b in range(64)]
    for a in range(64)
]
"""The squares from one, through another, to the edge."""
BETWEEN = [[RAY[a][b] & RAY[b][a] for b in range(64)] for a in range(64)]


def slide(square: int, line: int, occupied: int) -> int:
    """Subtracting the nearest blocker below from those above flips just the bits between."""
    above, below = ABOVE[square][line], BELOW[square][line]
    blockers = above & occupied
    floor = 1 << highest_bit(below & occupied | 1)
    return (blockers ^ blockers - floor) & (above | below)


def bishop_attacks(square: int, occupied: int) -> int:
    return slide(square, DIAGONAL, occupied) | slide(square, ANTIDIAGONAL, occupied)


def rook_attacks(square: int, occupied: int) -> int:
    return slide(square, RANK, occupied) | slide(square, FILE, occupied)


def piece_attacks(piece: int, square: int, occupied: int) -> int:
    """The attacks of a knight, bishop, rook or queen."""
    if piece == KNIGHT:
        return KNIGHT_ATTACKS[square]
    diagonals = 0 if piece == ROOK else bishop_attacks(square, occupied)
    return diagonals if piece == BISHOP else diagonals | rook_attacks(square, occupied)


def attacks_up(pawns: int) -> int:
    """The attacks of the mover's pawns."""
    return (pawns & ~COLUMN_A) << 7 | (pawns & ~COLUMN_H) << 9


def attacks_down(pawns: int) -> int:
    """The attacks of the opponent's pawns."""
    return shift_right(pawns & ~COLUMN_A, 9) | shift_right(pawns & ~COLUMN_H, 7)


def sliders_to(state: Words, square: int, occupied: int) -> int:
    """The bishops, rooks and queens of both sides that see a square."""
    diagonal = bishop_attacks(square, occupied) & (state[BISHOP] | state[QUEEN])
    return diagonal | rook_attacks(square, occupied) & (state[ROOK] | state[QUEEN])


def leapers_to(state: Words, square: int) -> int:
    """The pawns, knights and kings of both sides that attack a square."""
    pawns = attacks_up(1 << square) & state[THEIRS] | attacks_down(1 << square) & state[MINE]
    knights, kings = KNIGHT_ATTACKS[square] & state[KNIGHT], KING_ATTACKS[square] & state[KING]
    return pawns & state[PAWN] | knights | kings


def attackers(state: Words, square: int, occupied: int) -> int:
    """The pieces of both sides that would attack a square if only those on `occupied` stood."""
    return (leapers_to(state, square) | sliders_to(state, square, occupied)) & occupied
