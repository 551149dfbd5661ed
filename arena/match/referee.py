"""The referee owns the state, asks the seats for moves, and checks each against its own list."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from random import Random
from typing import Any

from arena.api.errors import ArenaError
from arena.api.game import CHANCE, legal_moves
from arena.api.limits import WATCHDOG
from arena.discovery.spec import Spec, prepared_game
from arena.match import scoring
from arena.match.adjudication import Adjudicator
from arena.match.clock import Clock
from arena.match.local_seat import LocalSeat
from arena.match.player import MoveRequest, Seeds
from arena.match.process_seat import ProcessSeat
from arena.match.scoresheet import Scoresheet
from arena.match.seats import MoveReply, Seat
from arena.match.spec import MatchSpec, ResolvedEntrant, derive_seed
from arena.match.steps import (
    Opening,
    Step,
    movers,
    random_move,
    random_step,
    reach,
    seen_by,
    step,
)
from arena.process.alarm import Overdue, alarm
from arena.process.forfeit import Forfeit
from arena.process.isolation import Isolation
from arena.text.tracebacks import describe_error, plugin_traceback
from arena_db.records import MatchRecord


def play_match(spec: MatchSpec) -> MatchRecord:
    """Play one match. This is all that a worker does, here or on a cluster."""
    seats = [take_seat(spec.game, entrant, spec.isolation) for entrant in spec.seats]
    return Referee(spec, seats).run()


def take_seat(game: Spec, entrant: ResolvedEntrant, isolation: Isolation) -> Seat:
    if isolation == "none":
        return LocalSeat(game, entrant)
    return ProcessSeat(game, entrant, sandboxed=isolation == "sandbox")


class Referee:
    def __init__(self, spec: MatchSpec, seats: Sequence[Seat]) -> None:
        self._spec = spec
        self._game = prepared_game(spec.game, "referee")
        self._seats = seats
        self._clocks = [Clock(entrant.limits) for entrant in spec.seats]
        self._news: list[list[tuple[int, str]]] = [[] for _ in seats]
        self._sheet = Scoresheet(spec)
        self._patience = max(each.limits.watchdog or WATCHDOG for each in spec.seats)

    def run(self) -> MatchRecord:
        sheet = self._sheet
        try:
            self._start_seats()
            ending, payoffs = self._play()
            alarm.game_step = None
            sheet.score(ending, scoring.penalised(self._game, payoffs, sheet.forfeits))
        except (Exception, SystemExit, Overdue) as error:
            alarm.game_step = None
            hung = f"the game took over {self._patience:g} s for one move (--watchdog)"
            message = hung if isinstance(error, Overdue) else describe_error(error)
            sheet.void(message, plugin_traceback(error))
        seats = zip(self._seats, self._news, strict=True)
        return sheet.record([seat.finish(sheet.payoffs, news) for seat, news in seats])

    def _start_seats(self) -> None:
        spec = self._spec
        for index, seat in enumerate(self._seats):
            stream = spec.streams[index] if spec.streams else spec.number
            own, shared = (derive_seed(spec.seed, use, stream, index) for use in Seeds._fields)
            try:
                seat.start(index, Seeds(own, shared))
            except Forfeit as forfeit:
                self._sheet.forfeits[index] = forfeit

    def _play(self) -> tuple[str, Sequence[float]]:
        game, sheet = self._game, self._sheet
        alarm.game_step = [self._patience]
        state, steps = _opening_steps(self._spec.game, self._spec.opening)
        for taken in steps:
            self._announce(taken, [None] * len(taken.movers))
        forfeits, max_plies, seats = sheet.forfeits, self._spec.max_plies, range(game.players)
        rules = self._spec.adjudication
        adjudicator = Adjudicator(rules, game) if rules else None
        # One comparison a move stands for both ways to stop early.
        may_stop_from = 0 if adjudicator else max_plies
        while not (forfeits and scoring.is_decided_by_forfeit(game, forfeits)):
            if game.is_over(state):
                return "forfeit" if forfeits else "played", scoring.final_payoffs(game, state)
            if sheet.plies >= may_stop_from:
                if adjudicator and (agreed := adjudicator.payoffs(sheet.moves)):
                    return "adjudicated", agreed
                if sheet.plies >= max_plies:
                    return "forfeit" if forfeits else "capped", scoring.level_payoffs(game)
            seat = game.to_move(state)
            if type(seat) is int and seat in seats and not (game.hidden or forfeits):
                state = self._play_in_the_open(state, seat)
            else:
                state = self._play_node(state)
        return "forfeit", scoring.level_payoffs(game)

    def _play_in_the_open(self, state: Any, seat: int) -> Any:
        """The commonest node, made quick: one seat moves, and all see it."""
        game = self._game
        move, reply = self._decide(state, seat)
        if reply is None and scoring.is_decided_by_forfeit(game, self._sheet.forfeits):
            return state
        after, text = game.play(state, move), game.move_text(move)
        self._sheet.add_move(seat, text, reply)
        for news in self._news:
            news.append((seat, text))
        return after

    def _play_node(self, state: Any) -> Any:
        """Every move of a simultaneous node is in before any is played or announced."""
        seats = movers(self._game, state)
        moves, replies = zip(*[self._decide(state, seat) for seat in seats], strict=True)
        if scoring.is_decided_by_forfeit(self._game, self._sheet.forfeits):
            return state
        self._announce(taken := step(self._game, state, seats, moves), replies)
        return taken.after

    @cached_property
    def _dice(self) -> Random:
        """By the round and not the match, so that every seating gets the same dice."""
        return Random(derive_seed(self._spec.seed, "chance", self._spec.round))

    @cached_property
    def _stand_in(self) -> Random:
        return Random(derive_seed(self._spec.seed, "stand-in", self._spec.number))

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
            alarm.game_step = [self._patience]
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
        request = MoveRequest(game.view(state, seat), moves, self._news[seat], clock.budget)
        self._news[seat] = []
        alarm.game_step = None
        try:
            reply = self._seats[seat].choose(request, clock.allowance)
        finally:
            alarm.game_step = [self._patience]
        if clock.is_running:
            _, charged, _ = reply.timing
            clock.spend(charged)
        return reply.move, reply

    def _announce(self, taken: Step, replies: Sequence[MoveReply | None]) -> None:
        for seat, move, reply in zip(taken.movers, taken.moves, replies, strict=True):
            self._sheet.add_move(seat, self._game.move_text(move), reply)
        for seat, news in enumerate(self._news):
            if self._game.hidden or seat == 0:  # In an open game every seat sees the same.
                seen = [(mover, text) for mover, text in seen_by(self._game, taken, seat)]
            news += seen


@lru_cache(8)
def _opening_steps(game: Spec, opening: Opening) -> tuple[Any, list[Step]]:
    """All the matches of a round begin alike."""
    return reach(prepared_game(game, "referee"), opening)
