"""The program that runs in an agent's process. It holds one plugin's code and no secret."""

import random
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from arena.api.turn import Budget
from arena.discovery.home import home_of
from arena.discovery.libraries import import_libraries
from arena.discovery.plugin import load_plugin
from arena.discovery.recorder import Recorder
from arena.discovery.spec import Arguments, Spec, prepared_game
from arena.match.player import News, Player, Seeds, Traced
from arena.process.server import Server, serve


class AgentServer(Server):
    """Messages are plain tuples, which are several times quicker to pickle than named ones."""

    _player: Player
    _budget: Budget

    @staticmethod
    def preload(*trusted: Any) -> None:
        game, libraries, installed_plugins = trusted
        random.seed(0)  # For tables that a module draws as it is imported.
        prepared_game(game, "agent")
        import_libraries(libraries)
        for source in installed_plugins:
            with suppress(Exception):  # `start` will meet it again, and forfeit.
                load_plugin(source)

    def enrol(self, game: Spec, agent: Spec, cpu_time: float | None) -> None:
        """Set the game and the agent, for the rest of this process's life."""
        if agent.source.is_drop_in:
            (home := home_of(agent.source)).watch(agent.files)
            home.__enter__()
        self._player = Player(game, agent, cpu_time)

    def start(self, seat: int, tuned: Arguments, *seeds: int) -> bool:
        """Returns whether the agent has a `finish` of its own."""
        return self._player.start(seat, Seeds(*seeds), tuned)

    def choose(
        self, view: Any, moves: Any, news: Any, budget: tuple[Any, ...] | None, traced: Traced
    ) -> list[Any]:
        """`budget` is None where it is the same as for the last move."""
        if budget:
            self._budget = Budget(*budget)
        return self._player.choose(view, moves, news, self._budget, traced)

    def finish(self, payoffs: Sequence[float] | None, news: News = ()) -> bool:
        """Returns whether the process is idle, and so fit to wait for another match."""
        self._player.finish(payoffs, news)
        return threading.active_count() == 1

    def _end_request(self) -> None:
        if Recorder.current:
            Recorder.current.end_call()


def main() -> None:
    serve(AgentServer())
