"""The task of playing a match."""

from collections.abc import Iterator
from contextlib import contextmanager

from arena.api.errors import ArenaError
from arena.discovery.spec import prepared_game
from arena.executors.executor import Task
from arena.match.referee import play_match
from arena.match.scoresheet import Scoresheet
from arena.match.spec import MatchSpec
from arena.process.alarm import alarm
from arena.text.tracebacks import describe_error
from arena_db.records import MatchRecord


def _set_up_worker(spec: MatchSpec) -> None:
    """The game is loaded first, because the alarm would take a long compilation for a hang."""
    with _stopping_on_failure(spec):
        prepared_game(spec.game, "referee")
    alarm.install()


def _play(spec: MatchSpec) -> MatchRecord:
    with _stopping_on_failure(spec):
        return play_match(spec)


def _void(spec: MatchSpec, cause: str) -> MatchRecord:
    sheet = Scoresheet(spec)
    sheet.void(cause)
    return sheet.record()


@contextmanager
def _stopping_on_failure(spec: MatchSpec) -> Iterator[None]:
    """The referee records a match's own failures, so any other would recur in every match."""
    try:
        yield
    except Exception as error:
        cause = describe_error(error)
        raise ArenaError(f"a worker can't play {spec.game.name}: {cause}") from error


PLAY_MATCH: Task[MatchSpec, MatchRecord] = Task(_play, _void, _set_up_worker)
