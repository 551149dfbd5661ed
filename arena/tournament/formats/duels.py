"""The stored results of a game for two, as the formats that pair by results read them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from arena.tournament.formats.format import Pairing, ResultsSoFar
from arena_db.queries import scores, tournaments

Pair = tuple[int, int]


class Duel(NamedTuple):
    """One match. A win is a point and a draw half, unless the game is ranked by payoff."""

    seating: Pair
    points: tuple[float, float]
    """Nothing for either seat, if the game failed."""


def read_duels(results: ResultsSoFar) -> dict[int, Duel]:
    """Each stored match, under its number."""
    stored = tournaments.load(*results)
    places = {entrant.agent: place for place, entrant in enumerate(stored.entrants)}
    duels = {}
    for number, first, second, lead, *payoffs in scores.duels(*results):
        if lead is None:
            points = 0.0, 0.0
        elif stored.record.ranked_by_payoff:
            points = payoffs[0], payoffs[1]
        else:
            points = (1 + lead) / 2, (1 - lead) / 2
        duels[number] = Duel((places[first], places[second]), points)
    return duels


def both_seatings(pairs: Iterable[Pair], round_: int, first_number: int) -> Iterator[Pairing]:
    for index, pair in enumerate(pairs):
        yield Pairing(first_number + 2 * index, round_, pair)
        yield Pairing(first_number + 2 * index + 1, round_, pair[::-1])


def points_of(entrant: int, duels: Sequence[Duel]) -> float:
    return sum(duel.points[duel.seating.index(entrant)] for duel in duels)
