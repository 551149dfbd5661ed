"""The positions that a search is tried in, each with its whole tree down to the horizon."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from arena.api.game import CHANCE, AnyGame
from arena.checks.search import trees
from arena.match.steps import Step, random_step

_SHAPES = (2, 1), (3, 1), (2, 2), (3, 2), (2, 3), (2, 4), (3, 3), (2, 5), (3, 4)
"""The branching and the depth of the trees, from the fewest leaves to the most."""
_OF_EACH_SHAPE = 10
_CHANCE_TREES = 20
_POSITIONS, _PLAYOUTS = 24, 200
_MAX_POSITIONS = 1_500
_PLIES_FROM_THE_END = 2, 3, 4, 5


@dataclass(frozen=True, eq=False)
class Position:
    """A node of the tree that a search without pruning visits."""

    state: Any
    mover: int
    children: dict[str, "Position"]
    """By the text of each move. The horizon and the game's end have none."""
    value: float
    """The minimax value, for the seat at the root."""
    odds: tuple[float, ...] = ()

    @property
    def size(self) -> int:
        return 1 + sum(each.size for each in self.children.values())


class Case(NamedTuple):
    root: Position
    depth: int
    line: Sequence[Step] = ()
    """In a real game: the moves that lead there."""
    is_evaluated: bool = False
    """Whether the values at the horizon are the game's evaluations."""


@cache
def evaluated_trees(seed: int) -> list[Case]:
    cases = _uniform(trees.evaluated_tree, Random(seed))
    return [case._replace(is_evaluated=True) for case in cases]


@cache
def finished_trees(seed: int) -> list[Case]:
    return list(_uniform(trees.finished_tree, Random(seed)))


@cache
def chance_trees(seed: int, has_opponent: bool) -> list[Case]:
    """They end within the depth, whether or not a search counts chance as a ply."""
    rng, game, cases = Random(seed), trees.SmallChanceTree(), []
    for number in range(_CHANCE_TREES):
        own = number % 2 if has_opponent else 0
        other = 1 - own if has_opponent else own
        for below in (), (other,), (own,), (other, CHANCE):
            movers = own, CHANCE, *below
            state = trees.finished_tree(rng, movers, 2 + number // 2 % 2)
            cases.append(Case(_tree(game, state, len(movers), own, game.evaluate), len(movers)))
    return sorted(cases, key=lambda case: case.root.size)


@cache
def endgames(game: AnyGame, seed: int) -> list[Case]:
    """Positions near the ends of random matches.

    An agent may have any evaluation, so a position is worth only 1 if won, -1 if lost, or else 0.
    """
    rng, found = Random(seed), {}
    for _ in range(_PLAYOUTS):
        line = list(islice(_playout(game, rng), game.max_plies))
        depth = 2 if game.chance else rng.choice((2, 3, 4))
        line = line[: max(0, len(line) - rng.choice(_PLIES_FROM_THE_END))]
        state = line[-1].after if line else game.start()
        if (seat := game.to_move(state)) == CHANCE or len(game.moves(state)) < 2:
            continue
        while depth > 1 and not _fits(game, state, depth):
            depth -= 1
        root = _tree(game, state, depth, seat, None)
        if game.chance or len({each.value for each in root.children.values()}) > 1:
            found[state] = Case(root, depth, line)
        if len(found) == _POSITIONS:
            break
    return sorted(found.values(), key=lambda case: case.root.size)


def _uniform(grow: Callable[..., trees.Node], rng: Random) -> Iterator[Case]:
    game = trees.SmallTree()
    for branching, depth in _SHAPES:
        for number in range(_OF_EACH_SHAPE):
            movers = [(number + ply) % 2 for ply in range(depth)]
            state = grow(rng, movers, branching)
            yield Case(_tree(game, state, depth, movers[0], game.evaluate), depth)


def _playout(game: AnyGame, rng: Random) -> Iterator[Step]:
    state = game.start()
    while not game.is_over(state):
        yield (taken := random_step(game, state, rng))
        state = taken.after


def _fits(game: AnyGame, state: Any, depth: int) -> bool:
    level = [state]
    for _ in range(depth):
        branches = [(each, game.moves(each)) for each in level if not game.is_over(each)]
        if sum(len(moves) for _, moves in branches) > _MAX_POSITIONS:
            return False
        level = [game.play(each, move) for each, moves in branches for move in moves]
    return True


def _tree(
    game: AnyGame, state: Any, depth: int, seat: int, evaluate: Callable[[Any, int], float] | None
) -> Position:
    if game.is_over(state):
        lead = game.payoffs(state)[seat] - sum(game.payoff_range) / 2
        return Position(state, seat, {}, (lead > 0) - (lead < 0))
    mover = game.to_move(state)
    if depth == 0:
        return Position(state, mover, {}, evaluate(state, seat) if evaluate else 0)
    children = {
        game.move_text(move): _tree(game, game.play(state, move), depth - 1, seat, evaluate)
        for move in game.moves(state)
    }
    values = [each.value for each in children.values()]
    if mover != CHANCE:
        return Position(state, mover, children, max(values) if mover == seat else min(values))
    odds = tuple(weight / sum(game.weights(state)) for weight in game.weights(state))
    return Position(state, mover, children, sum(map(float.__mul__, odds, map(float, values))), odds)
