"""Pig, the dice game of pushing your luck (Scarne, 1945)."""

import math
import re
import struct
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial, reduce
from operator import add
from typing import NamedTuple

import arena
from arena.kernel import KernelForm
from arena_games.pig import drawing

MAX_PLAYERS = 6
MAX_GOAL = 1_000
FACES = (1, 2, 3, 4, 5, 6)
FAIR = (1,) * len(FACES)
ROLL, HOLD = "roll", "hold"
BREAK_EVEN = 20
"""The stake at which another roll gains as much as it risks."""
LEAD_SCALE = 3.3
"""With n points to go, a lead of `LEAD_SCALE * sqrt(n)` multiplies the odds by about e."""
CACHE_SIZE = 2_048
"""The results of `turn_odds` that are kept. A search meets the same few scores often."""
KERNEL_WORDS = struct.Struct(f"{5 + MAX_PLAYERS}q")


class Race(NamedTuple):
    scores: tuple[int, ...]
    mover: int = 0
    stake: int = 0
    """The points rolled this turn and not yet banked."""
    rolling: bool = False


fast_race: Callable[[tuple[tuple[int, ...], int, int, bool]], Race] = partial(tuple.__new__, Race)
"""`Race(*fields)` at under half the cost, which in so small a game is much of a search's."""


@cache
def expected_gain(stake: int, rolling: bool, needed: int) -> float:
    """What a turn banks on average, holding at break-even or at the goal."""
    if not rolling and stake >= min(BREAK_EVEN, needed):
        return stake
    return sum(expected_gain(stake + face, False, needed) for face in FACES[1:]) / len(FACES)


MEAN_TURN = expected_gain(0, False, BREAK_EVEN)


@lru_cache(CACHE_SIZE)
def turn_odds(scores: tuple[int, ...], mover: int, goal: int) -> tuple[float, list[float], float]:
    """The terms that are fixed for a turn: a point's worth, each seat's odds, the others' sum.

    A seat's odds grow with its score, and with how soon its turn comes.
    """
    players = len(scores)
    point = 1 / (LEAD_SCALE * math.sqrt(goal + 1 - min(sum(scores) / players, goal)))
    odds = [
        math.exp(point * (score + MEAN_TURN * ((mover - seat) % players) / players))
        for seat, score in enumerate(scores)
    ]
    # Since Python 3.12 `sum` rounds differently from the kernel's plain additions.
    return point, odds, reduce(add, odds[:mover], 0.0) + reduce(add, odds[mover + 1 :], 0.0)


class Pig(arena.Game[Race, str | int]):
    """Roll a die for points or hold to bank them; a 1 loses the turn's points."""

    name = "pig"
    chance = True

    def __init__(self, players: int = 2, goal: int = 100) -> None:
        if not 2 <= players <= MAX_PLAYERS:
            raise ValueError(f"players runs from 2 to {MAX_PLAYERS}")
        if not 1 <= goal <= MAX_GOAL:
            raise ValueError(f"goal runs from 1 to {MAX_GOAL}")
        self.players, self.goal = players, goal
        self.payoff_range = (-1 / (players - 1), 1.0)
        self.max_plies = 1_000 + 50 * players * goal
        self.default_nodes = min(5_000, 200_000 // (players * goal))

    def start(self) -> Race:
        return Race((0,) * self.players)

    def to_move(self, state: Race) -> int:
        return arena.CHANCE if state.rolling else state.mover

    def moves(self, state: Race) -> Sequence[str | int]:
        if state.rolling:
            return FACES
        return (HOLD,) if state.scores[state.mover] + state.stake >= self.goal else (ROLL, HOLD)

    def play(self, state: Race, move: str | int) -> Race:
        scores, mover, stake, rolling = state
        if move == ROLL:
            return fast_race((scores, mover, stake, True))
        if rolling and move != 1:
            return fast_race((scores, mover, stake + int(move), False))
        if move == HOLD:
            scores = (*scores[:mover], scores[mover] + stake, *scores[mover + 1 :])
        return fast_race((scores, (mover + 1) % self.players, 0, False))

    def weights(self, state: Race) -> Sequence[int]:
        return FAIR

    def is_over(self, state: Race) -> bool:
        return state.scores[state.mover - 1] >= self.goal

    def payoffs(self, state: Race) -> list[float]:
        loss, win = self.payoff_range
        return [win if score >= self.goal else loss for score in state.scores]

    def evaluate(self, state: Race, seat: int) -> float:
        """The seat's share of the odds, with the mover's expected gain this turn counted in."""
        scores, mover, stake, rolling = state
        point, odds, others = turn_odds(scores, mover, self.goal)
        gain = expected_gain(stake, rolling, self.goal - scores[mover])
        movers = odds[mover] * math.exp(point * gain)
        share = (movers if seat == mover else odds[seat]) / (movers + others)
        return (share * self.players - 1) / (self.players - 1)

    def kernel_form(self) -> KernelForm | None:
        """The same rules for the compiled searches, unless a subclass has changed the payoffs."""
        options = self.goal, self.players

        def encode(state: Race) -> bytes:
            scores = (*state.scores, *[0] * (MAX_PLAYERS - self.players))
            return KERNEL_WORDS.pack(
                self.to_move(state), state.mover, state.stake, *options, *scores
            )

        usual_range = -1 / (self.players - 1), 1.0
        is_standard = self.players <= MAX_PLAYERS and self.payoff_range == usual_range
        return KernelForm(f"{__name__}.kernel", encode) if is_standard else None

    def position_text(self, state: Race) -> str:
        scores = ",".join(map(str, state.scores))
        text = f"{scores} {state.mover} {state.stake}"
        return f"{text} rolling" if state.rolling else text

    def read_position(self, text: str) -> Race:
        pattern = r"(\d{1,4}(?:,\d{1,4})*)\s+(\d)\s+(\d{1,4})(\s+rolling)?"
        if not (found := re.fullmatch(pattern, text.strip())):
            raise ValueError("write the scores, the seat to move and its stake, as in 22,40 0 9")
        scores = tuple(map(int, found[1].split(",")))
        state = Race(scores, int(found[2]), int(found[3]), bool(found[4]))
        if len(scores) != self.players or state.mover >= self.players:
            raise ValueError(f"give {self.players} scores and a seat below {self.players}")
        winners = [seat for seat, score in enumerate(scores) if score >= self.goal]
        if winners not in ([], [(state.mover - 1) % self.players]):
            raise ValueError(f"play went on after a seat had reached {self.goal}")
        reached = scores[state.mover] + state.stake
        overshot = max(*scores, reached) >= self.goal + max(FACES)
        if overshot or (state.rolling and reached >= self.goal):
            raise ValueError(f"a seat that has reached {self.goal} rolls no more")
        return state

    def draw(self, state: Race) -> str:
        width, lines = 40, []
        for seat, score in enumerate(state.scores):
            moving = seat == state.mover and not self.is_over(state)
            banked = "#" * (score * width // self.goal)
            reached = score + state.stake if moving else score
            bar = banked.ljust(reached * width // self.goal, "+")
            stake = f" + {state.stake} at stake" if moving else ""
            lines.append(f"seat {seat} |{bar[:width]:{width}}| {score}{stake}")
        return "\n".join(lines)

    def picture(self, state: Race) -> arena.Picture | None:
        if type(self).draw is not Pig.draw:
            return None  # A subclass's own drawing comes first.
        mover = None if self.is_over(state) else state.mover
        return drawing.picture(state.scores, mover, state.stake, self.goal)
