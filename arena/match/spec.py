"""All that decides a match, as plain data that can travel to any worker."""

import hashlib
from typing import NamedTuple

from arena.api.limits import Limits
from arena.discovery.spec import Spec
from arena.match.adjudication import Adjudication
from arena.match.steps import Opening
from arena.process.isolation import Isolation


class ResolvedEntrant(NamedTuple):
    """An agent with its label, options and limits, for one match."""

    label: str
    agent: Spec
    limits: Limits


class MatchSpec(NamedTuple):
    number: int
    round: int
    game: Spec
    seats: tuple[ResolvedEntrant, ...]
    opening: Opening
    seed: int
    """The tournament's. It stays with the referee: a seat gets only seeds derived from it."""
    max_plies: int
    isolation: Isolation
    adjudication: Adjudication | None = None
    streams: tuple[str, ...] = ()
    """For each seat, what its seeds are derived from in place of `number`."""


def derive_seed(seed: int, *purpose: object) -> int:
    """The seed of one stream. The hash is one-way, so no stream tells anything of another."""
    return int.from_bytes(hashlib.blake2b(repr((seed, *purpose)).encode(), digest_size=16).digest())
