"""Pig as a chance kernel, for the compiled searches. It agrees with `Pig` to the last bit."""

import math

from arena import CHANCE
from arena.kernel import SEAT, Words
from arena_games.pig import BREAK_EVEN, LEAD_SCALE, MAX_PLAYERS, MEAN_TURN, expected_gain

MOVER, STAKE, GOAL, PLAYERS, SCORES = range(SEAT + 1, SEAT + 6)
WORDS = SCORES + MAX_PLAYERS
MAX_MOVES = SIDES = 6
ROLL, HOLD = -1, -2
"""The seats' moves. An outcome is the face of the die."""

GAINS = [
    [
        [float(expected_gain(stake, rolling, needed)) for stake in range(BREAK_EVEN)]
        for needed in range(BREAK_EVEN + 1)
    ]
    for rolling in (False, True)
]
"""`expected_gain`, for the stakes below break-even."""


def moves(state: Words, out: Words) -> int:
    if state[SEAT] == CHANCE:
        for face in range(SIDES):
            out[face] = face + 1
        return SIDES
    if state[SCORES + state[MOVER]] + state[STAKE] >= state[GOAL]:
        out[0] = HOLD
        return 1
    out[0], out[1] = ROLL, HOLD
    return 2


def play(state: Words, move: int, child: Words) -> None:
    mover = state[MOVER]
    for word in range(WORDS):
        child[word] = state[word]
    if move == ROLL:
        child[SEAT] = CHANCE
    elif move > 1:
        child[SEAT], child[STAKE] = mover, state[STAKE] + move
    else:
        if move == HOLD:
            child[SCORES + mover] += state[STAKE]
        child[SEAT] = child[MOVER] = 0 if mover + 1 == state[PLAYERS] else mover + 1
        child[STAKE] = 0


def is_over(state: Words) -> bool:
    last_mover = (state[MOVER] or state[PLAYERS]) - 1
    return state[SCORES + last_mover] >= state[GOAL]


def payoff(state: Words, seat: int) -> float:
    return 1.0 if state[SCORES + seat] >= state[GOAL] else -1 / (state[PLAYERS] - 1)


def evaluate(state: Words, seat: int) -> float:
    mover, goal, players = state[MOVER], state[GOAL], state[PLAYERS]
    total = 0
    for each in range(MAX_PLAYERS):
        total += state[SCORES + each]
    point = 1 / (LEAD_SCALE * math.sqrt(goal + 1 - min(total / players, goal)))
    earlier = movers = later = own = 0.0
    for each in range(players):
        lead = mover - each if each <= mover else mover - each + players
        odds = math.exp(point * (state[SCORES + each] + MEAN_TURN * lead / players))
        if each < mover:
            earlier += odds
        elif each > mover:
            later += odds
        else:
            movers = odds = odds * math.exp(point * gain(state))
        if each == seat:
            own = odds
    share = own / (movers + (earlier + later))
    return (share * players - 1) / (players - 1)


def gain(state: Words) -> float:
    """What the mover's turn banks on average."""
    stake, is_rolling = state[STAKE], state[SEAT] == CHANCE
    if stake < BREAK_EVEN:
        needed = min(state[GOAL] - state[SCORES + state[MOVER]], BREAK_EVEN)
        return GAINS[int(is_rolling)][needed][stake]
    return (5 * stake + 2 + 3 + 4 + 5 + 6) / SIDES if is_rolling else float(stake)
