"""The program that runs in an agent's process. It holds one plugin's code and no secret."""

import threading
from collections.abc import Sequence
from typing import Any

from arena.discovery.plugin_server import enter_folder
from arena.discovery.spec import Spec, prepared_game
from arena.match.player import MoveRequest, Player, Seeds
from arena.process.server import Server, serve


class AgentServer(Server):
    _game: Spec
    _player: Player

    def boot(self, game: Spec, memory: int) -> None:
        self._game = game
        prepared_game(game, "agent")
        super().boot(game, memory)

    def start(self, agent: Spec, seat: int, seeds: Seeds) -> None:
        enter_folder(agent.source)
        self._player = Player(self._game, agent, seat, seeds)
        self._player.start()

    def choose(self, request: MoveRequest) -> dict[str, Any]:
        return self._player.choose(request)

    def finish(self, payoffs: Sequence[float] | None) -> bool:
        """Returns whether the process is idle, and so fit to wait for another match."""
        try:
            self._player.finish(payoffs)
        finally:
            self._end_output()
        return threading.active_count() == 1


def main() -> None:
    serve(AgentServer)
