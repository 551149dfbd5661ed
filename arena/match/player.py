"""The agent's side of a match. It runs wherever the agent does, and answers in plain data."""

import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from functools import cache, lru_cache, partial
from itertools import islice
from operator import attrgetter
from random import Random
from typing import Any, Final, Literal, NamedTuple

from arena.api.agent import Agent
from arena.api.errors import ArenaError
from arena.api.game import AnyGame
from arena.api.trace import Trace
from arena.api.turn import Budget, Seen, Turn
from arena.discovery.libraries import import_libraries
from arena.discovery.spec import Arguments, Spec, prepared_game
from arena.match.cpu_turn import CpuTurn
from arena.match.generators import seed_generators
from arena.match.legality import identify
from arena.match.preparation import Preparation
from arena.match.recorded_trace import RecordedTrace
from arena.match.recording import Recording
from arena.match.stats import (
    EXTRA,
    MAX_EXTRA,
    MAX_MOVE_TEXT,
    MAX_PV,
    NAMES,
    PV,
    clean_stats,
    plain_extra,
)

_EXTRA_DROPPED = (
    f"[stats.extra is not stored: give a dict of up to {MAX_EXTRA:,} characters of JSON]"
)
_read_stats = attrgetter(*NAMES)
_as_seen = partial(tuple.__new__, Seen)


News = Sequence[tuple[int, str]]
"""What a seat has seen since its last request, each as the fields of a `Seen`."""


RECORDED: Final = "recorded"
Traced = bool | Literal["recorded"]
"""Whether the reply is to hold a trace of the search, or the recording of its calls to the game."""


class Seeds(NamedTuple):
    own: int
    """For `turn.rng`."""
    shared: int
    """For the global generators of `random` and NumPy."""


class MoveRequest(NamedTuple):
    """All that a seat is told for one move."""

    view: Any
    moves: Sequence[Any]
    news: News
    budget: Budget
    traced: Traced = False


class Player:
    """One agent in one seat of one match."""

    def __init__(self, game: Spec, agent: Spec, cpu_time: float | None) -> None:
        self._specs = game, agent
        self._game = prepared_game(game, "agent")
        self._cpu_time = cpu_time
        self._agent: Agent | None = None

    def start(self, seat: int, seeds: Seeds, tuned: Arguments = ()) -> bool:
        """`tuned` is as in a `Spec`. Returns whether the agent has a `finish` of its own."""
        self._agent = None
        game, spec = self._specs
        self._seat, self._rng = seat, Random(seeds.own)
        self._history: tuple[Seen, ...] = ()
        spec = spec._replace(tuned=tuned) if tuned else spec
        preparation = (_prepare_tuned if spec.tuned else _prepare)(game, spec)
        if not spec.is_bundled:  # The bundled agents use only `turn.rng`.
            seed_generators(seeds.shared)
        agent: Agent = spec.build()
        if preparation:
            preparation.apply_to(agent)
        agent.start(self._game, seat)
        agent._has_started(self._game)
        self._agent = agent
        return getattr(agent.finish, "__func__", None) is not Agent.finish

    def choose(
        self,
        view: Any,
        moves: Sequence[Any],
        news: News,
        budget: Budget,
        traced: Traced,
    ) -> list[Any]:
        """Takes a `MoveRequest`'s fields. Returns the move, the statistics and any trace."""
        assert self._agent is not None
        self._history += tuple(map(_as_seen, news))
        terms = self._game, self._seat, view, moves, self._history, self._rng, budget
        turn = Turn(*terms) if self._cpu_time is None else CpuTurn(self._cpu_time, *terms)
        chosen, trace = self._watch(turn, traced) if traced else (self._agent.choose(turn), None)
        return [identify(self._game, moves, chosen), self._reported(turn.stats), trace]

    def _watch(self, turn: Turn, traced: Traced) -> tuple[Any, Any]:
        """The agent's answer, and its search. Users' searches need not keep a trace themselves."""
        assert self._agent is not None
        recording = Recording(self._game, turn.view)
        if traced == RECORDED:
            with recording.running():
                chosen = self._agent.choose(turn)
            return chosen, recording.as_data()
        trace = turn.trace = Trace()
        with nullcontext() if self._specs[1].is_bundled else recording.running():
            chosen = self._agent.choose(turn)
        if trace.root is None and not self._game.traits:
            recorded = RecordedTrace(recording, self._seat, getattr(self._agent, "evaluate", None))
            recorded.write_into(trace)
            if recorded.depth and turn.stats.depth is None:
                turn.stats.depth = recorded.depth
        return chosen, trace.events

    def finish(self, payoffs: Sequence[float] | None, news: News = ()) -> None:
        """Without payoffs, as after a game's error, the agent is dropped with no call."""
        agent, self._agent = self._agent, None
        if agent is not None and payoffs is not None:
            agent._has_ended((*self._history, *map(_as_seen, news)))
            agent.finish(payoffs)

    def _reported(self, stats: Any) -> Sequence[Any]:
        try:
            values = list(_read_stats(stats))
        except AttributeError:  # The agent has put something else in `turn.stats`.
            values = [getattr(stats, name, None) for name in NAMES]
        if values[PV] is not None:
            values[PV] = self._path(values[PV])
        extra, values[EXTRA] = values[EXTRA], None
        if extra is not None and not (isinstance(extra, dict) and not extra):
            values[EXTRA] = plain_extra(extra)
            if values[EXTRA] is None:
                print(_EXTRA_DROPPED, file=sys.stderr)
        return clean_stats(values)

    def _path(self, pv: Any) -> list[str] | None:
        with suppress(Exception):
            moves = pv.split() if isinstance(pv, str) else pv
            return [_text_of(self._game, move) for move in islice(moves, MAX_PV)]
        return None


def _text_of(game: AnyGame, move: Any) -> str:
    return str(move if isinstance(move, str) else game.move_text(move))[: MAX_MOVE_TEXT + 1]


@cache
def _prepare(game: Spec, agent: Spec) -> Preparation | None:
    """Load and prepare an agent, once in a process. This must not depend on the first match."""
    import_libraries(agent.libraries)
    rules = prepared_game(game, "agent")
    if not agent.is_bundled:
        seed_generators(0)
    if reason := agent.load().objection(rules):
        raise ArenaError(f"{agent.name} can't play {rules.name}: {reason}")
    if agent.is_bundled:  # They keep what they prepare in caches of their own.
        agent.build().prepare(rules)
        return None
    return Preparation(agent.build(), rules)


_prepare_tuned = lru_cache(2)(_prepare.__wrapped__)
"""`prepare` may read the options, so it runs for each new set of values. Few are kept."""
