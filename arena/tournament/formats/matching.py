"""Pairs a Swiss round, by NetworkX's minimum-weight matching.

An odd field gets one more entrant, whose opponent has the bye. A second bye is then a rematch.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations, islice
from random import Random

import networkx as nx

from arena.match.spec import derive_seed
from arena.tournament.formats.duels import Pair

_NEIGHBOURS = 4
"""How many of the next entrants by score each may meet. It doubles until all can be paired."""
_FORESIGHT = 8
"""With so few opponents left for each entrant, a round can leave the later ones no way out."""
_TRIES = 20
_PRECISION = 2**60  # NetworkX is exact only with whole weights.
_NOISE = 2**20  # It makes the best matching unique, and so the same for any version of NetworkX.


def pair_by_score(
    scores: Sequence[float], met: Counter[Pair], played: int, rounds: int, rng: Random
) -> list[Pair]:
    """The pairs of the next round, with the least sum of squared gaps in score that it finds.

    :param met: how often each pair has met. Entrant `len(scores)` stands for a bye.
    :param played: how many of the `rounds` are finished.
    """
    bye, size = len(scores), len(scores) + len(scores) % 2
    # Once everyone has met everyone, all begin anew.
    cycles, into_cycle = divmod(played, size - 1)
    scores = [*scores, min(scores)]
    order = sorted(range(size), key=lambda each: (each == bye, -scores[each], rng.random()))
    spread, salt = (max(scores) - min(scores)) or 1, rng.getrandbits(64)

    def is_fresh(pair: Pair) -> bool:
        return met[min(pair), max(pair)] <= cycles

    def gap(pair: Pair) -> int:
        share = (scores[pair[0]] - scores[pair[1]]) / spread
        return round(share**2 * _PRECISION) + derive_seed(salt, *sorted(pair)) % _NOISE

    def gap_or_rematch(pair: Pair) -> int:
        rematch = 0 if is_fresh(pair) else size * _PRECISION
        return gap(pair) + rematch * (size if bye in pair else 1)

    pairs = _among_neighbours(order, is_fresh, gap)
    if pairs is None:
        pairs = _cheapest({pair: gap_or_rematch(pair) for pair in combinations(order, 2)})
    elif (opponents_left := size - 1 - into_cycle) <= _FORESIGHT:
        fresh = set(filter(is_fresh, combinations(range(size), 2)))
        pairs = _with_foresight(pairs, fresh, size, min(rounds - played, opponents_left), gap)
    return sorted(pair for pair in pairs if bye not in pair)


def _among_neighbours(
    order: Sequence[int], is_fresh: Callable[[Pair], bool], cost: Callable[[Pair], int]
) -> set[Pair] | None:
    """The cheapest way to pair everyone without a rematch. A sparse graph is far quicker."""
    reach = _NEIGHBOURS
    while True:
        costs: dict[Pair, int] = {}
        for place, entrant in enumerate(order):
            below = filter(is_fresh, ((entrant, other) for other in order[place + 1 :]))
            costs |= {pair: cost(pair) for pair in islice(below, reach)}
        if 2 * len(pairs := _cheapest(costs)) == len(order):
            return pairs
        if reach >= len(order):
            return None
        reach *= 2


def _with_foresight(
    best: set[Pair], fresh: set[Pair], size: int, rounds: int, cost: Callable[[Pair], int]
) -> set[Pair]:
    """`best`, unless it would force a rematch later in these `rounds` and other pairs would not."""
    if any(_ways_through(fresh - best, size, rounds - 1)):
        return best
    firsts = (way[0] for way in _ways_through(fresh, size, rounds))
    return min(firsts, key=lambda pairs: sum(map(cost, pairs)), default=best)


def _ways_through(fresh: set[Pair], size: int, rounds: int) -> Iterable[list[set[Pair]]]:
    """Some ways to play so many rounds with only `fresh` pairs. Each ends with the pairs unused.

    A try's costs are always the same, so the rest of a way is found again in the next round.
    """
    for attempt in range(_TRIES):
        left, way = set(fresh), []
        for _ in range(rounds):
            way.append(_cheapest({pair: derive_seed(attempt, *pair) % _PRECISION for pair in left}))
            left -= way[-1]
        if all(2 * len(pairs) == size for pairs in way):
            yield [*way, left]


def _cheapest(costs: Mapping[Pair, int]) -> set[Pair]:
    """As many pairs as there can be, at the least cost."""
    graph: nx.Graph[int] = nx.Graph()
    graph.add_weighted_edges_from((*pair, cost) for pair, cost in costs.items())
    return {(min(pair), max(pair)) for pair in nx.min_weight_matching(graph)}
