"""Decides which evaluation a search uses: the agent's own, or else the game's."""

from collections.abc import Callable
from typing import Any, NamedTuple

import arena
from arena.kernel import KernelGame

_RULES = ("to_move", "moves", "play", "is_over", "payoffs", "evaluate", "is_noisy", "priority")


def has_kernel(game: arena.Game[Any, Any]) -> bool:
    """Whether a kernel plays this game, with none of its methods overridden in Python."""
    return all(getattr(type(game), name) is getattr(KernelGame, name) for name in _RULES)


class EvaluatingAgent(arena.Agent):
    """A search whose evaluation a subclass may replace."""

    game: arena.Game[Any, Any]
    """The game being played. `choose` sets it, for `evaluate` to read."""

    def evaluate(self, state: Any, seat: int) -> float:
        """The static evaluation. It is the game's own unless a subclass overrides it.

        :param state: A state of `self.game` that is not over.
        :param seat: The seat that the value is for, which need not be the seat to move.
        :returns: A finite number on any scale, higher being better for `seat`. The search ranks
            every win above it and every loss below it.
        :raises Exception: Whatever an override raises ends the search and comes out of `choose`.
        """
        return self.game.evaluate(state, seat)


class Evaluation(NamedTuple):
    """The evaluation that one agent uses in one game."""

    function: Callable[[Any, int], float]
    """Takes a state and a seat."""
    in_kernel: bool
    """Whether the game's kernel has this evaluation and all the rules, so no Python need run."""
    is_own: bool = False
    """Whether it is the agent's own, which may have any scale."""


def find_evaluation(agent: arena.Agent, game: arena.Game[Any, Any]) -> Evaluation:
    """The `evaluate` of an `EvaluatingAgent`, and for any other agent the game's."""
    if not isinstance(agent, EvaluatingAgent):
        return Evaluation(game.evaluate, in_kernel=has_kernel(game))

    def checked(state: Any, seat: int) -> float:
        # Without this check, a forgotten `return` could go unnoticed.
        value = agent.evaluate(state, seat)
        if not hasattr(value, "__float__") or value != value:
            raise arena.ArenaError(f"evaluate returned {value!r:.40}", hint="return a number")
        return value

    is_own = getattr(agent.evaluate, "__func__", None) is not EvaluatingAgent.evaluate
    return Evaluation(checked, in_kernel=has_kernel(game) and not is_own, is_own=is_own)
