"""The history: every match, with the filters of `arena history`, a page at a time."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple, get_args

from flask import Blueprint, request

from arena.api.errors import UsageError, suggest
from arena.results.choices import Outcome
from arena.results.filters import read_filter
from arena.web.rendering import render
from arena.web.site import Reading, current_site
from arena_db.errors import QueryError
from arena_db.records import Row

pages = Blueprint("history", __name__)

FILTERS = ("agent", "opponent", "game", "tournament", "outcome", "since", "until", "version")
PAGE = 25
_MAX_SUGGESTED = 1_000


class Page(NamedTuple):
    rows: list[Row]
    after: int | None
    """The number of the last match, if more follow it."""


@pages.get("/history")
def listing() -> tuple[str, int]:
    given = {name: text for name, each in request.args.items() if (text := each.strip())}
    page, mistake = Page([], None), None
    with current_site().reading() as reading:
        try:
            page = read_page(reading, given, PAGE)
        except UsageError as error:
            mistake = str(error)
        except QueryError as error:
            hint = None if current_site().settings.anonymous else error.hint  # It may be a name.
            mistake = str(UsageError(error.problem, hint=hint))
    agents = sorted(map(reading.names.agent, reading.totals.labels), key=str.casefold)
    html = render(
        "history.html",
        page=page,
        given={name: given.get(name, "") for name in (*FILTERS, "exact")},
        is_newest="after" not in given,
        mistake=mistake,
        outcomes=get_args(Outcome),
        agents=agents[:_MAX_SUGGESTED],
        games=sorted(reading.totals.games)[:_MAX_SUGGESTED],
    )
    return html, 400 if mistake else 200


def read_page(reading: Reading, given: Mapping[str, str], size: int) -> Page:
    """`given` has filters as they were typed, and may have `after` and `exact`."""
    connection, totals, names = reading
    filters = dict(given)
    after, is_exact = filters.pop("after", None), bool(filters.pop("exact", None))
    if strays := [name for name in filters if name not in FILTERS]:
        raise UsageError(f"there is no filter {strays[0][:60]!r}", hint=suggest(strays[0], FILTERS))
    if not ((name := filters.get("tournament", "")).isdecimal() or names.may_show(name)):
        raise UsageError(f"there is no tournament {name!r}")
    wanted = replace(read_filter(connection, **filters), is_exact=is_exact)
    if after:
        if not (after.isdecimal() and len(after) < 20):
            raise UsageError(f"there is no match {after[:60]!r}")
        wanted = replace(wanted, after=names.match(int(after)))
    rows = names.history(connection, totals, wanted, size + 1)
    return Page(rows[:size], rows[size - 1]["match"] if len(rows) > size else None)
