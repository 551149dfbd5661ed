"""Aliases, so that a board can be published. An entrant keeps its alias throughout a database."""

import hashlib
import hmac
import re
from functools import cache
from itertools import count
from typing import Any

from sqlalchemy import Connection

from arena_db.queries import ladders, tournaments
from arena_db.queries.tournaments import StoredTournament
from arena_db.records import MatchRecord

WITHHELD = "The details are on its author's page."

_COLOURS = "Amber Azure Copper Coral Crimson Golden Indigo Ivory Jade Lilac Olive Silver Slate Teal"
_BIRDS = "Crane Curlew Egret Falcon Finch Heron Ibis Kestrel Lark Osprey Owl Plover Swift Tern Wren"
_ROUNDS, _HALF = range(4), 10**6
_NAMING = ("agent", "agents", "opponent", "winner", "cycle")
_PLAIN_OPTIONS = r"(:(\w+=([-\d.]+|true|false),?)+)?(#\d+)?"


class Aliases:
    """Only an installed agent that entered under its own name, with no file's name, keeps that.

    Matches get other numbers too, since a schedule takes a folder's students in the alphabet's
    order.
    """

    def __init__(self, connection: Connection, *shown: StoredTournament) -> None:
        rows = sorted(tournaments.listing(connection), key=lambda row: row["id"])
        self._key = _stretched(rows[0]["seed"], rows[0]["started_at"])
        self._names: dict[str, str] = {}
        taken: set[str] = set()
        for label in ladders.labels(connection, [row["id"] for row in rows]):
            drawn = (self._drawn(f"{attempt} {label}") for attempt in count())
            self._names[label] = next(alias for alias in drawn if alias not in taken)
            taken.add(self._names[label])
        for record, each in ((one.record, each) for one in shown for each in one.entrants):
            is_plain = re.fullmatch(re.escape(each.name) + _PLAIN_OPTIONS, each.agent)
            if each.plugin in record.versions.keys() - {"arena", "python"} and is_plain:
                self._names[each.agent] = each.agent

    def of(self, label: str) -> str:
        return self._names[label]

    def number(self, match: int) -> int:
        """A number that tells nothing of the match's place in the schedule."""
        return self._permuted(match, _ROUNDS)

    def match(self, number: int) -> int:
        """The match that has this `number`."""
        return self._permuted(number, _ROUNDS[::-1])

    @property
    def shuffle_key(self) -> int:
        """The key to an order of the matches that is not the schedule's."""
        return self._hashed("shuffle")

    def record(self, record: MatchRecord) -> MatchRecord:
        """A match without names, and without the errors and prints that could hold one."""
        logs = [
            each._replace(message=each.message and WITHHELD, traceback=None, output=None)
            for each in record.logs
        ]
        return record._replace(results=self.results(record.results), logs=tuple(logs))

    def results(self, results: Any) -> Any:
        return tuple(each._replace(agent=self.of(each.agent)) for each in results)

    def row(self, row: Any) -> Any:
        renamed = {key: self._renamed(row[key]) for key in _NAMING if key in row}
        return row | renamed | ({"match": self.number(row["match"])} if row.get("match") else {})

    def _permuted(self, number: int, rounds: range) -> int:
        """A Feistel network over the numbers from 1 to 10**12. Its rounds in reverse undo it."""
        high, low = divmod(number - 1, _HALF)
        for round_ in rounds:
            high, low = low, (self._hashed(f"match {round_} {low}") - high) % _HALF
        return low * _HALF + high + 1

    def _renamed(self, value: Any) -> Any:
        if isinstance(value, list):
            return list(map(self._renamed, value))
        return value and self.of(value)

    def _drawn(self, text: str) -> str:
        colours, birds = _COLOURS.split(), _BIRDS.split()
        rest, colour = divmod(self._hashed(text), len(colours))
        rest, bird = divmod(rest, len(birds))
        return f"{colours[colour]} {birds[bird]} {rest % 900 + 100}"

    def _hashed(self, text: str) -> int:
        return int.from_bytes(hmac.digest(self._key, text.encode(), "sha256"))


@cache
def _stretched(seed: str, started_at: str) -> bytes:
    """The key is slow to make, so that a student can't find a small seed from their own alias."""
    return hashlib.pbkdf2_hmac("sha256", seed.encode(), started_at.encode(), 100_000)
