"""The list of tournaments, and the page of each. Both keep up with a process that plays."""

from flask import Blueprint, request
from werkzeug.exceptions import NotFound

from arena.results.formats import TIE_BREAK, stored_format
from arena.web.rendering import render
from arena.web.site import current_site
from arena_db.queries import MAX_ID, tournaments

pages = Blueprint("tournaments", __name__)

_PAGE = 20


@pages.get("/")
def listing() -> str:
    newest = request.args.get("from", MAX_ID, type=int)
    with current_site().reading() as (connection, totals, names):
        rows = tournaments.headings(connection, max(0, min(newest, MAX_ID)), _PAGE + 1)
    for row in rows:
        id_ = row["id"]
        row["title"] = names.title(totals, id_, row["name"])
        row["agents"], row["matches"] = len(totals.fields[id_]), totals.matches[id_]
    older = rows.pop()["id"] if len(rows) > _PAGE else None
    return render("tournaments.html", rows=rows, older=older, is_newest=newest == MAX_ID)


@pages.get(f"/tournaments/<int(max={MAX_ID}):id_>")
def tournament(id_: int) -> str:
    site = current_site()
    with site.reading() as (connection, totals, names):
        found = tournaments.headings(connection, id_, 1)
        if not found or found[0]["id"] != id_:
            raise NotFound(f"There is no tournament {id_}.")
        stored, wait = tournaments.load(connection, id_), "wait" in request.args
        ladder = tournaments.named(connection, stored.record.name) if stored.record.name else []
        summary, is_current = site.summaries.latest(connection, totals, names, stored, wait=wait)
    format_ = stored_format(stored.record)
    return render(
        "tournament.html",
        **(vars(summary.contents) if summary else {"standings": None}),
        stored=stored,
        record=stored.record,
        title=names.title(totals, id_, stored.record.name),
        started_at=found[0]["started_at"],
        description=format_.description,
        may_end_early=format_.may_end_early,
        played=totals.matches[id_],
        sequel=ladder[-1] if ladder and ladder[-1] != id_ else None,
        is_current=is_current,
        tie_break=TIE_BREAK,
    )
