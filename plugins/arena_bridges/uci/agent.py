"""A chess engine as an agent. Each match has a process of its own."""

import os
import shutil
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import arena
from arena_bridges.uci.info import SearchInfo

if TYPE_CHECKING:
    import chess.engine

    from arena_bridges.uci.engine import Engine

# In a match the referee's limits come first. These limits apply where there is no referee.
_TIME_TO_START = 60.0
_TIME_TO_TRY_OPTIONS = 3.0
_GRACE = 10.0
_SHARE_OF_CAP = 0.95  # The rest is for the reply.
_DEBIAN_GAMES = ("/usr/games", "/usr/local/games")


class UCI(arena.Agent):
    """A chess engine that speaks UCI: `uci:command=stockfish,elo=1500`.

    `elo` limits its strength. Other options are the engine's own, as in `hash=64,skill_level=3`.
    """

    name = "uci"
    plays = arena.Trait.NONE
    games = ("chess",)

    def __init__(self, command: str = "stockfish", elo: int | None = None, **options: str) -> None:
        arena._require_extra("chess", "chess", self.name)
        self._command = _find(command)
        self.program = self._command[0]
        self._elo, self._options = elo, options
        self._engine: Engine | None = None
        self._board: chess.Board | None = None
        self._moves_seen = 0

    def prepare(self, game: Any) -> None:
        """Refuse a wrong option now. An engine that hangs or dies is left to forfeit."""
        if self._options or self._elo is not None:
            try:
                self._launch(_TIME_TO_TRY_OPTIONS)
            except arena.ArenaError as error:
                if isinstance(error, arena.UsageError):
                    raise
            self.finish(())

    def start(self, game: Any, seat: int) -> None:
        self._launch(_TIME_TO_START)

    def choose(self, turn: arena.Turn) -> str:
        engine, budget = self._engine or self._launch(_TIME_TO_START), turn.budget
        seconds = budget.seconds if budget.clock is None else budget.clock
        board, wait = self._catch_up(turn), None if seconds is None else seconds + _GRACE
        with self._closing_on_failure():
            move, info = engine.play(board, _limit(turn), wait)
        _report(info, move, turn)
        return move

    def finish(self, payoffs: Sequence[float]) -> None:
        if self._engine is not None:
            self._engine = None
            self._close()

    def _launch(self, seconds: float) -> "Engine":
        from arena_bridges.uci.engine import Engine

        self.finish(())
        engine = self._engine = Engine(self._command)
        # An agent may be dropped with no call to `finish`.
        self._close = weakref.finalize(self, engine.close)
        with self._closing_on_failure():
            engine.open(seconds)
            engine.new_game(self._options, self._elo, seconds)
        return engine

    @contextmanager
    def _closing_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.finish(())
            raise

    def _catch_up(self, turn: arena.Turn) -> "chess.Board":
        """The position with the moves that led to it, so that the engine sees repetitions."""
        import chess

        board, now = self._board or chess.Board(), chess.Board(turn.game.position_text(turn.state))
        with suppress(ValueError):  # The match began at a position of its own.
            for seen in turn.history[self._moves_seen :]:
                board.push_uci(seen.move)
        self._board = board if board.fen() == now.fen() else now
        self._moves_seen = len(turn.history)
        return self._board


def _find(command: str) -> list[str]:
    """The program and its arguments. A path with spaces in it needs no quotes."""
    path = os.pathsep.join([*os.get_exec_path(), *_DEBIAN_GAMES])

    def which(name: str) -> str | None:
        return shutil.which(os.path.expanduser(name), path=path)  # noqa: PTH111

    if program := which(command):
        return [program]
    first, *arguments = arena.split_command(command) or [""]
    if program := which(first):
        return [program, *arguments]
    raise ValueError(f"there is no program {first[:100]!r}; install it, or give its full path")


def _limit(turn: arena.Turn) -> "chess.engine.Limit":
    """The budget as a UCI limit. A seat knows only its own clock, so both sides get that."""
    from chess.engine import Limit

    budget = turn.budget
    limit = Limit(nodes=budget.nodes, depth=budget.depth)
    if budget.clock is not None:
        limit.white_clock = limit.black_clock = budget.clock
        limit.white_inc = limit.black_inc = budget.increment
        # The engine shares out its own clock, and a move time only caps what it takes.
        if budget.move_time is not None and budget.move_time < budget.clock:
            limit.time = budget.move_time * _SHARE_OF_CAP
    elif budget.seconds is not None:
        limit.time = turn.seconds_left
    return limit


def _report(info: SearchInfo, move: str, turn: arena.Turn) -> None:
    """Copy the engine's statistics to the turn, with centipawns on the game's own scale."""
    stats, line = turn.stats, info.line_of(move)
    game: Any = turn.game
    stats.nodes, stats.depth, stats.selective_depth = info.nodes, line.depth, line.selective_depth
    stats.pv = line.pv
    if (mate := line.mate) is not None:
        stats.value, stats.ends_in = (1, 2 * mate - 1) if mate > 0 else (-1, -2 * mate)
    elif line.centipawns is not None:
        stats.value = game.worth(line.centipawns)
