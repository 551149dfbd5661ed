"""What the referee writes down during a match, which becomes its record."""

import hashlib
from collections.abc import Sequence

from arena.api.errors import ArenaError
from arena.api.game import CHANCE
from arena.match import scoring
from arena.match.seats import MoveReply
from arena.match.spec import MatchSpec
from arena.match.stats import MAX_MOVE_TEXT, PV, path_text
from arena.process.forfeit import Forfeit, Resignation
from arena.text.escaping import storable
from arena_db.records import (
    LogRecord,
    MatchRecord,
    MoveRecord,
    ResultRecord,
    move_record,
    timestamp,
)


class Scoresheet:
    def __init__(self, spec: MatchSpec) -> None:
        self.forfeits: dict[int, Forfeit] = {}
        self.payoffs: tuple[float, ...] | None = None
        self.plies = 0
        self._spec = spec
        self._started_at = timestamp()
        self._ending = "error"
        self.moves: list[MoveRecord] = []
        self._errors: list[LogRecord] = []

    def add_move(self, seat: int, text: str, reply: MoveReply | None) -> None:
        """`reply` is None where no agent chose: chance, the opening, or a stand-in."""
        if not (0 < len(text) <= MAX_MOVE_TEXT and text.isprintable()):
            raise ArenaError(
                f"move_text gave {text!r:.60}", hint=f"give 1 to {MAX_MOVE_TEXT} printables"
            )
        self.plies += 1
        if reply is None:
            move = MoveRecord(self.plies, None if seat == CHANCE else seat, text)
        else:
            _, stats, (seconds, _, cpu_seconds), _ = reply
            # The columns are in the order of the statistics.
            move = move_record((self.plies, seat, text, seconds, *stats, cpu_seconds))
            if (path := stats[PV]) is not None:
                move = move._replace(pv=path_text(path))
        self.moves.append(move)

    def score(self, ending: str, payoffs: Sequence[float]) -> None:
        if ending == "forfeit" and not self._offences():
            ending = "resigned"
        self._ending, self.payoffs = ending, tuple(payoffs)

    def void(self, message: str, traceback: str | None = None) -> None:
        """The match broke through no agent's fault, so it counts for nobody."""
        self.forfeits.clear()
        self._errors.append(LogRecord(None, storable(message), traceback, None))

    def record(self, outputs: Sequence[str | None] = ()) -> MatchRecord:
        spec = self._spec
        return MatchRecord(
            spec.number,
            spec.round,
            self._ending,
            spec.opening.position,
            min(len(spec.opening.moves), self.plies),
            self._digest(),
            self._started_at,
            self._results(),
            tuple(self.moves),
            (*self._errors, *self._logs(outputs)),
        )

    def _offences(self) -> dict[int, Forfeit]:
        """The forfeits that are stored as such."""
        return {seat: each for seat, each in self.forfeits.items() if type(each) is not Resignation}

    def _results(self) -> tuple[ResultRecord, ...]:
        labels = [entrant.label for entrant in self._spec.seats]
        if self.payoffs is None:
            return tuple(ResultRecord(*each, None, None, None, None) for each in enumerate(labels))
        places = scoring.places(self.payoffs, self.forfeits)
        outcomes = scoring.outcomes(places, self.forfeits)
        kinds = {seat: forfeit.kind for seat, forfeit in self._offences().items()}
        return tuple(
            ResultRecord(
                seat, label, self.payoffs[seat], outcomes[seat], places[seat], kinds.get(seat)
            )
            for seat, label in enumerate(labels)
        )

    def _logs(self, outputs: Sequence[str | None]) -> list[LogRecord]:
        logs, offences = [], self._offences()
        for seat, output in enumerate(outputs):
            if forfeit := offences.get(seat):
                message = forfeit.advised(self._spec.seats[seat].agent.advice_if_late)
                logs.append(LogRecord(seat, message, forfeit.traceback, output))
            elif output:
                logs.append(LogRecord(seat, None, None, output))
        return logs

    def _digest(self) -> int:
        """Equal for two matches with the same agents in the same seats and the same moves."""
        labels = [entrant.label for entrant in self._spec.seats]
        played = labels, self._spec.opening.position, [move.move for move in self.moves]
        hashed = hashlib.blake2b(ascii(played).encode(), digest_size=8)
        return int.from_bytes(hashed.digest(), signed=True)
