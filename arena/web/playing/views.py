"""Draws what the person's seat sees, in the form that the report's script draws a board from."""

from contextlib import suppress
from typing import Any

from arena.api.game import AnyGame
from arena.api.picture import Picture
from arena.report.drawings import MAX_PARTS, MAX_TEXT, Drawings
from arena.report.redaction import redact
from arena_db.records import Row


class ViewDrawer:
    def __init__(self, game: AnyGame) -> None:
        self._game = game
        self._last: list[Any] = []

    def draw(self, view: Any) -> Row:
        """The view drawn last comes first, so that the page can outline what has changed."""
        if self.picture(view) is None:
            lines = self._game.draw_view(view).split("\n")[:MAX_PARTS]
            parts = [redact(line, MAX_TEXT) for line in lines]
            return {"parts": parts, "changes": [list(range(len(parts)))], "sides": [], "ending": ""}
        drawings, views = Drawings(self._game), [*self._last, view]
        self._last, changes = [view], drawings.changes(views)
        return {"parts": drawings.parts, "changes": changes, **drawings.legend._asdict()}

    def picture(self, view: Any) -> Picture | None:
        """`picture` takes a state. It is given a view only by a game that draws both alike."""
        game = self._game
        with suppress(Exception):
            if not game.hidden or game.draw_view(view) == game.draw(view):
                return found if isinstance(found := game.picture(view), Picture) else None
        return None
