"""Connect Four on two boards of bits. A move is a column, from 0.

Each column has a spare bit on top, so that no line wraps into the next. On six rows by seven:

    .  .  .  .  .  .  .
    5 12 19 26 33 40 47
    4 11 18 25 32 39 46
    3 10 17 24 31 38 45
    2  9 16 23 30 37 44
    1  8 15 22 29 36 43
    0  7 14 21 28 35 42

A step of 1 is up, `HEIGHT` is right, and one less or more than that is a diagonal.
"""

from arena.kernel import (
    FIRST_WORD,
    ONGOING,
    REVERSIBLE,
    SEAT,
    Words,
    ending,
    mix,
    popcount,
    scratch,
    shift_right,
)

# MINE is the mover's stones. A threat is an empty cell that would complete a four.
MINE, FILLED, WON, MY_THREATS, THEIR_THREATS = range(FIRST_WORD, FIRST_WORD + 5)
# These describe the board, and never change.
HEIGHT, COLUMNS, BOTTOM, BOARD, ODD_ROWS, CENTRE, MIDDLE, WORDS = range(
    THEIR_THREATS + 1, THEIR_THREATS + 9
)
MAX_MOVES = 12
FINITE = True

THREAT, TIMELY_THREAT, CENTRE_STONE, MIDDLE_STONE, WIN_AT_HAND = 12, 20, 4, 3, 400
THREAT_PRIORITY, CENTRE_PRIORITY, WINNING_PRIORITY = 256, 16, 100_000


def setup(state: Words) -> None:
    height, columns = state[HEIGHT], state[COLUMNS]
    for column in range(columns):
        cells = column_cells(state, column)
        off_centre = abs(2 * column - (columns - 1))
        state[BOTTOM] |= 1 << column * height
        state[BOARD] |= cells
        state[ODD_ROWS] |= cells & 0x5555 << column * height
        state[CENTRE] |= cells if off_centre <= 1 else 0
        state[MIDDLE] |= cells if off_centre <= 3 else 0


def column_cells(state: Words, column: int) -> int:
    return (1 << state[HEIGHT] - 1) - 1 << column * state[HEIGHT]


def playable(state: Words) -> int:
    """The lowest empty cell of each column."""
    return state[FILLED] + state[BOTTOM] & state[BOARD]


def cell_for(state: Words, column: int) -> int:
    return playable(state) & column_cells(state, column)


def gaps(stones: int, step: int) -> int:
    """The cells that would complete four in one direction."""
    before, after = stones << step, shift_right(stones, step)
    two_before, two_after = before & stones << 2 * step, after & shift_right(stones, 2 * step)
    third_before, third_after = stones << 3 * step, shift_right(stones, 3 * step)
    return two_before & (third_before | after) | two_after & (third_after | before)


def threats_after(state: Words, cell: int) -> int:
    """The mover's threats, once it has played this cell."""
    stones, height = state[MINE] | cell, state[HEIGHT]
    cells = stones << 1 & stones << 2 & stones << 3
    cells |= gaps(stones, height) | gaps(stones, height - 1) | gaps(stones, height + 1)
    return cells & state[BOARD] & ~(state[FILLED] | cell)


def moves(state: Words, out: Words) -> int:
    if state[WON]:
        return 0
    count, free_tops = 0, ~state[FILLED] >> state[HEIGHT] - 2
    for column in range(state[COLUMNS]):
        out[count] = column
        count += free_tops & 1
        free_tops >>= state[HEIGHT]
    return count


def play(state: Words, move: int, child: Words) -> None:
    cell = cell_for(state, move)
    child[SEAT], child[REVERSIBLE] = 1 - state[SEAT], 0
    child[MINE], child[FILLED] = state[MINE] ^ state[FILLED], state[FILLED] | cell
    child[WON] = state[MY_THREATS] & cell != 0
    child[MY_THREATS] = state[THEIR_THREATS] & ~cell
    child[THEIR_THREATS] = threats_after(state, cell)
    for word in range(HEIGHT, WORDS):
        child[word] = state[word]


def random_move(state: Words, random: int) -> int:
    while True:
        column = shift_right(random, 32) * state[COLUMNS] >> 32
        if cell_for(state, column):
            return column
        random = mix(random + 1)


def outcome(state: Words) -> int:
    if state[WON]:
        return -1
    return 0 if state[FILLED] == state[BOARD] else ONGOING


def key(state: Words) -> int:
    # The sum marks the top of each column above the mover's stones, so it is unique.
    return mix(state[MINE] + state[FILLED] + state[BOTTOM])


def evaluate(state: Words) -> int:
    """Threats, above all on the rows that zugzwang will hand to their owner, and central stones."""
    mine, theirs = state[MINE], state[MINE] ^ state[FILLED]
    my_threats, their_threats = state[MY_THREATS], state[THEIR_THREATS]
    if my_threats & playable(state):
        return WIN_AT_HAND
    my_rows = state[ODD_ROWS] ^ -state[SEAT]
    return (
        THREAT * lead(my_threats, their_threats)
        + TIMELY_THREAT * lead(my_threats & my_rows, their_threats & ~my_rows)
        + CENTRE_STONE * lead(mine & state[CENTRE], theirs & state[CENTRE])
        + MIDDLE_STONE * lead(mine & state[MIDDLE], theirs & state[MIDDLE])
    )


def lead(mine: int, theirs: int) -> int:
    return popcount(mine) - popcount(theirs)


def urgent(state: Words) -> int:
    """The cells where either seat would win at once."""
    return (state[MY_THREATS] | state[THEIR_THREATS]) & playable(state)


def is_noisy(state: Words, move: int) -> bool:
    return urgent(state) & column_cells(state, move) != 0


def noisy_moves(state: Words, out: Words) -> int:
    count, cells = 0, urgent(state)
    for column in range(state[COLUMNS] if cells else 0):
        out[count] = column
        count += cells & column_cells(state, column) != 0
    return count


def threat_priority(state: Words, column: int) -> int:
    """A move ranks higher the more threats it leaves, and then the nearer the centre."""
    centrality = state[COLUMNS] - abs(2 * column - (state[COLUMNS] - 1))
    threats = popcount(threats_after(state, cell_for(state, column)))
    return THREAT_PRIORITY * threats + CENTRE_PRIORITY * centrality


def priority(state: Words, move: int) -> int:
    return (
        WINNING_PRIORITY
        if state[MY_THREATS] & cell_for(state, move)
        else threat_priority(state, move)
    )


def safe_cells(state: Words) -> int:
    """The moves that leave the opponent no win at once."""
    cells, dangers = playable(state), state[THEIR_THREATS]
    blocks = cells & dangers
    if blocks:
        cells = 0 if blocks & blocks - 1 else blocks
    return cells & ~shift_right(dangers, 1)


def candidates(state: Words, out: Words) -> int:
    cells = state[MY_THREATS] & playable(state) or safe_cells(state) or playable(state)
    count, ranks = 0, scratch(MAX_MOVES)
    for column in range(state[COLUMNS]):
        if cells & column_cells(state, column):
            rank, place = threat_priority(state, column), count
            while place and ranks[place - 1] < rank:
                out[place], ranks[place] = out[place - 1], ranks[place - 1]
                place -= 1
            out[place], ranks[place] = column, rank
            count += 1
    return count


def bounds(state: Words, goal: int, out: Words) -> None:
    """Bound the exact score. `ending(payoff, plies)` is the score of a result that far away."""
    empty = popcount(state[BOARD] ^ state[FILLED])
    if state[MY_THREATS] & playable(state):
        out[0] = out[1] = ending(1, 1)
    elif not safe_cells(state):
        out[0] = out[1] = ending(-1, 2)
    else:
        out[0] = ending(-1, 4) if empty >= 4 else 0
        out[1] = ending(1, 3) if empty >= 3 else 0
