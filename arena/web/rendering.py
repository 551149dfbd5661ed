"""Renders pages, and serves their style and scripts. The report's own come first in each."""

from functools import cache, lru_cache
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, Response, request
from markupsafe import Markup

from arena.report.assets import joined
from arena.report.redaction import redact
from arena.text.plurals import counted
from arena.text.templates import html_templates
from arena.web.site import current_site

pages = Blueprint("assets", __name__)

_ASSETS = {
    "arena.css": (["page", "tables", "replay", "charts", "formats"], ["site", "game"]),
    "live.js": (["dom", "sorting"], ["live"]),
    "history.js": ([], ["filters"]),
    "replay.js": (["data", "dom", "board", "replay"], ["match"]),
    "game.js": (["dom", "board", "replay"], ["clicks", "game"]),
}


def render(template: str, **values: Any) -> str:
    shared = {"settings": current_site().settings, "path": request.path}
    return _templates.get_template(template).render(shared | values)


def address(path: str, /, **query: object) -> str:
    """A page's address, with those of the parameters that are set."""
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{path}?{given}" if given else path


@lru_cache(1_000)  # A page of the history names the same few agents many times.
def _agent_link(agent: str) -> Markup:
    return Markup('<a href="{}">{}</a>').format(address("/agent", name=agent), redact(agent))


@pages.get(f"/<any({', '.join(map(repr, _ASSETS))}):name>")
def asset(name: str) -> Response:
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    response = Response(_text_of(name), mimetype=kind)
    response.add_etag()
    response.make_conditional(request)
    return response


@cache
def _text_of(name: str) -> str:
    suffix = name.rpartition(".")[2]
    folder = "styles" if suffix == "css" else "scripts"
    parts = zip(("arena.report", "arena.web"), _ASSETS[name], strict=True)
    return "\n".join(joined(folder, names, suffix, package) for package, names in parts)


_templates = html_templates(
    "arena.web",
    "arena.report",
    redact=redact,
    counted=counted,
    address=address,
    minute=lambda time: time[:16],
    agent_link=_agent_link,
    agent_address=lambda agent, ranks: address("/agent", name=agent),
    match_address=lambda match: f"/matches/{match}",
)
