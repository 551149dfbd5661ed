"""A seat whose agent runs in a process of its own, which waits in the pool between matches."""

from collections.abc import Sequence
from time import perf_counter

from arena.api.limits import is_timed
from arena.api.turn import Budget
from arena.discovery.spec import Spec, prepared_game
from arena.match.late_failures import note_after_match
from arena.match.player import MoveRequest, News, Seeds
from arena.match.pool import pool_for
from arena.match.seats import MoveReply, legal_move
from arena.match.spec import ResolvedEntrant
from arena.match.stats import clean_stats
from arena.process.agent_process import AgentProcess
from arena.process.deadline import Allowance
from arena.process.forfeit import Forfeit


class ProcessSeat:
    """Against a time limit, the process is stopped whenever it is not asked for something."""

    def __init__(self, game: Spec, entrant: ResolvedEntrant, *, sandboxed: bool) -> None:
        self._pool = pool_for(game, sandboxed=sandboxed)
        self._entrant, self._tuned = entrant, entrant.agent.tuned
        if self._tuned:  # One process serves every step of a tuning.
            self._entrant = entrant._replace(agent=entrant.agent._replace(tuned=()))
        self._is_timed = is_timed(entrant.limits)
        self._process: AgentProcess | None = None
        self._budget: Budget | None = None
        self._wants_result = True

    def start(self, seat: int, seeds: Seeds) -> None:
        self._process = self._pool.take(self._entrant)
        if self._process and self._process.has_gone:
            self._process.close()
            self._process = None
        if self._process:
            self._wants_result = self._process.set_up("start", seat, self._tuned, *seeds)
        else:
            began, (_, agent, limits) = perf_counter(), self._entrant
            self._process = self._pool.start(self._entrant)
            self._process.set_up("enrol", self._pool.game, agent, limits.cpu_time)
            self._wants_result = self._process.set_up("start", seat, self._tuned, *seeds)
            self._pool.note_start(self._entrant, perf_counter() - began)
        if self._is_timed:
            self._process.pause()

    def choose(self, request: MoveRequest, allowance: Allowance) -> MoveReply:
        process = self._process
        assert process is not None
        view, moves, news, budget, traced = request
        new_budget = None if budget is self._budget else tuple(budget)
        self._budget = budget
        reply, timing = process.ask(allowance, "choose", view, moves, news, new_budget, traced)
        if self._is_timed:
            process.pause()
        chosen, stats, trace = reply if type(reply) is list and len(reply) == 3 else [None] * 3
        return MoveReply(legal_move(moves, chosen), clean_stats(stats), timing, trace)

    def take_output(self) -> str | None:
        return self._process.output() if self._process else None

    def finish(self, payoffs: Sequence[float] | None, news: News = ()) -> str | None:
        process, note = self._process, ""
        if process is None:
            return None
        is_reusable = process.is_alive and not self._may_remember_secrets()
        # After a quick match, one more message would be a tenth of its cost.
        if process.is_alive and (self._wants_result or not process.has_barely_run):
            try:
                is_idle = process.set_up("finish", payoffs, news) is True
                is_reusable &= is_idle and not process.is_bloated
            except Forfeit as failure:
                is_reusable, note = False, note_after_match(failure)
        if is_reusable:
            if self._is_timed:
                process.pause()
            self._pool.put(self._entrant, process)
        else:
            process.close()
        return (process.output() or "") + note or None

    def _may_remember_secrets(self) -> bool:
        """Seatings share their cards and dice, so the sandbox lets no drop-in see them twice."""
        is_suspect = self._pool.sandboxed and self._entrant.agent.is_untrusted
        return is_suspect and prepared_game(self._pool.game, "referee").chance
