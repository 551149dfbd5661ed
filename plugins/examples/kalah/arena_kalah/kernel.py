"""The rules of Kalah, as a kernel.

A state has a word for each pit, from `PITS` on, in the order of sowing. With four houses:

                8   7   6   5                North, seat 1
    store  9                    4  store
                0   1   2   3                South, seat 0

A move is the number of one of the mover's houses, from 1, farthest from its store.
"""

from arena.kernel import FIRST_WORD, ONGOING, SEAT, Words, mix, scratch

MAX_HOUSES = 12

HOUSES = FIRST_WORD  # The word that holds the number of houses a seat has.
PITS = HOUSES + 1
WORDS = PITS + 2 * (MAX_HOUSES + 1)

MAX_MOVES = MAX_HOUSES
SCALE = 6  # A lead of six seeds is worth half a win.
FINITE = True  # A move stores a seed, or brings some nearer to the mover's store.

EXTRA_TURN = 100_000  # A priority above that of any capture.


def first_house(state: Words, seat: int) -> int:
    return PITS + seat * (state[HOUSES] + 1)


def store(state: Words, seat: int) -> int:
    return first_house(state, seat) + state[HOUSES]


def is_bare(state: Words, seat: int) -> bool:
    house = first_house(state, seat)
    while house < store(state, seat) and not state[house]:
        house += 1
    return house == store(state, seat)


def lead(state: Words, seat: int) -> int:
    return state[store(state, seat)] - state[store(state, 1 - seat)]


def moves(state: Words, out: Words) -> int:
    first, count = first_house(state, state[SEAT]), 0
    for house in range(state[HOUSES]):
        if state[first + house]:
            out[count] = house + 1
            count += 1
    return count


def play(state: Words, move: int, child: Words) -> None:
    for word in range(WORDS):
        child[word] = state[word]
    seat = state[SEAT]
    last = sow(child, first_house(state, seat) + move - 1)
    if last != store(state, seat):
        capture(child, last)
        child[SEAT] = 1 - seat
    sweep(child)


def sow(state: Words, pit: int) -> int:
    """Deal a pit's seeds to those after it, but for the other seat's store. Return the last."""
    skipped, end = store(state, 1 - state[SEAT]), store(state, 1)
    in_hand, state[pit] = state[pit], 0
    while in_hand:
        pit = PITS if pit == end else pit + 1
        if pit != skipped:
            state[pit] += 1
            in_hand -= 1
    return pit


def capture(state: Words, last: int) -> None:
    """A last seed in an empty house of the mover's is stored with the seeds opposite, if any."""
    home, opposite = store(state, state[SEAT]), 2 * store(state, 0) - last
    if first_house(state, state[SEAT]) <= last < home and state[last] == 1 and state[opposite]:
        state[home] += state[last] + state[opposite]
        state[last] = state[opposite] = 0


def sweep(state: Words) -> None:
    """Once either seat's houses are empty, the other stores the seeds left in its own."""
    if is_bare(state, 0) or is_bare(state, 1):
        for seat in range(2):
            home = store(state, seat)
            for house in range(first_house(state, seat), home):
                state[home] += state[house]
                state[house] = 0


def setup(state: Words) -> None:
    sweep(state)


def outcome(state: Words) -> int:
    if not is_bare(state, state[SEAT]):
        return ONGOING
    return max(-1, min(lead(state, state[SEAT]), 1))


def evaluate(state: Words) -> int:
    return lead(state, state[SEAT])


def key(state: Words) -> int:
    """Hash only the pits in use: the default would mix those of the largest board."""
    total = mix(state[HOUSES]) + state[SEAT]
    for pit in range(PITS, store(state, 1) + 1):
        total = mix(total + 0x9E3779B97F4A7C15) ^ state[pit]
    return mix(total)


def priority(state: Words, move: int) -> int:
    """Extra turns, then the moves that store most. Among equals, the house nearest the store."""
    child = scratch(WORDS)
    play(state, move, child)
    if child[SEAT] == state[SEAT]:
        return EXTRA_TURN + move
    home = store(state, state[SEAT])
    return (child[home] - state[home]) * MAX_HOUSES + move


def is_noisy(state: Words, move: int) -> bool:
    """An extra turn, or a move that swings the lead by more than the seed sown in passing."""
    child, seat = scratch(WORDS), state[SEAT]
    play(state, move, child)
    return child[SEAT] == seat or abs(lead(child, seat) - lead(state, seat)) > 1
