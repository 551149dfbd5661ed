"""The page of a match, which has the report's replay viewer."""

import logging

from flask import Blueprint
from werkzeug.exceptions import NotFound

from arena.api.errors import UsageError, summarise
from arena.discovery.spec import prepared_game
from arena.report.viewer import replay_data
from arena.web.rendering import render
from arena.web.site import current_site
from arena_db.errors import QueryError
from arena_db.queries import matches, tournaments

pages = Blueprint("matches", __name__)

log = logging.getLogger("arena")


@pages.get("/matches/<int:number>")
def match(number: int) -> str:
    site = current_site()
    with site.reading() as (connection, totals, names):
        try:
            _, tournament, record = matches.load(connection, names.match(number))
        except (QueryError, UsageError):
            raise NotFound(f"There is no match {number}.") from None
        plan = tournaments.load(connection, tournament).record
    record, game, trouble = names.record(record), None, None
    with site.rules_lock:
        try:
            game = prepared_game(site.offers.stored_game(plan), "referee")
        except Exception as error:
            trouble = summarise(error)
        data = replay_data(game, record)
    if trouble and site.settings.anonymous:  # It may have the path of a submission in it.
        log.warning(f"no boards are drawn: {trouble}")
        trouble = "the server's terminal has the cause"
    return render(
        "stored.html",
        number=number,
        match=record,
        game=plan.game,
        tournament=tournament,
        title=names.title(totals, tournament, plan.name),
        trouble=trouble,
        data=data,
    )
