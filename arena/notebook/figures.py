"""The report's charts as Matplotlib figures, each with its title and its legend."""

import io

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arena.report.charts import MARKERS, SYMBOLS, plots
from arena.report.contents import searches_by_ply
from arena.report.standings import Standings
from arena.results.database import Database
from arena.tournament import storage
from arena.tournament.storage import File, Which
from arena_db.queries import overview, tournaments

_INCHES = (7.5, 4)
_PLOT_AREA = (0.1, 0.14, 0.6, 0.76)
_MATCHES_MEASURED = 50_000


class ShownFigure(Figure):
    """A notebook shows a plain `Figure` only once `pyplot` has been used."""

    def _repr_png_(self) -> bytes:
        self.savefig(file := io.BytesIO(), format="png", facecolor="white")
        return file.getvalue()


def charts(
    tournament: Which = None, *, db: File = None, anchor: str | None = None
) -> dict[str, Figure]:
    """Draw the charts of a tournament's report.

    :param tournament: a tournament's id or name. By default the latest.
    :param db: the database's path. By default `ARENA_DB`, or else `arena.db`.
    :param anchor: the agent to put at 0 Elo. By default the mean is 0.
    :returns: a Matplotlib figure for each of `depth`, `nodes` and `strength` that has any data.
    :raises UsageError: if there is no such tournament or anchor.
    :raises ArenaError: if the database can't be read.
    """
    database = Database(db)
    with storage.reading(db) as connection:
        found = tournaments.find(connection, tournament)
        briefs = overview.briefs(connection, found, _MATCHES_MEASURED)
        by_ply = searches_by_ply(connection, found, briefs)
    standings = Standings([dict(row) for row in database.standings(found, anchor=anchor)])
    stats = [dict(row) for row in database.stats(found)]
    figures = {}
    for name, title, axes in plots(standings, by_ply, stats, _new_axes):
        axes.set_title(title)
        _add_legend(axes, standings)
        figures[name] = axes.figure.figure
    return figures


def _new_axes() -> Axes:
    return ShownFigure(_INCHES).add_axes(_PLOT_AREA)


def _add_legend(axes: Axes, standings: Standings) -> None:
    """The leaders have a colour and an entry each, as on the page, and the others are grey."""
    drawn, leaders = {line.get_gid(): line for line in axes.lines}, {}
    for each in standings.agents:
        if line := drawn.get(each.gid):
            is_leader, (lap, colour) = each.rank < len(SYMBOLS), divmod(each.rank, len(MARKERS))
            line.set(color=f"C{colour}" if is_leader else "grey", label=each.label)
            if is_leader:
                leaders[line] = standings.short_labels[each.agent]
            if is_leader and lap:
                line.set(linestyle="--", markerfacecolor="white")
    legend = axes.legend(
        list(leaders), leaders.values(), loc="upper left", bbox_to_anchor=(1, 1), fontsize="small"
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
