"""What is stored, as plain data. Fields are named for their columns."""

from collections.abc import Mapping
from datetime import UTC, datetime
from functools import partial
from typing import Any, NamedTuple

Row = dict[str, Any]


def timestamp(moment: datetime | None = None) -> str:
    """A time, by default now, in UTC and in the form that SQLite's date functions read."""
    moment = datetime.now(UTC) if moment is None else moment.astimezone(UTC)
    return moment.replace(tzinfo=None).isoformat(" ", "milliseconds")


class MoveRecord(NamedTuple):
    ply: int
    seat: int | None
    move: str
    seconds: float | None = None
    nodes: int | None = None
    leaves: int | None = None
    cutoffs: int | None = None
    depth: int | None = None
    value: float | None = None
    pv: str | None = None
    ends_in: int | None = None
    table_hits: int | None = None
    quiescence_nodes: int | None = None
    selective_depth: int | None = None
    extra: Mapping[str, Any] | None = None
    cpu_seconds: float | None = None


move_record = partial(tuple.__new__, MoveRecord)
"""Makes a `MoveRecord` from a tuple of all its fields, quickly."""


class ResultRecord(NamedTuple):
    seat: int
    agent: str
    payoff: float | None
    outcome: str | None
    place: int | None
    forfeit: str | None


class LogRecord(NamedTuple):
    seat: int | None
    message: str | None
    traceback: str | None
    output: str | None


class MatchRecord(NamedTuple):
    number: int
    round: int
    ending: str
    position: str | None
    opening_plies: int
    digest: int
    started_at: str
    results: tuple[ResultRecord, ...]
    moves: tuple[MoveRecord, ...]
    logs: tuple[LogRecord, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        """The moves travel as plain tuples, which are pickled several times as fast."""
        *head, moves, logs = self
        return _unpickled_match, (head, [*map(tuple, moves)], logs)


def _unpickled_match(head: list[Any], moves: list[Any], logs: Any) -> MatchRecord:
    return MatchRecord._make((*head, tuple(map(move_record, moves)), logs))


class EntrantRecord(NamedTuple):
    agent: str
    name: str
    plugin: str
    options: Mapping[str, Any]
    fingerprint: str
    limits: Mapping[str, Any]
    files: Mapping[str, str] | None = None
    """The hash of each file behind the fingerprint. The first release stored none."""


class TournamentRecord(NamedTuple):
    name: str | None
    game: str
    game_name: str
    game_plugin: str
    game_options: Mapping[str, Any]
    game_fingerprint: str
    rules_version: int
    players: int
    ranked_by_payoff: bool
    seed: str
    size: int
    plan: Mapping[str, Any]
    versions: Mapping[str, str]
    game_files: Mapping[str, str] | None = None
