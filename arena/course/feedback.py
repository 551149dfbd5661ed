"""A page for each student. It is made from that student's grade and matches alone."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from arena.course.grading.records import Grade, Grading
from arena.discovery.catalog import Catalog
from arena.discovery.interface import Interface
from arena.discovery.spec import prepared_game
from arena.report.aliases import Aliases
from arena.report.redaction import redact
from arena.report.viewer import render_replay
from arena.text.templates import html_templates
from arena.tournament import storage
from arena.tournament.stored_game import stored_game
from arena_db.queries import matches, tournaments
from arena_db.records import MatchRecord

_MAX_FAILURES, _MAX_PRINTS, _MAX_PRINTED = 5, 3, 4_000

_templates = html_templates("arena.course", redact=redact)


def pages(grading: Grading, database: Path, replays: int) -> Iterator[tuple[Grade, str]]:
    template = _templates.get_template("feedback.html")
    nothing: dict[str, Any] = {"alias": None, "failures": [], "prints": [], "replays": []}
    if grading.tournament is None:
        for grade in grading.grades:
            yield grade, template.render(nothing, grading=grading, grade=grade)
        return
    with storage.reading(database) as connection:
        sections = _Sections(connection, grading, grading.tournament, replays)
        for grade in grading.grades:
            own = sections.of(grade) if grade.matches else nothing
            yield grade, template.render(own, grading=grading, grade=grade)


class _Sections:
    """The parts of a student's page that come from their matches."""

    def __init__(self, connection: Connection, grading: Grading, id_: int, replays: int) -> None:
        self._connection, self._replays = connection, replays
        stored = tournaments.load(connection, id_)
        self._aliases = Aliases(connection, stored)
        interface = Interface.checked(grading.library)
        catalog = Catalog([*grading.plugins, interface])
        self._game = prepared_game(stored_game(stored.record, catalog), "referee")
        self._students = {each.label for each in grading.grades}

    def of(self, grade: Grade) -> dict[str, Any]:
        records = {id_: self._own(id_, grade.label) for id_ in grade.matches}
        logs = [entry for record in records.values() for entry in record.logs]
        times = Counter(entry.message for entry in logs if entry.message)
        first = {entry.message: entry for entry in reversed(logs)}
        printed = list(dict.fromkeys(entry.output for entry in logs if entry.output))
        return {
            "alias": self._aliases.of(grade.label),
            "failures": [(first[text], count) for text, count in times.most_common(_MAX_FAILURES)],
            "prints": [redact(text, _MAX_PRINTED) for text in printed[:_MAX_PRINTS]],
            "replays": [self._replay(records[id_], grade) for id_ in grade.losses[: self._replays]],
        }

    def _own(self, match: int, label: str) -> MatchRecord:
        """A match with only this student's logs, and under an alias any other student."""
        record = matches.load(self._connection, match).record
        seat = next(each.seat for each in record.results if each.agent == label)
        results = tuple(
            each._replace(agent=self._aliases.of(each.agent))
            if each.agent in self._students - {label}
            else each
            for each in record.results
        )
        logs = tuple(entry for entry in record.logs if entry.seat == seat)
        return record._replace(results=results, logs=logs)

    def _replay(self, record: MatchRecord, grade: Grade) -> tuple[str, str]:
        own = next(each for each in record.results if each.agent == grade.label)
        others = ", ".join(each.agent for each in record.results if each is not own)
        ending = f"forfeited ({own.forfeit})" if own.forfeit else "lost"
        against = f" against {others}" if others else ""
        title = f"Round {record.round}{against}: {ending} after move {len(record.moves)}"
        return title, render_replay(self._game, record)
