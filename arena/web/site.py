"""All that one running server holds, which its pages share."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

from flask import current_app
from sqlalchemy import Connection

from arena.api.limits import check_number
from arena.discovery.catalog import Catalog
from arena.discovery.objects import Plugins
from arena.process.isolation import Isolation
from arena.tournament import storage
from arena.tournament.storage import File
from arena.web import HOST, MAX_GAMES
from arena.web.naming import AnonymousNames, Names
from arena.web.offers import Offers
from arena.web.playing.live import LiveGames
from arena.web.summaries import Summaries
from arena.web.totals import Totals
from arena_db.queries import additions

_HIGHEST_MAX_GAMES = 500

log = logging.getLogger("arena")


@dataclass(frozen=True)
class Settings:
    """Each field is a flag of `arena serve`."""

    db: File = None
    plugins: Plugins = ()
    host: str = HOST
    read_only: bool = False
    anonymous: bool = False
    max_games: int = MAX_GAMES
    isolation: Isolation = "process"
    games: Sequence[str] = ()
    agents: Sequence[str] = ()


class Reading(NamedTuple):
    """One moment of the database."""

    connection: Connection
    totals: Totals
    names: Names


class Site:
    def __init__(self, settings: Settings) -> None:
        check_number("max_games", settings.max_games, 1, _HIGHEST_MAX_GAMES)
        self.settings = settings
        self.database = storage.database_path(settings.db).resolve()
        catalog = Catalog(settings.plugins, sandboxed=settings.isolation == "sandbox")
        self.offers = Offers(
            catalog.warn_of_failures(),
            settings.games,
            settings.agents,
            hides_drop_ins=settings.anonymous,
        )
        self.summaries = Summaries()
        self.rules_lock = threading.Lock()
        """Held while a game's code runs in the server, since no game expects threads."""
        self._lock, self._totals, self._names = threading.Lock(), Totals(), Names()
        if self.database.exists():
            with self.reading():  # It counts the results, so that no page has to.
                pass
        else:
            log.warning(f"there is no database at {self.database} yet; `arena run` starts one")
        self.live_games = LiveGames(settings.max_games)

    @contextmanager
    def reading(self) -> Iterator[Reading]:
        with storage.reading(self.database, may_upgrade=not self.settings.read_only) as connection:
            # The first query fixes the moment, so under the lock no moment is older than the last.
            with self._lock:
                now, then = additions.extent(connection), self._totals.extent
                if not now.continues(then):
                    self._totals = Totals()
                has_new_names = now.entrant > self._totals.extent.entrant
                if self.settings.anonymous and has_new_names:
                    self._names = AnonymousNames(connection)
                self._totals.catch_up(connection, now, self._names.shuffle_key)
                reading = Reading(connection, copy(self._totals), self._names)
            yield reading

    def close(self) -> None:
        self.live_games.close()


def current_site() -> Site:
    site: Site = current_app.extensions["site"]
    return site
