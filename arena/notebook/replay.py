"""A match in the report's replay viewer, in a frame that keeps its script from the notebook."""

from markupsafe import Markup

from arena.api.game import AnyGame
from arena.report.viewer import render_replay
from arena_db.records import MatchRecord

_FRAME = Markup(
    '<iframe sandbox="allow-scripts" title="{0}" srcdoc="{1}" '
    'style="width: 100%; height: 690px; border: 0">{0}</iframe>'
)


def framed_replay(game: AnyGame, record: MatchRecord, title: str) -> str:
    return str(_FRAME.format(title, render_replay(game, record)))
