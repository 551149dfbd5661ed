"""The bundled games. Importing them must stay cheap: Numba loads only when a kernel is used."""

from typing import Any

import arena
from arena_games.connect4 import ConnectFour
from arena_games.tictactoe import TicTacToe


@arena.hookimpl
def arena_games() -> list[type[arena.Game[Any, Any]]]:
    return [
        TicTacToe,
        ConnectFour,
    ]
