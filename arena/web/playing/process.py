"""The process of one game. It reads the match's arguments, and then the person's actions."""

import os
import pickle

from arena.api.errors import ArenaError
from arena.process.child import take_pipes
from arena.report.redaction import redact
from arena.study.play.match import PersonsMatch
from arena.text.tracebacks import describe_error
from arena.web.playing.person import BrowserPerson
from arena_db.records import Row


def main() -> None:
    requests, replies = take_pipes()

    def send(state: Row) -> None:
        replies.write(pickle.dumps(state))
        replies.flush()

    def receive() -> tuple[str, str]:
        try:
            action: tuple[str, str] = pickle.load(requests)
        except EOFError:  # The server has gone.
            os._exit(0)
        return action

    try:
        match = PersonsMatch(**pickle.load(requests))
        person = BrowserPerson(match, send, receive)
        person.show_result(*match.play(person))
    except Exception as error:
        cause = str(error) if isinstance(error, ArenaError) else describe_error(error)
        send({"phase": "ended", "message": f"The game can't be played: {redact(cause)}"})
