"""OpenSpiel's own MCTS bot, as an outside opponent for the arena's agents."""

from contextlib import suppress
from typing import Any

import arena
from arena import Trait
from arena_bridges.openspiel.game import OpenSpiel

_MEGABYTES = 256
_MAX_SIMULATIONS = 2**31 - 1
_MAX_ROLLOUTS = 1_000
_SHARE_FOR_PACE, _SHARE_AT_PACE = 0.05, 0.7
_NO_CLOCK = -1.0
_OTHELLO_MOVES = [*(column + row for row in "12345678" for column in "abcdefgh"), "pass"]


class OpenSpielMCTS(arena.Agent):
    """OpenSpiel's MCTS bot in C++, for its own open games and for connect4 and othello.

    The options are the bot's own, with the defaults of OpenSpiel's example.
    """

    name = "openspiel_mcts"
    plays = Trait.CHANCE | Trait.GENERAL_SUM | Trait.SOLO | Trait.MULTIPLAYER
    games = ("openspiel", "connect4", "othello")

    def __init__(self, uct_c: float = 2.0, rollouts: int = 1, solve: bool = True) -> None:
        arena._require_extra("pyspiel", "openspiel", self.name)
        if uct_c < 0 or not 1 <= rollouts <= _MAX_ROLLOUTS:
            raise ValueError(f"uct_c is at least 0, and rollouts runs from 1 to {_MAX_ROLLOUTS:,}")
        self._uct_c, self._rollouts, self._solve = uct_c, rollouts, solve

    @classmethod
    def objection(cls, game: Any) -> str | None:
        if isinstance(game, OpenSpiel):
            pays_early = game.rules.get_type().reward_model.name != "TERMINAL"
            return "it plays only games that pay at the end" if pays_early else None
        return "OpenSpiel's Othello pays only for winning" if game.ranked_by_payoff else None

    def prepare(self, game: Any) -> None:
        import pyspiel  # noqa: F401  (Imported here so that it is off the clock.)

    def choose(self, turn: arena.Turn) -> Any:
        game = turn.game
        native = game.native(turn.state) if isinstance(game, OpenSpiel) else _openspiel_state(turn)
        root = self._search_within_budget(turn, native)
        turn.stats.nodes = root.explore_count
        if not root.children:
            return turn.rng.choice(turn.moves)
        best, path, state, node = root.best_child(), [], turn.state, root
        while node.children and node.best_child().explore_count:
            node = node.best_child()
            path.append(_move_for(game, state, node.action))
            state = game.play(state, path[-1])
        turn.stats.pv, turn.stats.depth = path, len(path)
        mean = best.total_reward / max(best.explore_count, 1)
        turn.stats.value = best.outcome[turn.seat] if best.outcome else mean
        return _move_for(game, turn.state, best.action)

    def _search_within_budget(self, turn: arena.Turn, native: Any) -> Any:
        """The bot takes a count or a time. To keep to both, a short search measures its speed."""
        nodes, seconds = turn.budget.nodes, max(turn.seconds_left, 1e-4)
        if turn.budget.seconds is None:
            return self._search(turn, native, nodes or turn.game.default_nodes, _NO_CLOCK)
        if nodes is None:
            return self._search(turn, native, _MAX_SIMULATIONS, seconds)
        trial = self._search(turn, native, _MAX_SIMULATIONS, seconds * _SHARE_FOR_PACE)
        affordable = int(trial.explore_count * _SHARE_AT_PACE / _SHARE_FOR_PACE)
        return self._search(turn, native, min(nodes, affordable), _NO_CLOCK)

    def _search(self, turn: arena.Turn, native: Any, simulations: int, seconds: float) -> Any:
        import pyspiel

        bot = pyspiel.MCTSBot(
            native.get_game(),
            pyspiel.RandomRolloutEvaluator(self._rollouts, turn.rng.getrandbits(31)),
            uct_c=self._uct_c,
            max_simulations=min(simulations, _MAX_SIMULATIONS),
            max_memory_mb=_MEGABYTES,
            solve=self._solve,
            seed=turn.rng.getrandbits(31),
            verbose=False,
            max_wall_clock_time=seconds,
        )
        return bot.mcts_search(native)


def _openspiel_state(turn: arena.Turn) -> Any:
    """OpenSpiel's state for a position of the arena's Connect Four or Othello."""
    import pyspiel

    game: Any = turn.game
    if game.name == "connect4":
        rules = pyspiel.load_game("connect_four", {"rows": game.rows, "columns": game.columns})
    else:
        rules = pyspiel.load_game("othello")
    native = rules.new_initial_state()
    for text in _moves_from_the_start(turn):
        native.apply_action(_action_for(game, text))
    return native


def _moves_from_the_start(turn: arena.Turn) -> list[str]:
    game, texts = turn.game, [seen.move for seen in turn.history]
    state = game.start()
    with suppress(ValueError):  # The history began somewhere else.
        for text in texts:
            state = game.play(state, game.read_move(state, text))
        if state == turn.state:
            return texts
    if game.name == "connect4":
        return list(game.position_text(turn.state) or "")
    raise arena.UsageError(
        "OpenSpiel can't set up an Othello position", hint="give the moves to it"
    )


def _action_for(game: arena.Game[Any, Any], text: str) -> int:
    return int(text, 16) - 1 if game.name == "connect4" else _OTHELLO_MOVES.index(text)


def _move_for(game: arena.Game[Any, Any], state: Any, action: int) -> Any:
    if isinstance(game, OpenSpiel):
        return next(move for move in game.moves(state) if move == action)
    return next(m for m in game.moves(state) if _action_for(game, game.move_text(m)) == action)
