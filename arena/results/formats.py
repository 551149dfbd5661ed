"""What a format makes of its stored matches: a knockout's bracket, and Swiss rounds."""

from typing import NamedTuple

from sqlalchemy import Connection

from arena.results.rows import TieRow
from arena.tournament.formats.duels import points_of, read_duels
from arena.tournament.formats.format import Format, ResultsSoFar
from arena.tournament.formats.knockout import EXTRA_PAIRS, Bracket, Knockout
from arena_db.queries.tournaments import StoredTournament
from arena_db.records import TournamentRecord

TIE_BREAK = (
    f"A level tie gets up to {EXTRA_PAIRS} extra pairs of matches, one at a time, "
    "and then goes to the better seed."
)

_STAGE_NAMES = {1: "final", 2: "semi-final", 4: "quarter-final"}


class SwissLine(NamedTuple):
    agent: str
    score: float
    """Its mean points for a round, by which it is paired."""
    rounds: list[tuple[str, float] | None]
    """Its opponent and its points in each finished round, or None for a bye."""


def stored_format(record: TournamentRecord) -> Format:
    from arena.tournament.formats.choice import format_of  # It loads every format.
    from arena.tournament.plan import from_json

    return format_of(from_json(record.plan), record.players)


def bracket_of(connection: Connection, stored: StoredTournament) -> list[TieRow]:
    """A row for each tie, or none if the tournament is no knockout."""
    if stored.record.plan.get("pairing") != "knockout":
        return []
    knockout = Knockout(len(stored.entrants), stored.record.plan["rounds"])
    bracket = Bracket(knockout, read_duels(ResultsSoFar(connection, stored.id)))
    labels: dict[int | None, str] = dict(enumerate(each.agent for each in stored.entrants))
    return [
        TieRow(
            stage=stage,
            name=_STAGE_NAMES.get(len(ties), f"last {2 * len(ties)}"),
            agents=[labels.get(side) for side in tie.sides],
            seeds=[None if side is None else side + 1 for side in tie.sides],
            points=[
                points_of(side, tie.duels) if tie.duels and side is not None else None
                for side in tie.sides
            ],
            matches=len(tie.duels),
            winner=labels.get(tie.winner),
            decided_by=tie.decided_by,
        )
        for stage, ties in enumerate(bracket.stages, 1)
        for tie in ties
    ]


def swiss_lines(connection: Connection, stored: StoredTournament) -> list[SwissLine]:
    """A line for each entrant, best score first, or none if no Swiss round is finished."""
    if stored.record.plan.get("pairing") != "swiss":
        return []
    from arena.tournament.formats.swiss import Swiss, score_of  # Other standings need less.

    swiss = Swiss(len(stored.entrants), stored.record.plan["rounds"], int(stored.record.seed))
    rounds = list(swiss.finished_rounds(read_duels(ResultsSoFar(connection, stored.id))))
    labels, lines = [each.agent for each in stored.entrants], []
    for entrant, label in enumerate(labels if rounds else ()):
        meetings = [round_.get(entrant) for round_ in rounds]
        played = [(labels[each.opponent], each.points) if each else None for each in meetings]
        lines.append(SwissLine(label, score_of(entrant, rounds), played))
    return sorted(lines, key=lambda line: -line.score)
