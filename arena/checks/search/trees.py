"""Small trees as games. A state is the whole tree below it, so one game serves them all."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from arena.api.game import CHANCE, Game

_PLIES_PAST_THE_HORIZON = 3
_STEPS = 1_000  # Evaluations are thousandths, and no two in a tree are equal.


class Node(NamedTuple):
    name: str
    """No other node of any tree has it."""
    mover: int
    value: float
    """For the first seat: the payoff of a node with no children, or else the evaluation."""
    children: tuple["Node", ...] = ()
    weights: tuple[int, ...] = ()

    def __hash__(self) -> int:
        return hash(self.name)


class SmallTree(Game[Node, int]):
    name = "a small tree"

    def start(self) -> Node:
        return Node("", 0, 0)

    def to_move(self, state: Node) -> int:
        return state.mover

    def moves(self, state: Node) -> list[int]:
        return list(range(1, len(state.children) + 1))

    def play(self, state: Node, move: int) -> Node:
        return state.children[self.moves(state).index(move)]

    def is_over(self, state: Node) -> bool:
        return not state.children

    def payoffs(self, state: Node) -> tuple[float, float]:
        return state.value, -state.value

    def evaluate(self, state: Node, seat: int) -> float:
        return -state.value if seat else state.value

    def weights(self, state: Node) -> Sequence[float]:
        return state.weights

    def position_text(self, state: Node) -> str:
        return state.name

    def board(self, state: Node) -> tuple[tuple[str]]:
        return ((state.name,),)


class SmallChanceTree(SmallTree):
    name = "a small tree with chance"
    chance = True


def evaluated_tree(rng: Random, movers: Sequence[int], branching: int) -> Node:
    """It goes on past its horizon. Evaluations are unrelated, so another depth misleads."""
    values = iter(rng.sample(range(1 - _STEPS, _STEPS), 2 * _STEPS - 1))

    def grow(name: str, ply: int) -> Node:
        if ply == len(movers) + _PLIES_PAST_THE_HORIZON:
            return Node(name, (movers[0] + ply) % 2, 0)
        moves = range(branching if ply < len(movers) else 1)
        children = tuple(grow(f"{name}.{move + 1}", ply + 1) for move in moves)
        return Node(name, (movers[0] + ply) % 2, next(values) / _STEPS, children)

    return grow(f"{rng.getrandbits(48):x}", 0)


def finished_tree(rng: Random, movers: Sequence[int], branching: int) -> Node:
    """Each line ends in a win, a draw or a loss, so that no evaluation comes into it."""

    def grow(name: str, ply: int) -> Node:
        if ply == len(movers):
            return Node(name, 0 if CHANCE in movers else 1 - movers[-1], rng.choice((-1, 0, 1)))
        children = tuple(grow(f"{name}.{move + 1}", ply + 1) for move in range(branching))
        weights = rng.sample((1, 2, 3, 7), branching) if movers[ply] == CHANCE else ()
        return Node(name, movers[ply], 0, children, tuple(weights))

    return grow(f"{rng.getrandbits(48):x}", 0)
