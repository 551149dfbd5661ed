"""Puts the Flask app together: its pages, its guards, and a page for each kind of error."""

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, InternalServerError, NotFound

from arena.api.errors import ArenaError, UsageError
from arena.web import agents, games, guards, history, matches, rendering, tournaments
from arena.web.rendering import render
from arena.web.site import Site, current_site

_TITLES = {400: "That can't be done", 403: "Refused", 404: "Not found", 503: "Not now"}


def create_app(site: Site) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions["site"] = site
    for module in (tournaments, history, matches, agents, games, rendering):
        app.register_blueprint(module.pages)
    app.before_request(lambda: guards.check_sender(request, site.settings.host))
    app.after_request(_with_headers)
    app.register_error_handler(HTTPException, _refusal)
    app.register_error_handler(ArenaError, _failure)
    return app


def _with_headers(response: Response) -> Response:
    response.headers.update(guards.HEADERS)
    return response


def _refusal(error: HTTPException) -> tuple[str, int]:
    message = error.description or ""
    if message == NotFound.description:
        message = "There is no page at this address."
    elif isinstance(error, InternalServerError):
        message = "The arena failed to make this page. Its terminal has the cause."
    return _error_page(error.code or 500, message)


def _failure(error: ArenaError) -> tuple[str, int]:
    if isinstance(error, UsageError):
        return _error_page(400, str(error))
    if not current_site().database.exists():
        return render("empty.html"), 200 if request.path == "/" else 404
    return _error_page(503, str(error))


def _error_page(status: int, message: str) -> tuple[str, int]:
    return render("error.html", title=_TITLES.get(status, "Failed"), message=message), status
