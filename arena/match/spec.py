"""All that decides a match, as plain data that can travel to any worker."""

import hashlib
from typing import NamedTuple

from arena.discovery.recipe import Recipe
from arena.isolation import Isolation
from arena.limits import Limits
from arena.replay import Opening


class Contestant(NamedTuple):
    """An entrant as it sits down: its label, its code and its settled limits."""

    label: str
    agent: Recipe
    limits: Limits


class MatchSpec(NamedTuple):
    number: int
    round: int
    game: Recipe
    seats: tuple[Contestant, ...]
    opening: Opening
    seed: int
    """The tournament's. It stays with the referee: a seat gets only seeds derived from it."""
    max_plies: int
    isolation: Isolation


def derive_seed(seed: int, *purpose: object) -> int:
    """The seed of one stream. The hash is one-way, so no stream tells anything of another."""
    return int.from_bytes(hashlib.blake2b(repr((seed, *purpose)).encode(), digest_size=16).digest())
