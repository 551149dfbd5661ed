"""Backgammon as a chance kernel. A roll, as a move, is its index in `ROLLS`."""

from arena import CHANCE
from arena.kernel import SEAT, Words, offset
from arena_games.backgammon.evaluation import equity
from arena_games.backgammon.layout import (
    BAR,
    CHECKERS,
    HIGH,
    HOME,
    LOW,
    MOVER,
    OFF,
    OPENING,
    OTHER,
    OWN,
    SIDE_WORDS,
    WORDS,
    add_at,
    count_at,
    places_with,
)
from arena_games.backgammon.plays import (
    HIT,
    MAX_PLAYS,
    PLACE_BITS,
    PLACE_MASK,
    STEP_BITS,
    list_plays,
)
from arena_games.backgammon.position import BACKGAMMON, GAMMON, OPENING_ROLLS, ROLLS, WIN

MAX_MOVES = MAX_PLAYS
DICE = [list(roll) for roll in ROLLS]
ALL_ROLLS, NON_DOUBLES = len(ROLLS), len(OPENING_ROLLS)


def moves(state: Words, out: Words) -> int:
    if state[SEAT] != CHANCE:
        return list_plays(offset(state, OWN), offset(state, OTHER), state[HIGH], state[LOW], out)
    count = NON_DOUBLES if state[OPENING] else ALL_ROLLS
    for roll in range(count):
        out[roll] = roll
    return count


def weight(state: Words, outcome: int) -> int:
    return 2 if outcome < NON_DOUBLES else 1


def play(state: Words, move: int, child: Words) -> None:
    if state[SEAT] == CHANCE:
        for word in range(WORDS):
            child[word] = state[word]
        child[SEAT], child[OPENING] = state[MOVER], 0
        child[HIGH], child[LOW] = DICE[move][0], DICE[move][1]
        return
    child[SEAT], child[MOVER] = CHANCE, 1 - state[MOVER]
    child[HIGH] = child[LOW] = child[OPENING] = 0
    moved, waiting = offset(child, OTHER), offset(child, OWN)
    for word in range(SIDE_WORDS):
        moved[word], waiting[word] = state[OWN + word], state[OTHER + word]
    while move:
        target = move >> PLACE_BITS & PLACE_MASK
        add_at(moved, move & PLACE_MASK, -1)
        add_at(moved, target, 1)
        if move & HIT:
            add_at(waiting, BAR - target, -1)
            add_at(waiting, BAR, 1)
        move >>= STEP_BITS


def is_over(state: Words) -> bool:
    return count_at(offset(state, OTHER), OFF) == CHECKERS


def payoff(state: Words, seat: int) -> float:
    loser = offset(state, OWN)
    stranded = places_with(loser, 1) >> BAR - HOME
    points = WIN if count_at(loser, OFF) else BACKGAMMON if stranded else GAMMON
    return -points if seat == state[MOVER] else points


def evaluate(state: Words, seat: int) -> float:
    value = equity(offset(state, OWN), offset(state, OTHER))
    return value if seat == state[MOVER] else -value
