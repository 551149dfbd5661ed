"""The agent `puct`: its options, its network, and its choice among the visited moves."""

import math
import sys
from pathlib import Path
from typing import Any

import arena
from arena import Trait
from arena_agents.puct.model import load_model
from arena_agents.puct.search import Branch, Search, compile_tree
from arena_agents.simulation import check_exploration, limit_simulations

MAX_BATCH = 4_096
_TOTAL_ALPHA = 10
"""AlphaZero's Dirichlet parameter was about this over a game's usual number of moves."""
_ROUNDING = 1e-3
"""The share of the payoffs' range by which a value may pass it, as one in `float16` may."""


class PUCT(arena.Agent):
    """Monte Carlo tree search with a network's priors and values: `puct:model=FILE.onnx`.

    A subclass gives `predict` in place of a model. With neither, all moves and positions are alike.

    :param model: an ONNX file, with one input and two outputs: the priors and the values.
    :param exploration: the weight of the priors, for payoffs scaled to run from -1 to 1.
    :param batch: the most observations in one call of `predict`.
    :param logits: whether the priors are logits, to which a softmax is still to be applied.
    :param noise: the share of Dirichlet noise in the root's priors. Self-play often takes 0.25.
    :param temperature: 0 plays the most visited move, and 1 draws one in proportion to its visits.
    :param temperature_plies: after so many plies of a match, the temperature is 0.
    """

    name = "puct"
    plays = Trait.CHANCE | Trait.SOLO
    _yields_name = True
    _shares_options = True
    # Defaults for a subclass whose own constructor does not call this one. They are private, so
    # that it may keep its network in `self.model`.
    __model: Path | None = None
    __temperature_plies: int | None = None
    __exploration, __batch, __logits, __noise, __temperature = 1.5, 32, False, 0.0, 0.0
    __arrays: tuple[arena.Game[Any, Any], arena.Arrays] | None = None
    __has_warned = False

    def __init__(
        self,
        model: Path | None = None,
        exploration: float = 1.5,
        batch: int = 32,
        logits: bool = False,
        noise: float = 0.0,
        temperature: float = 0.0,
        temperature_plies: int | None = None,
    ) -> None:
        if not 1 <= batch <= MAX_BATCH:
            raise ValueError(f"batch runs from 1 to {MAX_BATCH:,}")
        if not 0 <= noise <= 1:
            raise ValueError("noise runs from 0 to 1")
        if temperature < 0 or (temperature_plies or 0) < 0:
            raise ValueError("temperature and temperature_plies can't be negative")
        self.__model = None if model is None else Path(model)
        self.__exploration = check_exploration(exploration)
        self.__batch, self.__logits, self.__noise = batch, logits, noise
        self.__temperature, self.__temperature_plies = temperature, temperature_plies

    def predict(self, observations: Any) -> tuple[Any, Any]:
        """Evaluate a batch of positions. A subclass overrides this.

        :param observations: an array of `float32`, whose rows are `game.observe` for the mover.
        :returns: the priors, with a row of `game.actions` weights for each position, and the
            values, which are the mover's expected payoffs. Illegal moves' priors are ignored.
            The first value outside `payoff_range` gets a warning in the agent's output.
        """
        import numpy as np

        if self.__model:
            return load_model(self.__model)(observations)
        assert self.__arrays
        (game, arrays), count = self.__arrays, len(observations)
        return np.ones((count, arrays.actions)), np.zeros(count).clip(*game.payoff_range)

    @classmethod
    def objection(cls, game: arena.Game[Any, Any]) -> str | None:
        return arena.Arrays.objection(game)

    def prepare(self, game: arena.Game[Any, Any]) -> None:
        """A model that does not fit the game is refused before any match."""
        arrays = self.__arrays_of(game)
        compile_tree(game)
        if self.__model and type(self).predict is PUCT.predict:
            self.__checked(arrays.observations([game.start()], [0]))
        self.__arrays = None

    def start(self, game: arena.Game[Any, Any], seat: int) -> None:
        self.__arrays_of(game)

    def choose(self, turn: arena.Turn) -> Any:
        limit_simulations(turn)
        search = Search(turn, self.__arrays_of(turn.game), self.__checked, self.__exploration)
        if self.__noise:
            search.add_noise(self.__noise, _TOTAL_ALPHA / len(turn.moves))
        search.run(self.__batch)
        branches, line, stats = search.branches(), search.best_line(), turn.stats
        chosen = self.__drawn(turn, branches) or line[0]
        stats.nodes, stats.depth, stats.value = search.simulations, search.depth, chosen.value
        stats.pv = [each.move for each in line] if chosen.node == line[0].node else [chosen.move]
        stats.extra["visits"] = {
            turn.game.move_text(each.move): each.visits for each in branches if each.visits
        }
        return chosen.move

    def __drawn(self, turn: arena.Turn, branches: list[Branch]) -> Branch | None:
        plies, most = self.__temperature_plies, max(each.visits for each in branches)
        if not (self.__temperature and most) or (plies is not None and len(turn.history) >= plies):
            return None
        weights = [(each.visits / most) ** (1 / self.__temperature) for each in branches]
        return turn.rng.choices(branches, weights)[0]

    def __arrays_of(self, game: arena.Game[Any, Any]) -> arena.Arrays:
        if self.__arrays is None or self.__arrays[0] is not game:
            self.__arrays = game, arena.Arrays(game)
        return self.__arrays[1]

    def __checked(self, observations: Any) -> tuple[Any, Any]:
        """What `predict` gives, as two arrays of the right shapes."""
        import numpy as np

        assert self.__arrays
        wanted = len(observations), self.__arrays[1].actions
        answer = self.predict(observations)
        if not (isinstance(answer, tuple | list) and len(answer) == 2):
            raise arena.UsageError(f"predict gave {answer!r:.40}", hint="return priors, values")
        priors, values = np.array(answer[0], float, order="C"), np.asarray(answer[1], float)
        if priors.shape[:1] != wanted[:1] or (priors[0].size, values.size) != wanted[::-1]:
            raise arena.UsageError(
                f"the network gave priors of shape {priors.shape} and values of {values.shape}",
                hint=f"for this game and batch they are {wanted} and {wanted[:1]}",
            )
        priors = priors.reshape(wanted)
        if self.__logits:
            priors = np.exp(priors - priors.max(axis=1, keepdims=True))
        if not math.isfinite(priors.sum() + values.sum()):
            raise arena.UsageError("the network gave NaN or infinity", hint="check its weights")
        if priors.min() < 0:
            raise arena.UsageError(
                "the network gave a negative prior", hint="for logits, add the option logits=true"
            )
        self.__warn_if_outside(self.__arrays[0], values.ravel().tolist())
        return priors, values.ravel()

    def __warn_if_outside(self, game: arena.Game[Any, Any], values: list[float]) -> None:
        """Values on another scale outweigh true wins and losses, and the search plays badly."""
        low, high = game.payoff_range
        lowest, highest = min(values), max(values)
        value = lowest if low - lowest > highest - high else highest
        if max(low - value, value - high) > _ROUNDING * (high - low) and not self.__has_warned:
            self.__has_warned = True
            print(
                f"warning: the network gave the value {value:.3g}, but {game.name}'s payoffs run "
                f"from {low:g} to {high:g}; scale its values to that range",
                file=sys.stderr,
            )
