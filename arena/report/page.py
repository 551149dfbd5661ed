"""Puts the page together: contents, replays, style and script, and a Content-Security-Policy."""

import logging

from arena.api.errors import summarise
from arena.api.game import AnyGame
from arena.api.limits import check_number
from arena.discovery.catalog import Catalog
from arena.discovery.objects import Plugins
from arena.discovery.spec import prepared_game
from arena.report import REPLAYS
from arena.report.aliases import Aliases
from arena.report.anonymity import anonymised
from arena.report.assets import digest, joined
from arena.report.charts import MARKERS, SYMBOLS
from arena.report.contents import Contents
from arena.report.packing import as_json, pack_match, pack_pairing
from arena.report.redaction import redact
from arena.report.replays import MAX_BYTES, Replays
from arena.results.choices import check_choice
from arena.results.database import Database
from arena.results.formats import TIE_BREAK
from arena.text.plurals import counted
from arena.text.templates import html_templates
from arena.tournament import storage
from arena.tournament.choices import Method
from arena.tournament.progress import progress_bar
from arena.tournament.storage import File, Which
from arena.tournament.stored_game import stored_game
from arena_db.queries import matches, tournaments
from arena_db.records import TournamentRecord

_MAX_REPLAYS = 1_000_000
_STYLES = ("page", "tables", "crosstable", "replay", "charts", "formats")
_SCRIPTS = (
    *("data", "dom", "address", "sorting", "board", "replay"),
    *("matches", "crosstable", "charts", "main"),
)

_templates = html_templates(
    "arena.report",
    redact=redact,
    counted=counted,
    digest=digest,
    # `arena serve` has these templates too, with addresses of its own.
    agent_address=lambda agent, ranks: f"#agent-{ranks[agent] + 1}",
    match_address=lambda match: f"#match-{match}",
)

log = logging.getLogger("arena")


def render_report(
    tournament: Which = None,
    *,
    db: File = None,
    plugins: Plugins = (),
    anchor: str | None = None,
    method: Method | None = None,
    replays: int = REPLAYS,
    anonymous: bool = False,
    progress: bool = False,
) -> str:
    """Render a tournament as one page of HTML, which needs no server and no network.

    :param tournament: a tournament's id or name. By default the latest.
    :param db: the database's path. By default `ARENA_DB`, or else `arena.db`.
    :param plugins: files or folders of drop-ins to load.
    :param anchor: the agent to put at 0 Elo. By default the mean is 0.
    :param method: `nash` adds Nash averaging. By default the plan's method does, or a cycle.
    :param replays: the most matches to embed, as far as 10 MB allows.
    :param anonymous: whether to show aliases for names, and to leave out errors and prints.
    :param progress: whether to show a progress bar on standard error.
    :returns: the page.
    :raises UsageError: if there is no such tournament or anchor.
    :raises ArenaError: if the database can't be read.
    """
    check_number("replays", replays, 0, _MAX_REPLAYS)
    check_choice("method", method, Method)
    with storage.reading(db) as connection:
        found = tournaments.find(connection, tournament)
        ranked = [dict(row) for row in Database(db).standings(found, anchor=anchor, method="elo")]
        contents = Contents.read(connection, found, ranked, method)
        chosen = contents.worth_replaying()[:replays]
        aliases = Aliases(connection, contents.tournament) if anonymous else None
        if aliases:
            contents = anonymised(contents, aliases)
        game = _game_of(contents.tournament.record, Catalog(plugins)) if chosen else None
        embedded = Replays(game, contents.standings.ranks)
        # Measured as if with one replay, so that the viewer's own markup is counted.
        bare = _render(contents, embedded, set(chosen[:1]), anonymous)
        embedded.room = MAX_BYTES - len(bare.encode())
        with progress_bar(len(chosen), "replay", shown=progress) as bar:
            for match in chosen:
                if embedded.room <= 0:
                    break
                record = matches.load(connection, match).record
                if aliases:
                    embedded.add(aliases.number(match), aliases.record(record))
                else:
                    embedded.add(match, record)
                bar.update()
    if anonymous:
        embedded.packed.sort(key=lambda packed: packed["match"][0])
    return _render(
        contents, embedded, {packed["match"][0] for packed in embedded.packed}, anonymous
    )


def _game_of(record: TournamentRecord, catalog: Catalog) -> AnyGame | None:
    try:
        return prepared_game(stored_game(record, catalog), "referee")
    except Exception as error:
        log.warning(f"no boards are drawn: {summarise(error)}")
        return None


def _render(contents: Contents, replays: Replays, replayed: set[int], anonymous: bool) -> str:
    standings = contents.standings
    data = {
        "agents": [each.label for each in standings.agents],
        "shortNames": list(standings.short_labels.values()),
        "places": [each.place for each in standings.agents],
        "anonymous": anonymous,
        "byPayoff": standings.by_payoff,
        "pairings": [pack_pairing(row, standings.ranks) for row in contents.pairings],
        "matches": [pack_match(brief, standings.ranks) for brief in contents.briefs],
        "replays": replays.packed,
        "parts": replays.parts,
    }
    style, script = joined("styles", _STYLES, "css"), joined("scripts", _SCRIPTS, "js")
    return _templates.get_template("page.html").render(
        vars(contents),
        charts=contents.charts,
        replayed=replayed,
        anonymous=anonymous,
        tie_break=TIE_BREAK,
        symbols=SYMBOLS,
        colours=len(MARKERS),
        data=as_json(data),
        style=style,
        script=script,
    )
