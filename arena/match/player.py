"""The agent's side of a match. It runs wherever the agent does, and answers in plain data."""

import random
import sys
from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from arena.api.agent import Agent
from arena.api.box import point_text
from arena.api.errors import ArenaError
from arena.api.game import AnyGame
from arena.api.trace import Trace
from arena.api.turn import Budget, Seen, Stats, Turn
from arena.discovery.fingerprint import drop_in_files
from arena.discovery.spec import Spec, prepared_game
from arena.match.stats import MAX_MOVE_TEXT, MAX_PV, clean_stats
from arena.process.forfeit import Forfeit
from arena.text.source import read_source


class Seeds(NamedTuple):
    own: int
    """For `turn.rng`."""
    shared: int
    """For the global generators of `random` and NumPy."""


class MoveRequest(NamedTuple):
    """All that a seat is told for one move."""

    view: Any
    moves: Sequence[Any]
    news: tuple[Seen, ...]
    """What the seat has seen since its last request."""
    budget: Budget
    traced: bool = False


class Player:
    def __init__(self, game: Spec, agent: Spec, seat: int, seeds: Seeds) -> None:
        self._specs = game, agent
        self._game = prepared_game(game, "agent")
        self._seat = seat
        self._seeds = seeds
        self._rng = random.Random(seeds.own)
        self._history: tuple[Seen, ...] = ()
        self._agent: Agent | None = None

    def start(self) -> None:
        game, spec = self._specs
        _prepare(game, spec)
        _seed_globals(self._seeds.shared)
        agent: Agent = spec.build()
        agent.start(self._game, self._seat)
        self._agent = agent

    def choose(self, request: MoveRequest) -> dict[str, Any]:
        assert self._agent is not None
        self._history += request.news
        turn = Turn(
            self._game,
            self._seat,
            request.view,
            request.moves,
            self._history,
            self._rng,
            request.budget,
        )
        trace = turn.trace = Trace() if request.traced else None
        move = self._agent.choose(turn)
        reply = {"move": self._text_of(move, request.moves), "stats": self._reported(turn.stats)}
        return reply if trace is None else reply | {"trace": trace.events}

    def finish(self, payoffs: Sequence[float] | None) -> None:
        """Without payoffs, as after a game's error, the agent is dropped with no call."""
        agent, self._agent = self._agent, None
        if agent is not None and payoffs is not None:
            agent.finish(payoffs)

    def _text_of(self, move: Any, legal: Sequence[Any]) -> str:
        try:
            # True equals 1, and a game's move_text may not tell them apart.
            if move is None or isinstance(move, bool):
                move = next(each for each in legal if each is move)
            return _move_text(self._game, move, legal[0])
        except Exception:
            raise Forfeit("illegal", f"returned {move!r:.60}; return one of turn.moves") from None

    def _reported(self, stats: Any) -> dict[str, Any]:
        reported = {
            name: stat
            for name in Stats.__slots__
            if (stat := getattr(stats, name, None)) is not None
        }
        if "pv" in reported:
            reported["pv"] = self._path(reported["pv"])
        return clean_stats(reported)

    def _path(self, pv: Any) -> list[str] | None:
        try:
            moves = pv.split() if isinstance(pv, str) else pv
            return [_move_text(self._game, move, None) for move in islice(moves, MAX_PV)]
        except Exception:
            return None


def _move_text(game: AnyGame, move: Any, example: Any) -> str:
    """A string is taken for a move's text, unless the game's moves are strings themselves."""
    if isinstance(move, str) and not isinstance(example, str):
        text = move
    elif game.continuous and isinstance(example, tuple):
        text = point_text(move)
    else:
        text = game.move_text(move)
    return str(text)[: MAX_MOVE_TEXT + 1]


@cache
def _prepare(game: Spec, agent: Spec) -> None:
    """What happens once in a process. It must not depend on which match comes first."""
    source = agent.source
    if source.is_drop_in and any("numpy" in read_source(file) for file in drop_in_files(source)):
        import numpy  # noqa: F401  (Now, so that a late import still finds its generator seeded.)
    _seed_globals(0)
    rules = prepared_game(game, "agent")
    if reason := agent.load().objection(rules):
        raise ArenaError(f"{agent.name} can't play {rules.name}: {reason}")
    agent.build().prepare(rules)


def _seed_globals(seed: int) -> None:
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)
