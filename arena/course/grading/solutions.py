"""Which moves are right in a file's positions: those that it lists, or those that lose nothing."""

import logging
import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from arena.api.errors import UsageError, usage_error
from arena.course.grading.records import Records
from arena.course.grading.terms import Terms
from arena.match.steps import Opening, reach
from arena.study.analysis import seat_to_move
from arena.study.solving import Solver, Unsolved
from arena.text.files import MAX_FILE_BYTES
from arena.tournament.books import entries_in

SOLVING_SECONDS = 10.0

_BEST_MOVES = re.compile(r"[\s;]+bm\s+([^;]+);?")

log = logging.getLogger("arena")


class Problem(NamedTuple):
    text: str
    opening: Opening
    answers: frozenset[str]
    """The moves that the file lists after `bm`, if any."""


class Solutions:
    def __init__(self, path: Path, terms: Terms, records: Records) -> None:
        self._terms, self._records = terms, records
        self.problems: list[Problem] = []
        self._unsolved: set[Opening] = set()
        game = terms.game
        for entry in entries_in(game, path, MAX_FILE_BYTES):
            listed = _BEST_MOVES.search(entry.text)
            entry = entry._replace(text=entry.text[: listed.start()] if listed else entry.text)
            state, _ = reach(game, opening := entry.read(game))
            try:
                seat_to_move(game, state)
                words = listed[1].replace(",", " ").split() if listed else ()
                answers = frozenset(game.move_text(game.read_move(state, each)) for each in words)
                if not answers:
                    self._value(opening)
            except (ValueError, Unsolved) as error:
                refusal = usage_error(error, f"{entry.place}: ").problem
                raise UsageError(
                    refusal, hint="mend it, or list its right moves after bm"
                ) from None
            self.problems.append(Problem(entry.text, opening, answers))

    def is_right(self, problem: Problem, move: str) -> bool:
        """Only the moves that a student has chosen are solved."""
        if problem.answers:
            return move in problem.answers
        game, before = self._terms.game, problem.opening
        after = before._replace(moves=(*before.moves, move))
        seat, state = game.to_move(reach(game, before)[0]), reach(game, after)[0]
        if game.is_over(state):
            return game.payoffs(state)[seat] == self._value(before)
        if after in self._unsolved:
            return False
        try:
            value = self._value(after)
        except Unsolved:
            self._unsolved.add(after)
            log.warning(f"{problem.text}: {move} is not solved in time, so it counts as wrong")
            return False
        return (value if game.to_move(state) == seat else -value) == self._value(before)

    def _value(self, opening: Opening) -> float:
        """Only a solution is kept, so the next grading tries again what took too long."""
        key = "exact value", self._terms.key, opening
        if (known := self._records.get(*key)) is None:
            known = self._solver.solve(opening, SOLVING_SECONDS)["value"]
            self._records.put(known, *key)
        return float(known)

    @cached_property
    def _solver(self) -> Solver:
        return Solver(self._terms.catalog, self._terms.spec)
