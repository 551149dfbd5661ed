"""`standings`."""

from pathlib import Path

from arena.cli import flags
from arena.cli.output import Columns, emit, figure

STANDINGS: Columns = {
    "agent": "agent",
    "matches": "matches",
    "wins": "wins",
    "draws": "draws",
    "losses": "losses",
    "forfeits": "forfeits",
    "payoff": figure("mean_payoff", ".3f"),
}


@flags.command("arena standings")
@flags.tournament
@flags.common
def standings(tournament: str | None, db: Path | None, form: str, **_: object) -> None:
    """Rank a tournament's agents.

    TOURNAMENT is an id or a name, by default the latest.
    """
    from arena.database import Database

    emit(Database(db).standings(tournament), form, STANDINGS)
