"""An agent that relays its match to a program."""

import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from arena.api.agent import Agent
from arena.api.game import AnyGame
from arena.api.turn import Seen, Turn
from arena.programs import lines
from arena.programs.process import FLUSH, Process, find_command

_SEED_BITS = 31


class Program(Agent):
    """An agent that is a program, which speaks lines of text. Each match starts it anew.

    :param command: the program and its arguments. It is not run through a shell.
    :param options: each is sent to the program, before `start`.
    """

    _runs_foreign_code = True
    _advice_if_late = FLUSH
    _folder = Path()
    """Where it runs."""

    def __init__(self, command: str, **options: Any) -> None:
        self._command = find_command(command, self._folder.absolute())
        self._options = options
        self._process: Process | None = None
        self._moves_told = 0
        self._began_elsewhere: bool | None = None

    def start(self, game: AnyGame, seat: int) -> None:
        self._process = Process(self._command, self._folder)
        self._close = weakref.finalize(self, self._process.close)  # `finish` may never be called.
        with self._talking() as process:
            options = [lines.option_line(*each) for each in self._options.items()]
            process.send([*options, lines.line("start", game.name, seat, game.players)])
            next(word for word, _ in process.answers("ready") if word == "ready")

    def choose(self, turn: Turn) -> Any:
        if self._process is None:
            self.start(turn.game, turn.seat)
        with self._talking() as process:
            process.send([*self._news(turn), *lines.turn_lines(turn)])
            answer = lines.read_answers(process.answers("move"), turn.stats)
        return lines.read_move(answer, turn)

    def _has_ended(self, history: Sequence[Seen]) -> None:
        if self._process:
            self._process.send(lines.moved_lines(history[self._moves_told :]))

    def finish(self, payoffs: Sequence[float]) -> None:
        if self._process:
            with self._talking() as process:
                process.send([lines.line("end", *payoffs)])
                process.close(patiently=True)
            self._process = None
            self._close.detach()

    def _news(self, turn: Turn) -> Iterator[str]:
        game, history = turn.game, turn.history
        if self._began_elsewhere is None:
            yield lines.line("seed", turn.rng.getrandbits(_SEED_BITS))
            is_usual = game.hidden or lines.follows_from_the_start(game, history, turn.view)
            self._began_elsewhere = not is_usual
        yield from lines.moved_lines(history[self._moves_told :])
        self._moves_told = len(history)
        if self._began_elsewhere and (position := game.position_text(turn.view)) is not None:
            yield lines.line("position", position)

    @contextmanager
    def _talking(self) -> Iterator[Process]:
        assert self._process
        try:
            yield self._process
        except BaseException:
            self._process = None
            self._close()
            raise
