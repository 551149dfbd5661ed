"""Warns of an agent that reports far more nodes than its budget. Each agent counts its own."""

import logging
from collections.abc import Iterable

from arena.tournament.resolved import ResolvedPlan
from arena_db.records import MatchRecord

_FACTOR, _SLACK = 2, 100  # An engine looks at its count only now and then.

log = logging.getLogger("arena")


class NodeBudgets:
    def __init__(self, resolved: ResolvedPlan) -> None:
        plan = resolved.plan
        self._budgets: dict[str, int] = {}
        for asked, (label, agent, limits) in zip(plan.entrants, resolved.entrants, strict=True):
            # An agent's own `depth` is meant to take the place of the game's default budget.
            is_lifted = "depth" in dict(agent.arguments) and not (
                plan.limits.nodes or asked.limits.nodes
            )
            if limits.nodes and not is_lifted:
                self._budgets[label] = limits.nodes

    def warn_of_excess(self, records: Iterable[MatchRecord]) -> None:
        """Once for each entrant."""
        for record in records:
            for move in record.moves:
                if move.nodes and move.nodes > _SLACK and move.seat is not None:
                    self._check(record.results[move.seat].agent, move.nodes)

    def _check(self, label: str, nodes: int) -> None:
        if (budget := self._budgets.get(label)) and nodes > _FACTOR * budget + _SLACK:
            del self._budgets[label]
            log.warning(
                f"{label} reports {nodes:,} nodes for one move, but --nodes allows {budget:,}; "
                "agents count their own nodes, so use --cpu-time for a limit that is enforced"
            )
