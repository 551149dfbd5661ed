"""The games in progress. Each has a process of its own, so that its end leaves nothing."""

import pickle
import secrets
import threading
from contextlib import suppress
from time import monotonic
from typing import Any

from werkzeug.exceptions import ServiceUnavailable

from arena.process.child import Child
from arena_db.records import Row

ABANDONED = 15 * 60
"""Seconds without an open page, after which a game ends."""
UNWATCHED = 2 * 60
"""Seconds without an open page, after which a game gives way to a new one that has no room."""
STUCK = 5 * 60
"""Seconds for which a game's process may keep the person waiting."""

_MAX_ENDED = 100
_SWEEP_SECONDS = 5
_REPLY_SECONDS = 0.4  # A quick agent's answer comes with the reply to the person's move.
_BUSY = ("starting", "waiting")


class LiveGame:
    """The server's side of one game. Its state is the last that the process sent."""

    def __init__(self, arguments: dict[str, Any], form: dict[str, str]) -> None:
        self.form = form
        """The fields of the form that started the game."""
        self.looked_at = self._changed_at = monotonic()
        self._state: Row = {"phase": "starting", "turn": 0}
        self._changed = threading.Condition()
        self._child = Child("arena.web.playing.process")
        self._send(arguments)
        self._listener = threading.Thread(target=self._listen, name="game", daemon=True)
        self._listener.start()

    @property
    def is_in_progress(self) -> bool:
        return self._state["phase"] not in ("over", "ended")

    @property
    def is_stuck(self) -> bool:
        return self._state["phase"] in _BUSY and monotonic() > self._changed_at + STUCK

    def look(self) -> Row:
        self.looked_at = monotonic()
        return self._state

    def act(self, turn: int, action: str, move: str) -> Row:
        """An action that was meant for another turn, as a second click is, does nothing."""
        with self._changed:
            if (self._state["phase"], self._state["turn"]) == ("yours", turn):
                self._change(self._state | {"phase": "waiting"})
                self._send((action, move))
                self._changed.wait_for(lambda: self._state["phase"] not in _BUSY, _REPLY_SECONDS)
        return self.look()

    def end(self, reason: str) -> Row:
        self._note_end(reason)
        self._child.kill()
        self._listener.join()
        return self._state

    def _listen(self) -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while self.is_in_progress:
                self._change(pickle.load(self._child.replies))
        self._note_end("The game's process ended, so the game is not stored.")
        self._child.close()

    def _note_end(self, reason: str) -> None:
        with self._changed:
            self._change(self._state | {"phase": "ended", "message": reason})

    def _change(self, state: Row) -> None:
        with self._changed:
            if self.is_in_progress:
                self._state = state | {"turn": self._state["turn"] + 1}
                self._changed_at = monotonic()
                self._changed.notify_all()

    def _send(self, message: object) -> None:
        with suppress(OSError, ValueError):  # The process has gone, which the listener will tell.
            self._child.requests.write(pickle.dumps(message))
            self._child.requests.flush()


class LiveGames:
    """A game is known by a token, which only the browser that started it has been told."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._games: dict[str, LiveGame] = {}
        self._lock, self._closed = threading.Lock(), threading.Event()
        threading.Thread(target=self._keep_sweeping, name="sweeper", daemon=True).start()

    def find(self, token: str) -> LiveGame | None:
        return self._games.get(token)

    def open(self, arguments: dict[str, Any], form: dict[str, str]) -> str:
        with self._lock:
            playing = [game for game in self._games.values() if game.is_in_progress]
            if len(playing) >= self._most:
                idlest = min(playing, key=lambda game: game.looked_at)
                if monotonic() < idlest.looked_at + UNWATCHED:
                    raise ServiceUnavailable(
                        f"There is no room for another game (--max-games is {self._most}). "
                        "Finish or leave one, or try again in a few minutes."
                    )
                idlest.end("The game was left alone, and gave way to another.")
            self._games[token := secrets.token_urlsafe(16)] = LiveGame(arguments, form)
        return token

    def sweep(self) -> None:
        with self._lock:
            ended = [token for token, game in self._games.items() if not game.is_in_progress]
            for token in ended[:-_MAX_ENDED]:
                del self._games[token]
            for game in self._games.values():
                if game.is_stuck:
                    game.end("The game gave no answer for minutes, so it was ended.")
                elif game.is_in_progress and monotonic() > game.looked_at + ABANDONED:
                    game.end("The game was left alone for too long, so it was ended.")

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            for game in self._games.values():
                game.end("The server has stopped.")

    def _keep_sweeping(self) -> None:
        while not self._closed.wait(_SWEEP_SECONDS):
            self.sweep()
