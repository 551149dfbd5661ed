"""The chess kernel: `play` and `outcome`, and the other functions imported from beside it."""

from arena.kernel import (
    ONGOING,
    REVERSIBLE,
    SEAT,
    Words,
    lowest_bit,
    mix,
    popcount,
    scratch,
    swap_bytes,
)
from arena_games.chess.attacks import BETWEEN, leapers_to, sliders_to
from arena_games.chess.evaluation import distance, evaluate
from arena_games.chess.layout import (
    A1,
    BISHOP,
    C1,
    CHECKERS,
    D1,
    DARK_SQUARES,
    E1,
    F1,
    G1,
    H1,
    KING,
    KNIGHT,
    MINE,
    MOVE_NUMBER,
    PAWN,
    PINNED,
    QUEEN,
    RIGHTS,
    ROOK,
    THEIRS,
    WORDS,
    origin_of,
    piece_of,
    promotion_of,
    target_of,
)
from arena_games.chess.moves import (
    EVERYWHERE,
    en_passant_takers,
    king_moves,
    moves,
    my_king,
    noisy_moves,
)
from arena_games.chess.ordering import is_noisy, priority
from arena_games.squares import ROW_1, ROW_6

__all__ = ["WORDS", "evaluate", "is_noisy", "moves", "noisy_moves", "priority"]

MAX_MOVES = 256  # The most known is 218, and a FEN with more material than a game gives is refused.
REPETITIONS = 3
FIFTY_MOVES = 100
SCALE = 400
MARGIN = 100
REDUCE = True


def setup(state: Words) -> None:
    """Find the checks and the pins."""
    king, theirs = my_king(state), state[THEIRS]
    checkers, pinned = leapers_to(state, king) & theirs, 0
    snipers = sliders_to(state, king, theirs) & theirs
    while snipers:
        sniper = lowest_bit(snipers)
        snipers &= snipers - 1
        shields = BETWEEN[king][sniper] & state[MINE]
        if not shields:
            checkers |= 1 << sniper
        elif popcount(shields) == 1:
            pinned |= shields
    state[CHECKERS], state[PINNED] = checkers, pinned
    # A capture that nobody can make must not tell two positions apart, or it hides a repetition.
    if state[RIGHTS] & ROW_6 and not en_passant_takers(state):
        state[RIGHTS] &= ~ROW_6


def play(state: Words, move: int, child: Words) -> None:
    origin, target, piece = 1 << origin_of(move), 1 << target_of(move), piece_of(move)
    taken, rights, rook = target & state[THEIRS], state[RIGHTS] & ~(ROW_6 | origin | target), 0
    if piece == PAWN and target & state[RIGHTS] & ROW_6:
        taken = target >> 8
    elif piece == PAWN and target == origin << 16:
        rights |= origin << 8
    elif piece == KING:
        rights &= ~ROW_1
        if origin == 1 << E1 and target == 1 << G1:
            rook = 1 << H1 | 1 << F1
        elif origin == 1 << E1 and target == 1 << C1:
            rook = 1 << A1 | 1 << D1

    # The board is turned over as it is written, for the next mover.
    for kind in range(PAWN, KING + 1):
        arrived = target if kind == (promotion_of(move) or piece) else 0
        castled = rook if kind == ROOK else 0
        child[kind] = swap_bytes(state[kind] & ~(origin | taken) ^ arrived ^ castled)
    child[MINE] = swap_bytes(state[THEIRS] ^ taken)
    child[THEIRS] = swap_bytes(state[MINE] ^ origin ^ target ^ rook)
    child[RIGHTS] = swap_bytes(rights)
    child[SEAT], child[MOVE_NUMBER] = 1 - state[SEAT], state[MOVE_NUMBER] + state[SEAT]
    child[REVERSIBLE] = 0 if taken or piece == PAWN else state[REVERSIBLE] + 1
    setup(child)


def skip(state: Words, child: Words) -> bool:
    """Make a null move, unless null-move pruning is unsafe here.

    It is unsafe in check, with only pawns (zugzwang), and with a queen near the mover's king, where
    the shallower search would miss a mate.
    """
    queens = state[QUEEN] & state[THEIRS]
    queen_is_near = queens != 0 and distance(lowest_bit(queens), my_king(state)) <= 2
    if state[CHECKERS] or queen_is_near or not state[MINE] & ~(state[PAWN] | state[KING]):
        return False
    for kind in range(PAWN, KING + 1):
        child[kind] = swap_bytes(state[kind])
    child[MINE], child[THEIRS] = swap_bytes(state[THEIRS]), swap_bytes(state[MINE])
    child[RIGHTS] = swap_bytes(state[RIGHTS] & ~ROW_6)
    child[SEAT], child[REVERSIBLE], child[MOVE_NUMBER] = 1 - state[SEAT], 0, state[MOVE_NUMBER]
    setup(child)
    return True


def outcome(state: Words) -> int:
    if not can_move(state):
        return -1 if state[CHECKERS] else 0
    return 0 if state[REVERSIBLE] >= FIFTY_MOVES or lacks_mating_material(state) else ONGOING


def can_move(state: Words) -> bool:
    """Whether there is a legal move. A pawn or the king usually has one, which saves a list."""
    pushes = (state[PAWN] & state[MINE] & ~state[PINNED]) << 8 & ~(state[MINE] | state[THEIRS])
    if pushes and not state[CHECKERS]:
        return True
    return king_moves(state, EVERYWHERE) != 0 or moves(state, scratch(MAX_MOVES)) > 0


def lacks_mating_material(state: Words) -> bool:
    """Whether the kings are left with one knight, or with bishops all on one colour."""
    if state[PAWN] | state[ROOK] | state[QUEEN]:
        return False
    if state[KNIGHT]:
        return popcount(state[KNIGHT] | state[BISHOP]) == 1
    return not (state[BISHOP] & DARK_SQUARES and state[BISHOP] & ~DARK_SQUARES)


def is_forced(state: Words) -> bool:
    """Whether the mover is in check."""
    return state[CHECKERS] != 0


def key(state: Words) -> int:
    # Three boards spell each square's kind in binary.
    total = mix(state[PAWN] | state[BISHOP] | state[QUEEN])
    total = mix(total ^ (state[KNIGHT] | state[BISHOP] | state[KING]))
    total = mix(total ^ (state[ROOK] | state[QUEEN] | state[KING]))
    return mix(total ^ state[MINE]) ^ mix(state[RIGHTS]) ^ -state[SEAT]
