"""Any game that has arrays, as a PettingZoo environment. Importing this needs the extra."""

from collections.abc import Sequence
from numbers import Integral
from operator import index
from random import Random
from typing import Any

import numpy as np

import arena

arena._require_extra("pettingzoo", "pettingzoo", "arena_bridges.pettingzoo")

from gymnasium import spaces  # noqa: E402
from pettingzoo import AECEnv  # noqa: E402
from pettingzoo.utils import wrappers  # noqa: E402

RENDER_MODES = ("ansi", "human")


def env(
    game: Any,
    *,
    render_mode: str | None = None,
    max_plies: int | None = None,
    plugins: Sequence[Any] = (),
    **options: Any,
) -> Any:
    """Offer a game as an AEC environment, whose agents are `player_0`, `player_1` and so on.

    :param game: a game's text, class or instance.
    :param render_mode: `ansi` has `render` return a drawing, and `human` prints one at each move.
    :param max_plies: the length at which a match is truncated. By default the game's own.
    :param plugins: files or folders of drop-ins to load.
    :param options: the game's options, where it is given by its text or its class.
    :returns: the environment.
    :raises UsageError: if there is no such game, or it has no arrays.
    """
    if render_mode not in (None, *RENDER_MODES):
        raise arena.UsageError(f"there is no render_mode {render_mode!r}", hint="use ansi or human")
    if max_plies is not None and not (isinstance(max_plies, Integral) and max_plies > 0):
        raise arena.UsageError(f"max_plies can't be {max_plies!r}", hint="give 1 or more")
    if isinstance(game, type):
        game = game(**options)
    elif isinstance(game, str):
        written = ",".join(f"{name}={value}" for name, value in options.items())
        game = arena.load_game(f"{game}{',' if ':' in game else ':'}{written}", plugins=plugins)
    elif options:
        raise arena.UsageError(
            "this game is already built", hint="give its constructor the options"
        )
    game.prepare()
    return wrappers.OrderEnforcingWrapper(
        Environment(game, render_mode, max_plies or game.max_plies)
    )


class Environment(AECEnv):  # type: ignore[misc]
    """Chance moves by itself. Seats that move at once take turns, and see none of those moves."""

    def __init__(self, game: Any, render_mode: str | None, max_plies: int) -> None:
        super().__init__()
        self.game, self.render_mode, self._max_plies = game, render_mode, max_plies
        self.metadata = {
            "name": game.name,
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self._arrays, self._rng = arena.Arrays(game), Random()
        shape, actions, largest = self._arrays.shape, self._arrays.actions, np.finfo("f").max
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-largest, largest, shape, np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        if seed is not None:
            self._rng.seed(int(seed))
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, Any] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[0]
        self._state, self._plies, self._chosen = self.game.start(), 0, list[Any]()
        self._advance()

    def observe(self, agent: str) -> dict[str, Any]:
        seat, mask = self.possible_agents.index(agent), np.zeros(self._arrays.actions, np.int8)
        if agent == self.agent_selection:
            mask[list(self._legal)] = 1
        (observation,) = self._arrays.observations([self.game.view(self._state, seat)], [seat])
        return {"observation": observation, "action_mask": mask}

    def step(self, action: Any) -> None:
        """An illegal action ends the game, as a forfeit does: its seat gets the lowest payoff."""
        game, agent = self.game, self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        try:
            action = index(action)
        except TypeError:
            raise arena.UsageError(
                f"{agent}'s action can't be {action!r:.40}", hint="give one whole number"
            ) from None
        if action not in self._legal:
            self.infos[agent]["illegal_action"] = action
            low = game.payoff_range[0]
            share = -low / max(game.players - 1, 1) if game.zero_sum else 0
            self._end(self.terminations, [low if a == agent else share for a in self.agents])
            return
        self._chosen.append(self._legal[action])
        is_joint = game.to_move(self._state) == arena.SIMULTANEOUS
        if not is_joint or len(self._chosen) == game.players:
            move = tuple(self._chosen) if is_joint else self._chosen[0]
            self._state = game.play(self._state, move)
            self._plies, self._chosen = self._plies + len(self._chosen), []
        self._advance()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        drawing: str = self.game.draw(self._state)
        if self.render_mode == "human":
            print(drawing)
        return drawing if self.render_mode == "ansi" else None

    def close(self) -> None:
        pass

    def _advance(self) -> None:
        """Play chance's moves, and then select the next agent or end the game."""
        game = self.game
        while not game.is_over(state := self._state) and self._plies < self._max_plies:
            if (seat := game.to_move(state)) == arena.CHANCE:
                (move,) = self._rng.choices(game.moves(state), game.weights(state))
                self._state, self._plies = game.play(state, move), self._plies + 1
                continue
            is_joint = seat == arena.SIMULTANEOUS
            seat = len(self._chosen) if is_joint else seat
            moves = game.moves_for(state, seat) if is_joint else game.moves(state)
            self._legal = dict(zip(self._arrays.indices(moves), moves, strict=True))
            self.agent_selection = self.possible_agents[seat]
            return
        if game.is_over(state):
            self._end(self.terminations, game.payoffs(state))
        else:
            self._end(self.truncations, [0] * game.players)

    def _end(self, flags: dict[str, bool], payoffs: Sequence[float]) -> None:
        self._legal = {}
        flags.update(dict.fromkeys(self.agents, True))
        self.rewards = dict(zip(self.agents, map(float, payoffs), strict=True))
        self._accumulate_rewards()
