"""The arena: games and agents as plugins, tournaments, and a database of every search."""

from importlib import import_module
from typing import TYPE_CHECKING

from arena.api import extras as _extras
from arena.api.agent import Agent
from arena.api.arrays import Arrays
from arena.api.box import Box
from arena.api.cache import cache_dir
from arena.api.errors import ArenaError, UsageError
from arena.api.game import CHANCE, SIMULTANEOUS, Game
from arena.api.hooks import ExportFormat, FinishedMatch, FinishedTournament, Transcript, hookimpl
from arena.api.picture import Picture, Shape
from arena.api.trace import Trace
from arena.api.traits import Trait
from arena.api.turn import MAX_DEPTH, RESIGN, Budget, OutOfBudget, Seen, Stats, Turn

__all__ = [
    "CHANCE",
    "MAX_DEPTH",
    "RESIGN",
    "SIMULTANEOUS",
    "Agent",
    "ArenaError",
    "Arrays",
    "BoardGame",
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
    "Program",
    "Seen",
    "Shape",
    "Sprt",
    "Stats",
    "Trace",
    "Trait",
    "Transcript",
    "Tune",
    "Turn",
    "UsageError",
    "analyse",
    "cache_dir",
    "charts",
    "check",
    "compare",
    "explain",
    "export_matches",
    "export_npz",
    "hash_source",
    "hookimpl",
    "load_game",
    "perft",
    "play_match",
    "read_plan",
    "render_report",
    "resume",
    "review",
    "review_tournament",
    "run",
    "solve",
    "split_command",
    "tuning_result",
    "verify",
]

# For the bundled plugins, whose extras are the arena's own.
_require_extra = _extras.require_extra

# The tools load on first use, so that an agent's process imports no database and no scheduler.
_TOOLS = {
    "BoardGame": "arena.kernel.boards.game",
    "Database": "arena.results.database",
    "Entrant": "arena.tournament.plan",
    "Limits": "arena.api.limits",
    "Plan": "arena.tournament.plan",
    "Program": "arena.programs.agent",
    "analyse": "arena.study.analysis",
    "charts": "arena.notebook.figures",
    "load_game": "arena.notebook.match",
    "play_match": "arena.notebook.match",
    "check": "arena.checks.suite",
    "export_matches": "arena.results.transcripts",
    "export_npz": "arena.results.training",
    "hash_source": "arena.text.source",
    "perft": "arena.study.perft",
    "resume": "arena.tournament.runner",
    "run": "arena.tournament.runner",
    "solve": "arena.study.solving",
    "split_command": "arena.text.commands",
    "Sprt": "arena.tournament.plan",
    "Tune": "arena.tournament.plan",
    "tuning_result": "arena.tuning.outcome",
    "read_plan": "arena.tournament.config.reading",
    "explain": "arena.study.explanation.search",
    "review": "arena.study.review.reviewer",
    "review_tournament": "arena.study.review.reviewer",
    "compare": "arena.study.explanation.comparison",
    "render_report": "arena.report.page",
    "verify": "arena.tournament.verify",
}

if TYPE_CHECKING:
    from arena.api.limits import Limits
    from arena.checks.suite import check
    from arena.kernel.boards.game import BoardGame
    from arena.notebook.figures import charts
    from arena.notebook.match import load_game, play_match
    from arena.programs.agent import Program
    from arena.report.page import render_report
    from arena.results.database import Database
    from arena.results.training import export_npz
    from arena.results.transcripts import export_matches
    from arena.study.analysis import analyse
    from arena.study.explanation.comparison import compare
    from arena.study.explanation.search import explain
    from arena.study.perft import perft
    from arena.study.review.reviewer import review, review_tournament
    from arena.study.solving import solve
    from arena.text.commands import split_command
    from arena.text.source import hash_source
    from arena.tournament.config.reading import read_plan
    from arena.tournament.plan import Entrant, Plan, Sprt, Tune
    from arena.tournament.runner import resume, run
    from arena.tournament.verify import verify
    from arena.tuning.outcome import tuning_result
else:

    def __getattr__(name):
        if name not in _TOOLS:
            raise AttributeError(f"module 'arena' has no attribute {name!r}")
        return getattr(import_module(_TOOLS[name]), name)
