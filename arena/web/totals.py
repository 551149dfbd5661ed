"""Running totals of the database. A page reads only what is new, however large the rest is."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from sqlalchemy import Connection

from arena.web.shuffling import Shuffle
from arena_db.queries import additions
from arena_db.queries.additions import Extent
from arena_db.records import Row


@dataclass
class Version:
    """One state of an agent's code, in one game."""

    fingerprint: str
    game: str
    first_entered: str
    last_entered: str = ""
    tournaments: int = 0
    counts: Counter[str | None] = field(default_factory=Counter)
    """Its `matches`, its `forfeits`, and its results of each outcome."""


class Totals:
    """One thread at a time may `catch_up`, while any read.

    In a shallow copy, `labels`, `matches` and `shuffle` stay as they were at that moment.
    """

    def __init__(self) -> None:
        self.extent = Extent()
        self.matches: Counter[int] = Counter()
        """How many matches each tournament has."""
        self.fields: defaultdict[int, set[str]] = defaultdict(set)
        """The labels in each tournament."""
        self.with_a_person: set[int] = set()
        """The tournaments that are a person's game."""
        self.games: set[str] = set()
        self.labels: list[str] = []
        self.shuffle = Shuffle(0, {})
        """It has matches only if `catch_up` is given a key."""
        self._versions: dict[str, dict[tuple[str, str], Version]] = {}
        self._entrants: dict[int, tuple[int, Version]] = {}

    def versions(self, label: str) -> list[Version]:
        """Newest first."""
        return list(self._versions.get(label, {}).values())[::-1]

    def catch_up(self, connection: Connection, now: Extent, shuffle_key: int | None) -> None:
        if now == self.extent:
            return
        entrants = additions.new_entrants(connection, self.extent)
        results = additions.new_results(connection, self.extent)
        if shuffle_key is not None:
            self.shuffle = self.shuffle._replace(key=shuffle_key).extended(connection, self.extent)
        for row in entrants:
            self._enter(row)
        self.labels, self.matches = list(self._versions), self.matches.copy()
        for entrant, outcome, matches, forfeits, first_seats in results:
            tournament, version = self._entrants[entrant]
            version.counts.update({"matches": matches, "forfeits": forfeits, outcome: matches})
            self.matches[tournament] += first_seats
        self.extent = now

    def _enter(self, row: Row) -> None:
        key, began = (row["fingerprint"], row["game"]), row["started_at"]
        version = self._versions.setdefault(row["agent"], {}).setdefault(key, Version(*key, began))
        version.last_entered = began
        version.tournaments += 1
        self._entrants[row["id"]] = row["tournament_id"], version
        self.fields[row["tournament_id"]].add(row["agent"])
        self.games.add(row["game"])
        if not row["plugin"]:
            self.with_a_person.add(row["tournament_id"])
