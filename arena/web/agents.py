"""The list of agents, and the page of each: its versions, and its latest matches."""

from collections import Counter

from flask import Blueprint, request
from werkzeug.exceptions import NotFound

from arena.api.errors import UsageError
from arena.web.history import read_page
from arena.web.rendering import render
from arena.web.site import current_site
from arena.web.totals import Version
from arena_db.records import Row

pages = Blueprint("agents", __name__)

_LATEST = 10


@pages.get("/agents")
def listing() -> str:
    with current_site().reading() as (_, totals, names):
        rows = [_summed(names.agent(each), totals.versions(each)) for each in totals.labels]
    return render("agents.html", rows=sorted(rows, key=lambda row: row["agent"].casefold()))


@pages.get("/agent")
def agent() -> str:
    """The name is a parameter, since a label may hold slashes and dots."""
    name = request.args.get("name", "")
    with current_site().reading() as reading:
        try:
            versions = reading.totals.versions(reading.names.label(name))
        except UsageError:
            versions = []
        if not versions:
            raise NotFound("No agent of that name has entered a tournament here.")
        page = read_page(reading, {"agent": name, "exact": "yes"}, _LATEST)
    return render("agent.html", totals=_summed(name, versions), versions=versions, page=page)


def _summed(agent: str, versions: list[Version]) -> Row:
    counts: Counter[str | None] = Counter()
    for version in versions:
        counts.update(version.counts.copy())
    return {
        "agent": agent,
        "games": sorted({version.game for version in versions}),
        "versions": len({version.fingerprint for version in versions}),
        "last_entered": max((version.last_entered for version in versions), default=""),
        "counts": counts,
    }
