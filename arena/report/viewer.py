"""The replay viewer with a single match, for a notebook, a student's feedback and the server."""

from markupsafe import Markup

from arena.api.game import AnyGame
from arena.report.assets import joined
from arena.report.packing import as_json
from arena.report.redaction import redact
from arena.report.replays import MAX_BYTES, Replays
from arena.text.templates import html_templates
from arena_db.records import MatchRecord

_templates = html_templates("arena.report")


def render_replay(game: AnyGame, record: MatchRecord) -> str:
    """A page that has only the viewer, with one match that need not be stored."""
    if not (data := replay_data(game, record)):
        return "The match is too long to replay."
    return _templates.get_template("match.html").render(
        data=data,
        style=joined("styles", ("page", "tables", "replay"), "css"),
        script=joined("scripts", ("data", "dom", "board", "replay", "alone"), "js"),
    )


def replay_data(game: AnyGame | None, record: MatchRecord) -> Markup | None:
    """What the viewer needs for one match, whose id there is 0. None if the match is too long."""
    replays = Replays(game, {result.agent: result.seat for result in record.results})
    replays.room = MAX_BYTES
    replays.add(0, record)
    if not replays.packed:
        return None
    agents = [redact(result.agent) for result in record.results]
    data = {"agents": agents, "pairings": [], "matches": [], "replays": replays.packed}
    return as_json(data | {"parts": replays.parts})
