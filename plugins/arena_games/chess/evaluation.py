"""The evaluation of chess, in hundredths of a pawn.

Each term has one weight for the opening and one for the endgame. The two share a word, so that a
single sum adds up both, and the material left on the board decides their blend.

    | 63 .. 32 | 31 .. 0 |
    | opening  | endgame |
"""

from arena.kernel import Words, lowest_bit, popcount, shift_right, swap_bytes
from arena_games.chess.attacks import KING_ATTACKS, attacks_down, attacks_up, piece_attacks
from arena_games.chess.layout import BISHOP, KING, KNIGHT, MINE, PAWN, QUEEN, ROOK, THEIRS
from arena_games.squares import COLUMN_A, beside, squares_of


def weight(opening: int, endgame: int) -> int:
    return (opening << 32) + endgame


def opening_part(total: int) -> int:
    return total + (1 << 31) >> 32


def by_piece(*entries: int) -> list[int]:
    """A table from the pawn to the king."""
    return [0] * PAWN + list(entries)


def off_centre(square: int) -> int:
    """From 0 on the four middle squares to 6 in a corner."""
    return (abs(2 * (square % 8) - 7) + abs(2 * (square // 8) - 7)) // 2 - 1


def piece_square_value(piece: int, square: int) -> int:
    """What a piece is worth on a square, with its own back rank as rank 0."""
    rank, inward, central = square // 8, min(square % 8, 7 - square % 8), 3 - off_centre(square)
    at_home = rank == 0
    shelter = (20, 35, 5, -10)[inward]
    return by_piece(
        weight(78 + (0, 1, 4, 10)[inward] * min(rank - 1, 2) + 2 * rank, 100 + 3 * rank),
        weight(320 + 8 * central + 4 * min(rank, 4) - 8 * at_home, 310 + 7 * central),
        weight(335 + 3 * central - 14 * at_home, 325 + 3 * central),
        weight(455 + 4 * inward + 20 * (rank == 6), 540 + 15 * (rank == 6)),
        weight(980 + central, 980 + 6 * central),
        weight(shelter - 22 * min(rank, 4), 11 * central),
    )[piece]


VALUES = by_piece(100, 325, 325, 500, 975, 20_000)
PIECE_SQUARE = [
    [piece_square_value(piece, square) for square in range(64)] for piece in range(KING + 1)
]
PAWNS_ON_RANK = [
    [sum(PIECE_SQUARE[PAWN][8 * rank + file] for file in squares_of(row)) for row in range(256)]
    for rank in range(7)
]
"""The sum of `PIECE_SQUARE` for each set of pawns on a rank."""
MOBILITY = by_piece(0, weight(5, 4), weight(5, 4), weight(3, 4), weight(1, 3), 0)
USUAL_MOBILITY = by_piece(0, 4, 6, 6, 12, 0)
KING_ATTACK = by_piece(0, 3, 2, 3, 4, 0)
"""The weight of each attack on a square beside the opponent's king."""
MAX_KING_ATTACK = 40
PASSED = [weight(2 * rank * (rank - 1), 4 + 7 * rank * (rank - 1) // 2) for rank in range(8)]
KING_PROXIMITY = weight(0, 2)
DOUBLED, ISOLATED, DEFENDED = weight(-10, -20), weight(-10, -12), weight(7, 6)
BISHOP_PAIR, OPEN_FILE, SHIELD = weight(30, 50), weight(14, 4), weight(12, 0)
PAWN_THREAT = weight(40, 30)
TEMPO = 12
OPENING_PHASE = 24
TO_THE_EDGE, CLOSING_IN = 14, 10


def evaluate(state: Words) -> int:
    total = side_score(state, False) - side_score(state, True)
    opening = opening_part(total)
    endgame = total - weight(opening, 0)
    phase = min(non_pawn_material(state, state[MINE] | state[THEIRS]), OPENING_PHASE)
    score = opening * phase + endgame * (OPENING_PHASE - phase)
    side, sign = (state[MINE], 1) if score > 0 else (state[THEIRS], -1)
    return sign * winning_chances(state, side, abs(score) // OPENING_PHASE) + TEMPO


def non_pawn_material(state: Words, pieces: int) -> int:
    """Material other than pawns, counted in minor pieces."""
    minors = popcount((state[KNIGHT] | state[BISHOP]) & pieces)
    return minors + 2 * popcount(state[ROOK] & pieces) + 4 * popcount(state[QUEEN] & pieces)


def distance(one: int, other: int) -> int:
    return max(abs((one & 7) - (other & 7)), abs((one >> 3) - (other >> 3)))


def winning_chances(state: Words, side: int, lead: int) -> int:
    """Scale down a lead that can't mate, and add a mop-up bonus against a bare king."""
    if (
        not state[PAWN] & side
        and non_pawn_material(state, side) - non_pawn_material(state, ~side) <= 1
    ):
        return lead // 8
    weak_side = (state[MINE] | state[THEIRS]) ^ side
    if popcount(weak_side) > 1:
        return lead
    strong_king, weak_king = lowest_bit(state[KING] & side), lowest_bit(weak_side)
    return (
        lead
        + TO_THE_EDGE * off_centre(weak_king)
        + CLOSING_IN * (7 - distance(strong_king, weak_king))
    )


def oriented(bits: int, flipped: bool) -> int:
    return swap_bytes(bits) if flipped else bits


def side_score(state: Words, flipped: bool) -> int:
    """All the terms for the mover, or with the board `flipped` for the opponent."""
    own = oriented(state[THEIRS if flipped else MINE], flipped)
    other = oriented(state[MINE if flipped else THEIRS], flipped)
    pawns, kings = oriented(state[PAWN], flipped), oriented(state[KING], flipped)
    king, their_king = lowest_bit(kings & own), lowest_bit(kings & other)
    mobility_area = ~(own | attacks_down(pawns & other))

    total, king_attack, king_attackers = PIECE_SQUARE[KING][king], 0, 0
    for piece in range(KNIGHT, KING):
        pieces = oriented(state[piece], flipped) & own
        while pieces:
            square = lowest_bit(pieces)
            pieces &= pieces - 1
            attacks = piece_attacks(piece, square, own | other)
            mobility = popcount(attacks & mobility_area) - USUAL_MOBILITY[piece]
            total += PIECE_SQUARE[piece][square] + MOBILITY[piece] * mobility
            near_king = popcount(attacks & KING_ATTACKS[their_king])
            king_attack += KING_ATTACK[piece] * near_king
            king_attackers += near_king > 0
    king_attack = min(king_attack, MAX_KING_ATTACK)
    total += weight(king_attack * king_attack * min(king_attackers, 3) // 12, king_attack)

    rooks = oriented(state[ROOK], flipped) & own
    total += OPEN_FILE * (popcount(rooks & ~files(pawns & own)) + popcount(rooks & ~files(pawns)))
    total += BISHOP_PAIR * (popcount(oriented(state[BISHOP], flipped) & own) > 1)
    total += PAWN_THREAT * popcount(attacks_up(pawns & own) & other & ~pawns)
    return total + pawn_structure(pawns & own, pawns & other, king, their_king)


def behind(squares: int) -> int:
    """The squares below any of these on its file."""
    squares = shift_right(squares, 8)
    squares |= squares >> 8
    squares |= squares >> 16
    return squares | squares >> 32


def files(squares: int) -> int:
    return ((squares | behind(squares)) & 0xFF) * COLUMN_A


def pawn_structure(pawns: int, their_pawns: int, king: int, their_king: int) -> int:
    front = (1 << king | beside(1 << king)) << 8
    total = (
        DOUBLED * popcount(pawns & behind(pawns))
        + ISOLATED * popcount(pawns & ~beside(files(pawns)))
        + DEFENDED * popcount(pawns & attacks_up(pawns))
        + SHIELD * (popcount(pawns & front) + popcount(pawns & (front | front << 8)))
    )
    passed = pawns & ~behind(pawns | their_pawns | beside(their_pawns))
    for rank in range(1, 7):
        total += PAWNS_ON_RANK[rank][pawns >> 8 * rank & 0xFF]
    while passed:
        square = lowest_bit(passed)
        passed &= passed - 1
        rank, stop = square >> 3, square + 8
        kings_lead = distance(their_king, stop) - distance(king, stop)
        total += PASSED[rank] + KING_PROXIMITY * rank * kings_lead
    return total
