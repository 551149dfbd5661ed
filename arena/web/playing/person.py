"""A person in a browser. All that the page learns of a game is put together here."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from arena.api.box import Box
from arena.api.errors import usage_error
from arena.api.game import CHANCE
from arena.api.turn import Seen
from arena.match.player import MoveRequest
from arena.match.seats import MoveReply
from arena.match.stats import named, path_text
from arena.process.forfeit import Resignation
from arena.report.labels import rounded
from arena.report.redaction import redact
from arena.study.play.match import PersonsMatch
from arena.study.play.person import Person
from arena.study.play.takeback import Answer
from arena.web.playing.clicks import click_routes
from arena.web.playing.views import ViewDrawer
from arena_db.records import MatchRecord, Row

ACTIONS = ("move", "hint", "undo", "resign")

_MAX_LISTED = 500
_MAX_LOGGED = 200
_MAX_PRINTED = 2_000


class BrowserPerson(Person):
    """`send` takes each new state of the page, and `receive` waits for an action and its move."""

    def __init__(
        self,
        match: PersonsMatch,
        send: Callable[[Row], None],
        receive: Callable[[], tuple[str, str]],
    ) -> None:
        super().__init__(match.spec, match.seat)
        self._match, self._send, self._receive = match, send, receive
        self._drawer = ViewDrawer(self.game)
        self._shown: Row = {"seat": self.seat, "names": list(map(redact, self.labels))}
        self._shown["hasSecrets"] = self.game.hidden
        self._tell("waiting")

    def show(self, news: Sequence[Seen], view: Any) -> None:
        self._shown |= {"board": self._drawer.draw(view), "log": self._log(self.history)}

    def decide(self, request: MoveRequest) -> Any:
        choices = self._choices(request)
        said: Row = {}
        while True:
            self._tell("yours", canUndo=not self.objection_to_undo, **choices, **said)
            action, text = self._receive()
            try:
                match action:
                    case "hint":
                        hint = self.hint(request)
                        said = {"message": str(hint), "hint": hint.move}
                    case "undo":
                        raise self.takeback()
                    case "resign":
                        raise Resignation
                    case _:
                        move = self.read(text.strip(), request)
                        break
            except ValueError as mistake:
                said = {"message": redact(usage_error(mistake).problem)}
        self._show_own(move, request)
        return move

    def show_result(self, match: int, record: MatchRecord) -> None:
        """With secrets, even a failure's message waits for the replay, where all is shown."""
        failures = [
            f"{'The game' if log.seat is None else self.labels[log.seat]} failed"
            + ("." if self.game.hidden else f": {log.message}")
            for log in record.logs
            if log.message
        ]
        results = [[each.outcome, each.payoff, each.forfeit] for each in record.results]
        message = redact(" ".join(failures), _MAX_PRINTED)
        self._tell("over", match=match, ending=record.ending, results=results, message=message)

    def _tell(self, phase: str, **more: Any) -> None:
        self._send({**self._shown, "phase": phase, **more})

    def _show_own(self, move: Any, request: MoveRequest) -> None:
        """Where the view is the state, the person's move can be shown while the agent thinks."""
        game = self.game
        if not (game.hidden or game.simultaneous):
            self._shown["board"] = self._drawer.draw(game.play(request.view, move))
            self._shown["log"] = self._log([*self.history, Seen(self.seat, game.move_text(move))])
        self._tell("waiting")

    def _choices(self, request: MoveRequest) -> Row:
        moves = request.moves
        if isinstance(moves, Box):
            return {"box": [moves.low, moves.high]}
        listed = [self.game.move_text(move) for move in moves[:_MAX_LISTED]]
        routes = click_routes(self.game, request.view, moves, self._drawer.picture(request.view))
        return {"moves": listed, "unlisted": len(moves) - len(listed), **routes}

    def _log(self, history: Sequence[Seen]) -> list[Row]:
        latest = deque(enumerate(zip(history, self._answers(history), strict=True), 1), _MAX_LOGGED)
        return [
            {"ply": ply, "seat": None if mover == CHANCE else mover, "move": rounded(move)}
            | _thought(answer)
            for ply, ((mover, move), answer) in latest
        ]

    def _answers(self, history: Sequence[Seen]) -> Iterator[Answer | None]:
        """The agent's answer behind each move. One that is not yet in `history` is never shown.

        With secrets none is, since a value or a print tells what the agent holds.
        """
        script = [] if self.game.hidden else self._match.script
        seats = set(range(self.game.players)) - {self.seat}
        waiting = {seat: iter([each for each in script if each.seat == seat]) for seat in seats}
        for ply, (mover, _) in enumerate(history):
            is_chosen = mover in seats and ply >= len(self._match.spec.opening.moves)
            yield next(waiting[mover], None) if is_chosen else None


def _thought(answer: Answer | None) -> Row:
    if answer is None or not isinstance(answer.reply, MoveReply):
        return {}
    stats = named(answer.reply.stats)
    return {
        **{name: stats[name] for name in ("value", "depth", "nodes")},
        "endsIn": stats["ends_in"],
        "seconds": answer.reply.timing[0],
        "path": rounded(path_text(stats["pv"]) or ""),
        "printed": answer.printed and redact(answer.printed, _MAX_PRINTED),
    }
