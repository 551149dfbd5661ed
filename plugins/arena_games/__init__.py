"""The bundled games. Importing them must stay cheap: Numba loads only when a kernel is used."""

from typing import Any

import arena
from arena_games.backgammon.game import Backgammon
from arena_games.battleship.game import Battleship
from arena_games.checkers import Checkers
from arena_games.chess import Chess
from arena_games.connect4 import ConnectFour
from arena_games.othello import Othello
from arena_games.pig import Pig
from arena_games.poker.holdem import Holdem
from arena_games.poker.kuhn import Kuhn
from arena_games.poker.leduc import Leduc
from arena_games.repeated.cournot import Cournot
from arena_games.repeated.dilemma import Dilemma
from arena_games.repeated.rps import RockPaperScissors
from arena_games.tictactoe import TicTacToe
from arena_games.tree import Tree
from arena_games.twenty48 import Twenty48


@arena.hookimpl
def arena_games() -> list[type[arena.Game[Any, Any]]]:
    return [
        TicTacToe,
        ConnectFour,
        Tree,
        Othello,
        Checkers,
        Chess,
        Backgammon,
        Pig,
        Twenty48,
        Kuhn,
        Leduc,
        Holdem,
        Battleship,
        RockPaperScissors,
        Dilemma,
        Cournot,
    ]
