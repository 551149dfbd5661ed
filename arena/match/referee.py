"""The referee owns the state, asks the seats for moves, and checks each against its own list."""

from collections.abc import Sequence
from random import Random
from typing import Any

from arena.api.errors import ArenaError, UsageError
from arena.api.game import CHANCE, find_move, legal_moves
from arena.api.limits import WATCHDOG
from arena.api.turn import Seen
from arena.discovery.spec import prepared_game
from arena.match import scoring
from arena.match.clock import Clock
from arena.match.player import MoveRequest, Seeds
from arena.match.scoresheet import Scoresheet
from arena.match.seats import MoveReply, Seat, take_seat
from arena.match.spec import MatchSpec, derive_seed
from arena.match.steps import (
    Step,
    first_state,
    movers,
    random_move,
    random_step,
    replay,
    seen_by,
    step,
)
from arena.process.alarm import Overdue, alarm
from arena.process.deadline import Deadline
from arena.process.forfeit import Forfeit
from arena.text.tracebacks import describe_error, plugin_traceback
from arena_db.records import MatchRecord


def play_match(spec: MatchSpec) -> MatchRecord:
    """Play one match. This is all that a worker does, here or on a cluster."""
    seats = [take_seat(spec.game, entrant, spec.isolation) for entrant in spec.seats]
    return Referee(spec, seats).run()


class Referee:
    def __init__(self, spec: MatchSpec, seats: Sequence[Seat]) -> None:
        self._spec = spec
        self._game = prepared_game(spec.game, "referee")
        self._seats = seats
        self._clocks = [Clock(entrant.limits) for entrant in spec.seats]
        self._news: list[list[Seen]] = [[] for _ in seats]
        self._sheet = Scoresheet(spec)
        # By the round and not the match, so that every seating gets the same dice.
        self._dice = Random(derive_seed(spec.seed, "chance", spec.round))
        self._stand_in = Random(derive_seed(spec.seed, "stand-in", spec.number))
        self._patience = max(each.limits.watchdog or WATCHDOG for each in spec.seats)

    def run(self) -> MatchRecord:
        sheet = self._sheet
        try:
            self._start_seats()
            ending, payoffs = self._play()
            alarm.deadline = None
            sheet.score(ending, scoring.penalised(self._game, payoffs, sheet.forfeits))
        except (Exception, SystemExit, Overdue) as error:
            alarm.deadline = None
            hung = f"the game took over {self._patience:g} s for one move (--watchdog)"
            message = hung if isinstance(error, Overdue) else describe_error(error)
            sheet.void(message, plugin_traceback(error))
        return sheet.record([seat.finish(sheet.payoffs) for seat in self._seats])

    def _start_seats(self) -> None:
        spec = self._spec
        for index, seat in enumerate(self._seats):
            own, shared = (derive_seed(spec.seed, use, spec.number, index) for use in Seeds._fields)
            try:
                seat.start(index, Seeds(own, shared))
            except Forfeit as forfeit:
                self._sheet.forfeits[index] = forfeit

    def _play(self) -> tuple[str, Sequence[float]]:
        game, sheet = self._game, self._sheet
        self._time_the_game()
        state = first_state(game, self._spec.opening.position)
        for taken in replay(game, state, self._spec.opening.moves):
            state = self._announce(taken, [None] * len(taken.movers))
        while not scoring.is_decided_by_forfeit(game, sheet.forfeits):
            if game.is_over(state):
                return "forfeit" if sheet.forfeits else "played", scoring.final_payoffs(game, state)
            if sheet.plies >= self._spec.max_plies:
                return "forfeit" if sheet.forfeits else "capped", scoring.level_payoffs(game)
            # Every move of a simultaneous node is in before any is played or announced.
            seats = movers(game, state)
            moves, replies = zip(*[self._decide(state, seat) for seat in seats], strict=True)
            if not scoring.is_decided_by_forfeit(game, sheet.forfeits):
                state = self._announce(step(game, state, seats, moves), replies)
        return "forfeit", scoring.level_payoffs(game)

    def _decide(self, state: Any, seat: int) -> tuple[Any, MoveReply | None]:
        if seat == CHANCE:
            return random_move(self._game, state, seat, self._dice), None
        if seat not in self._sheet.forfeits:
            try:
                return self._ask(state, seat)
            except Forfeit as forfeit:
                self._sheet.forfeits[seat] = forfeit
            if self._sheet.forfeits[seat].kind == "crash":
                self._try_the_game(state, seat)
        return random_move(self._game, state, seat, self._stand_in), None

    def _try_the_game(self, state: Any, seat: int) -> None:
        """A search may have crashed on the game's own fault. The agent's word on that is worth
        nothing, so play on at random: if the game fails here too, the match is an error."""
        game, rng = self._game, Random(0)
        for _ in range(self._spec.max_plies):
            self._time_the_game()
            if game.is_over(state):
                scoring.final_payoffs(game, state)
                return
            game.evaluate(state, seat)
            state = random_step(game, state, rng).after

    def _ask(self, state: Any, seat: int) -> tuple[Any, MoveReply]:
        game, clock = self._game, self._clocks[seat]
        moves = legal_moves(game, state, seat)
        if not moves:
            raise ArenaError(
                "moves gave none though the game is not over", hint="add a pass, or end it"
            )
        request = MoveRequest(
            game.view(state, seat), moves, tuple(self._news[seat]), clock.budget()
        )
        self._news[seat].clear()
        alarm.deadline = None
        try:
            reply = self._seats[seat].choose(request, *clock.allowance())
        finally:
            self._time_the_game()
        clock.spend(reply.seconds, reply.charged)
        try:
            return find_move(game, moves, reply.move, exact=True), reply
        except UsageError as error:
            raise Forfeit("illegal", str(error)) from None

    def _announce(self, taken: Step, replies: Sequence[MoveReply | None]) -> Any:
        for seat, move, reply in zip(taken.movers, taken.moves, replies, strict=True):
            self._sheet.add_move(seat, self._game.move_text(move), reply)
        for seat, news in enumerate(self._news):
            if self._game.hidden or seat == 0:  # In an open game every seat sees the same.
                seen = seen_by(self._game, taken, seat)
            news += seen
        return taken.after

    def _time_the_game(self) -> None:
        alarm.deadline = Deadline(self._patience)
