"""The duty of playing matches."""

from arena.discovery.recipe import prepared_game
from arena.isolation.forfeit import explain
from arena.match.referee import play_match
from arena.match.scoresheet import Scoresheet
from arena.match.spec import MatchSpec
from arena.processes.alarm import alarm
from arena.workers.worker import Duty
from arena_db.records import MatchRecord


def _play(spec: MatchSpec) -> MatchRecord | str:
    """The record, or the reason why this worker can play nothing."""
    try:
        prepared_game(spec.game, "referee")
        if not alarm.is_installed:
            alarm.install()
        return play_match(spec)
    except Exception as error:
        return f"a worker can't play {spec.game.name}: {explain(error)}"


def _void(spec: MatchSpec, cause: str) -> MatchRecord:
    sheet = Scoresheet(spec)
    sheet.void(cause)
    return sheet.record()


REFEREEING: Duty[MatchSpec, MatchRecord] = Duty(_play, _void)
