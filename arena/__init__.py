"""The arena: games and agents as plugins, tournaments, and a database of every search."""

from importlib import import_module
from typing import TYPE_CHECKING

from arena.agent import Agent
from arena.box import Box
from arena.cache import cache_dir
from arena.errors import ArenaError, UsageError
from arena.game import CHANCE, SIMULTANEOUS, Game
from arena.hooks import ExportFormat, FinishedMatch, FinishedTournament, Transcript, hookimpl
from arena.picture import Picture, Shape
from arena.trace import Trace
from arena.traits import Trait
from arena.turn import MAX_DEPTH, Budget, OutOfBudget, Seen, Stats, Turn

__all__ = [
    "CHANCE",
    "MAX_DEPTH",
    "SIMULTANEOUS",
    "Agent",
    "ArenaError",
    "Box",
    "Budget",
    "Database",
    "Entrant",
    "ExportFormat",
    "FinishedMatch",
    "FinishedTournament",
    "Game",
    "Limits",
    "OutOfBudget",
    "Picture",
    "Plan",
    "Seen",
    "Shape",
    "Sprt",
    "Stats",
    "Trace",
    "Trait",
    "Transcript",
    "Turn",
    "UsageError",
    "analyse",
    "cache_dir",
    "check",
    "compare",
    "explain",
    "export_matches",
    "hookimpl",
    "perft",
    "read_plan",
    "render_report",
    "resume",
    "review",
    "review_tournament",
    "run",
    "solve",
    "verify",
]

# The tools load on first use, so that an agent's process imports no database and no scheduler.
_TOOLS = {
    "Database": "arena.database",
    "Entrant": "arena.tournament.plan",
    "Limits": "arena.limits",
    "Plan": "arena.tournament.plan",
    "analyse": "arena.study.analysis",
    "check": "arena.checks.suite",
    "export_matches": "arena.transcripts",
    "perft": "arena.study.counting",
    "resume": "arena.tournament.runner",
    "run": "arena.tournament.runner",
    "solve": "arena.study.solving",
    "Sprt": "arena.tournament.plan",
    "read_plan": "arena.tournament.config",
    "explain": "arena.study.explanation.search",
    "review": "arena.study.review.reviewer",
    "review_tournament": "arena.study.review.reviewer",
    "compare": "arena.study.explanation.comparison",
    "render_report": "arena.report.page",
    "verify": "arena.tournament.verification",
}

if TYPE_CHECKING:
    from arena.checks.suite import check
    from arena.database import Database
    from arena.limits import Limits
    from arena.report.page import render_report
    from arena.study.analysis import analyse
    from arena.study.counting import perft
    from arena.study.explanation.comparison import compare
    from arena.study.explanation.search import explain
    from arena.study.review.reviewer import review, review_tournament
    from arena.study.solving import solve
    from arena.tournament.config import read_plan
    from arena.tournament.plan import Entrant, Plan, Sprt
    from arena.tournament.runner import resume, run
    from arena.tournament.verification import verify
    from arena.transcripts import export_matches
else:

    def __getattr__(name):
        if name not in _TOOLS:
            raise AttributeError(f"module 'arena' has no attribute {name!r}")
        return getattr(import_module(_TOOLS[name]), name)
