"""The pages that set up a game and show it, and the two calls that its script makes."""

from typing import Any

from flask import Blueprint, redirect, request
from werkzeug import Response
from werkzeug.exceptions import BadRequest, Forbidden, NotFound

from arena.api.errors import UsageError
from arena.discovery.spec import build_game
from arena.web.offers import LIMITS, read_limits
from arena.web.playing.live import LiveGame
from arena.web.playing.person import ACTIONS
from arena.web.rendering import address, render
from arena.web.site import current_site
from arena_db.records import Row

pages = Blueprint("games", __name__)

_MAX_TYPED = 5_000
_MAX_SEATS = 10


@pages.before_request
def refuse_if_read_only() -> None:
    if current_site().settings.read_only:
        raise Forbidden("This server is read-only, and a game would have to be stored.")


@pages.get("/play")
def set_up() -> str:
    if "game" in request.args:
        return _form(request.args.to_dict(), None)
    return render("games.html", games=current_site().offers.games.values())


@pages.post("/play")
def start() -> Response | tuple[str, int]:
    given = request.form.to_dict()
    try:
        token = current_site().live_games.open(_match_arguments(given), given)
    except UsageError as mistake:
        return _form(given, str(mistake)), 400
    return redirect(f"/games/{token}", 303)


@pages.get("/games/<token>")
def game(token: str) -> str:
    form = _live_game(token).form
    return render("game.html", game=form["game"], again=address("/play", **form))


@pages.get("/games/<token>/state")
def state(token: str) -> Row:
    return _shown(_live_game(token).look())


@pages.post("/games/<token>/state")
def act(token: str) -> Row:
    match request.get_json():
        case {"action": "leave"}:
            return _live_game(token).end("You left the game, so it is not stored.")
        case {"action": str(action), "turn": int(turn), **rest} if action in ACTIONS:
            if isinstance(text := rest.get("move", ""), str) and len(text) <= _MAX_TYPED:
                return _shown(_live_game(token).act(turn, action, text))
    raise BadRequest(f"Send a turn and an action: leave, {', '.join(ACTIONS)}.")


def _form(given: dict[str, str], mistake: str | None) -> str:
    site, name = current_site(), given.get("game", "")
    with site.rules_lock:
        rules = build_game(site.offers.game(name))
        agents, advised = site.offers.agents_for(rules), site.offers.advised_for(rules)
    offer = site.offers.games[name]
    has_more_seats = any(option.name == "players" for option in offer.options)
    return render(
        "setup.html",
        offer=offer,
        rules=rules,
        agents=agents if rules.players > 1 else [],
        seats=_MAX_SEATS if has_more_seats else rules.players,
        given={"agent": advised} | given,
        limits=LIMITS,
        mistake=mistake,
    )


def _match_arguments(given: dict[str, str]) -> dict[str, Any]:
    """The arguments of a `PersonsMatch`. Its seed is never the request's to choose."""
    site, seat = current_site(), given.get("seat", "0")
    game = site.offers.checked("game", given.get("game", ""), given.get("game_options", ""))
    agent, chosen = None, [site.offers.games[given["game"]]]
    with site.rules_lock:
        rules = build_game(site.offers.game(given["game"]))
        fitting = [offer.text for offer in site.offers.agents_for(rules)]
    if rules.players > 1:
        agent = site.offers.checked("agent", given.get("agent", ""), given.get("agent_options", ""))
        if given["agent"] not in fitting:
            raise UsageError(f"{given['agent']} can't play {rules.name}", hint="choose another")
        chosen.append(site.offers.agents[given["agent"]])
    if not (seat.isdecimal() and len(seat) <= 3):
        raise UsageError(f"there is no seat {seat[:60]!r}", hint="write a number from 0")
    return {
        "game": game,
        "agent": agent,
        "seat": int(seat),
        "position": given.get("position", "").strip() or None,
        "moves": given.get("moves", ""),
        "limits": read_limits(given),
        "isolation": site.settings.isolation,
        "db": site.database,
        "plugins": site.settings.plugins,
        "only": [each.info.source.path for each in chosen if each.info.source.is_drop_in],
    }


def _live_game(token: str) -> LiveGame:
    if found := current_site().live_games.find(token):
        return found
    raise NotFound("This game is over, or was left alone for too long.")


def _shown(state: Row) -> Row:
    """A stored match is given the number that its page has."""
    if "match" not in state:
        return state
    with current_site().reading() as reading:
        return state | {"match": reading.names.number(state["match"])}
