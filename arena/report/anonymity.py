"""Aliases, so that a board can be published. An entrant keeps its alias throughout a database."""

import hashlib
import hmac
import re
from dataclasses import replace
from functools import cache
from itertools import count
from typing import Any

from sqlalchemy import Connection

from arena.report.contents import Contents
from arena.report.standings import Standings
from arena.tournament.formats.sequential_test import CAP, ERRORS, REPEATS
from arena_db.queries import ladders, tournaments
from arena_db.queries.tournaments import StoredTournament
from arena_db.records import MatchRecord, Row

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
        """What keeps a list of matches from showing the schedule's order."""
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
        return (
            list(map(self._renamed, value)) if isinstance(value, list) else value and self.of(value)
        )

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


def anonymised(contents: Contents, aliases: Aliases) -> Contents:
    """The contents under aliases. Whatever was in the order of the names is sorted anew."""

    def renamed(rows: Any) -> list[Row]:
        return sorted(map(aliases.row, rows), key=lambda row: (row["agent"], row.get("ply", 0)))

    def ranked(rows: Any) -> list[Row]:
        return sorted(renamed(rows), key=lambda r: (not r["rank"], r["group"] or 0, r["rank"] or 0))

    briefs = [
        each._replace(id=aliases.number(each.id), results=aliases.results(each.results))
        for each in contents.briefs
    ]
    swiss = [
        line._replace(
            agent=aliases.of(line.agent),
            rounds=[each and (aliases.of(each[0]), each[1]) for each in line.rounds],
        )
        for line in contents.swiss
    ]
    tuning = contents.tuning
    untitled = dict.fromkeys(("agent", "tuned"), "The agent is not named.") | {"start": "the start"}
    return replace(
        contents,
        standings=Standings(ranked(each.figures for each in contents.standings.rows)),
        pairings=sorted(renamed(contents.pairings), key=lambda row: row["opponent"]),
        briefs=sorted(briefs),
        forfeits=list(map(_without_reasons, renamed(contents.forfeits))),
        errors=aliases.row(contents.errors) | {"message": "the message is withheld."},
        stats={row["agent"]: row for row in renamed(contents.stats.values())},
        by_ply=renamed(contents.by_ply),
        bracket=list(map(aliases.row, contents.bracket)),
        swiss=sorted(swiss, key=lambda line: (-line.score, line.agent)),
        nash=ranked(contents.nash),
        tuning=tuning and tuning._replace(outcome=tuning.outcome | untitled),
        test=contents.test and _anonymous_test(contents.test, aliases),
    )


def _anonymous_test(test: Row, aliases: Aliases) -> Row:
    has_name = test["reason"] not in (None, CAP, ERRORS, REPEATS)
    reason = "an agent forfeited every match" if has_name else test["reason"]
    return test | {"new": aliases.of(test["new"]), "old": aliases.of(test["old"]), "reason": reason}


def _without_reasons(forfeits: Row) -> Row:
    withheld = forfeits | {"message": WITHHELD, "varies": False, "reasons": [], "unlisted": 0}
    return withheld | {"reasons": [withheld]}
