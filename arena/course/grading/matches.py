"""The rubric's matches, as a ladder: so they resume, and only what has changed is played again."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from arena.api.errors import UsageError
from arena.api.limits import limits_given
from arena.course.grading.entrants import Candidate
from arena.course.grading.records import Records
from arena.course.grading.rubric import Criterion, Rubric
from arena.course.grading.terms import Terms
from arena.tournament import storage
from arena.tournament.draft import draft_of
from arena.tournament.execution import Execution
from arena.tournament.plan import Entrant, Plan
from arena.tournament.runner import play_draft
from arena_db.queries import overview, tournaments
from arena_db.records import Row


class Played(NamedTuple):
    """One match, for one student."""

    match: int
    round: int
    opponent: str | None
    """None in a game for one."""
    score: float
    payoff: float
    forfeit: str | None


class Matches:
    def __init__(self, rubric: Rubric, terms: Terms, students: Sequence[Candidate]) -> None:
        self._name, self._terms = rubric.name, terms
        self._students = [each for each in students if each.agent]
        self._rounds = self._rounds_by_opponent(rubric.criteria)
        self._labels = {each.label for each in self._students}
        self._played: dict[str, list[Played]] = {}
        self.tournament: int | None = None

    def play(self, execution: Execution, records: Records, *, progress: bool) -> None:
        if not (self._rounds and self._students):
            return
        plan = self._plan(self._ladder_name(execution.database, records))
        draft = draft_of(plan, execution.database, self._terms.catalog)
        self.tournament = play_draft(plan, draft, execution, progress=progress)
        with storage.reading(execution.database) as connection:
            for seats in overview.seats_by_match(connection, self.tournament):
                self._note(seats)

    def of(self, label: str) -> list[Played]:
        """A student's matches that the rubric asks for. The ladder may hold more, from before."""
        caps = {self._label(text): rounds for text, rounds in self._rounds.items()}
        most = max(self._rounds.values(), default=0)
        played = self._played.get(label, [])
        return [each for each in played if each.round <= caps.get(each.opponent or "", most)]

    def against(self, label: str, criterion: Criterion) -> list[Played]:
        """In a game for one, each match is scored against the opponent's with the same dice."""
        own = [each for each in self.of(label) if each.round <= criterion.rounds]
        opponent = self._label(criterion.opponent)
        if self._terms.game.players > 1:
            return [each for each in own if each.opponent == opponent]
        theirs = {each.round: each.payoff for each in self._played.get(opponent, ())}
        return [
            each._replace(score=0 if each.forfeit else _score(each.payoff, theirs[each.round]))
            for each in own
            if each.round in theirs
        ]

    def _rounds_by_opponent(self, criteria: Sequence[Criterion]) -> dict[str, int]:
        catalog, game, rounds = self._terms.catalog, self._terms.game, dict[str, int]()
        playing = [each for each in criteria if each.kind in ("beats", "no_forfeit")]
        if playing and game.players > 2:
            raise UsageError(
                f"{game.name} has {game.players} seats, so students would meet each other",
                hint="grade it with two, or without beats and no_forfeit",
            )
        for each in (each for each in playing if each.opponent):
            catalog.player(each.opponent, game)
            rounds[each.opponent] = max(each.rounds, rounds.get(each.opponent, 0))
        if playing and not rounds:
            sparring = catalog.experts("advise", game)[-1]
            rounds[sparring.text] = max(each.rounds for each in playing)
        return rounds

    def _label(self, opponent: str) -> str:
        return f"{opponent} (reference)" if opponent in self._labels else opponent

    def _plan(self, name: str) -> Plan:
        references = [
            Entrant(text, name=self._label(text), rounds=rounds)
            for text, rounds in self._rounds.items()
        ]
        students = [Entrant(e.agent.text, name=e.label) for e in self._students if e.agent]
        labels = [str(each.name) for each in references]
        return replace(
            self._terms.plan,
            agents=[*references, *students],
            name=name,
            ladder=True,
            common_seeds=True,
            rounds=max(self._rounds.values()),
            gauntlet=labels if self._terms.game.players > 1 else None,
        )

    def _ladder_name(self, database: Path, records: Records) -> str:
        """The rubric's name. Under other terms no match counts, so a new ladder is begun."""
        plan = self._terms.plan
        book = plan.openings_file and Path(plan.openings_file).read_bytes()
        openings = book, plan.openings, plan.opening_plies, plan.max_plies
        key = "ladder", self._name, self._terms.key, limits_given(plan.limits), openings
        if known := records.get(*key):
            return str(known)
        names = (self._name if number == 1 else f"{self._name}-{number}" for number in count(1))
        records.put(name := next(each for each in names if not _is_taken(each, database)), *key)
        return name

    def _note(self, seats: Sequence[Row]) -> None:
        for seat in (each for each in seats if each["payoff"] is not None):
            other = next((each["agent"] for each in seats if each is not seat), None)
            score = {"win": 1, "draw": 0.5, "loss": 0}[seat["outcome"]]
            played = Played(
                seat["id"], seat["round"], other, score, seat["payoff"], seat["forfeit"]
            )
            self._played.setdefault(seat["agent"], []).append(played)


def _score(payoff: float, other: float) -> float:
    return 0.5 if payoff == other else float(payoff > other)


def _is_taken(name: str, database: Path) -> bool:
    if not database.exists():
        return False
    with storage.reading(database) as connection:
        return bool(tournaments.named(connection, name))
