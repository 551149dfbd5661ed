"""What the pages call agents, matches and tournaments: their own names, or aliases."""

from collections.abc import Iterator
from dataclasses import replace

from sqlalchemy import Connection

from arena.api.errors import UsageError, suggest
from arena.report.aliases import Aliases
from arena.report.anonymity import anonymised
from arena.report.contents import Contents
from arena.tournament.entrants import PERSON
from arena.web.shuffling import Shuffle
from arena.web.totals import Totals
from arena_db.queries import MAX_ID, history, matches, tournaments
from arena_db.queries.history import Filter, Hit
from arena_db.records import MatchRecord, Row

_MAX_NUMBER = 10**12


class Names:
    """Every name passes through here, on its way to a page and on its way back."""

    shuffle_key: int | None = None
    """If the order of play is a secret, the key to the order that is shown instead."""

    def agent(self, label: str) -> str:
        return label

    def label(self, shown: str) -> str:
        return shown

    def number(self, match: int) -> int:
        return match

    def match(self, number: int) -> int:
        """The id of the match that is shown with this number."""
        if not 0 < number <= _MAX_NUMBER:
            raise UsageError(f"there is no match {number}")
        return number

    def title(self, totals: Totals, tournament: int, name: str | None) -> str:
        if tournament in totals.with_a_person:
            opponents = sorted(map(self.agent, totals.fields[tournament] - {PERSON}))
            return "A person's game" + (f" against {', '.join(opponents)}" if opponents else "")
        return name if name and self.may_show(name) else f"Tournament {tournament}"

    def may_show(self, name: str) -> bool:
        """Whether a tournament's name may be shown, or looked for."""
        return True

    def history(
        self, connection: Connection, totals: Totals, wanted: Filter, limit: int
    ) -> list[Row]:
        return list(history.history(connection, wanted, limit))

    def record(self, record: MatchRecord) -> MatchRecord:
        return record

    def contents(self, contents: Contents) -> Contents:
        return contents


class AnonymousNames(Names):
    """A real name in an address finds nothing, or it would tell whose an alias is."""

    def __init__(self, connection: Connection) -> None:
        rows = tournaments.headings(connection, MAX_ID, MAX_ID)
        stored = [tournaments.load(connection, row["id"]) for row in rows]
        self._aliases = aliases = Aliases(connection, *stored)
        self._starts: dict[int, str] = {row["id"]: row["started_at"] for row in rows}
        self.shuffle_key = aliases.shuffle_key
        entrants = [each for tournament in stored for each in tournament.entrants]
        hidden = [each for each in entrants if aliases.of(each.agent) != each.agent]
        self._secrets = {name.casefold() for each in hidden for name in (each.agent, each.name)}
        names = {each.name for each in entrants} - {each.name for each in hidden}
        self._labels = {name: name for name in names if name.casefold() not in self._secrets}
        self._labels |= {aliases.of(each.agent): each.agent for each in entrants}

    def agent(self, label: str) -> str:
        return self._aliases.of(label)

    def label(self, shown: str) -> str:
        if shown not in self._labels:
            raise UsageError("there is no such agent", hint=suggest(shown, sorted(self._labels)))
        return self._labels[shown]

    def number(self, match: int) -> int:
        return self._aliases.number(match)

    def match(self, number: int) -> int:
        return self._aliases.match(super().match(number))

    def may_show(self, name: str) -> bool:
        return not any(secret in name.casefold() for secret in self._secrets)

    def history(
        self, connection: Connection, totals: Totals, wanted: Filter, limit: int
    ) -> list[Row]:
        """Each tournament's matches are shuffled, and have the tournament's own date."""
        agent, opponent = (each and self.label(each) for each in (wanted.agent, wanted.opponent))
        # An alias is one label, or it would show which other aliases have the same author.
        is_exact = wanted.is_exact or (agent, opponent) != (wanted.agent, wanted.opponent)
        wanted = replace(wanted, agent=agent, opponent=opponent, is_exact=is_exact)
        hits = self._hits(connection, totals.shuffle, wanted)
        return [
            self._aliases.row(row) | {"started_at": self._starts[row["tournament"]].split()[0]}
            for row in history.rows_for(connection, hits, wanted, limit)
        ]

    def record(self, record: MatchRecord) -> MatchRecord:
        return self._aliases.record(record)._replace(started_at="")

    def contents(self, contents: Contents) -> Contents:
        return anonymised(contents, self._aliases)

    def _hits(self, connection: Connection, shuffle: Shuffle, wanted: Filter) -> Iterator[Hit]:
        newest = MAX_ID if wanted.after is None else matches.tournament_of(connection, wanted.after)
        for among in history.candidates(connection, wanted):
            start = self._starts[among.tournament]
            is_in_time = start >= (wanted.since or "") and not (
                wanted.until and start >= wanted.until
            )
            if is_in_time and among.tournament <= newest:
                after = wanted.after if among.tournament == newest else None
                yield from shuffle.hits(among, wanted.outcome, after)
