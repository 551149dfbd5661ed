"""The charts of the searches. Names stay out of Matplotlib, which would read them as formulas."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, NullLocator

from arena.report.standings import Standing, Standings
from arena.report.svg import Marks, inline
from arena_db.records import Row

MARKERS = "os^DvP*X"
SYMBOLS = "●■▲◆▼✚★✖○□△◇▽✛☆✕"
"""The leaders' markers, as the legend writes them. The second eight have the colours of the first,
with hollow markers and dashed lines. Any other agent is grey."""

STYLE: Any = ["default", {"svg.fonttype": "none", "svg.hashsalt": "arena"}]

_INCHES = (4.4, 3.3)
_PLOT_AREA = (0.16, 0.15, 0.80, 0.81)
_MARKERS_ON_A_LINE = 6
_UNDER_ONE_NODE = 0.7
_NOTES = {
    "depth": "How many moves ahead each agent looked, as the match went on.",
    "nodes": "How many positions it examined to choose one move.",
    "strength": "A point is an agent, and its bar is the 95% interval of its strength.",
}


class Chart(NamedTuple):
    title: str
    svg: Markup
    note: str = ""


class Plot(NamedTuple):
    name: str
    title: str
    axes: Axes


def draw_charts(standings: Standings, by_ply: Sequence[Row], stats: Sequence[Row]) -> list[Chart]:
    """The charts that have anything to show."""
    with matplotlib.style.context(STYLE):
        return [_chart(each, standings) for each in plots(standings, by_ply, stats, new_axes)]


def plots(
    standings: Standings, by_ply: Sequence[Row], stats: Sequence[Row], new_axes: Callable[[], Axes]
) -> Iterator[Plot]:
    """Each chart's lines and scales, with no colours and no names."""
    yield from _by_move(Plot("depth", "Depth by move", new_axes()), standings, by_ply)
    yield from _by_move(Plot("nodes", "Nodes by move", new_axes()), standings, by_ply)
    strength = Plot("strength", "Strength against thinking time", new_axes())
    yield from _strength(strength, standings, stats)


def _by_move(plot: Plot, standings: Standings, rows: Sequence[Row]) -> Iterator[Plot]:
    key, _, axes = plot
    lines: dict[str, list[tuple[float, float]]] = {}
    for row in rows:
        if (row[key] or 0) >= 1:
            lines.setdefault(row["agent"], []).append((row["ply"], row[key]))
    if not lines:
        return
    label_axes(axes, "move of the match", f"mean {key}")
    for each in reversed(standings.agents):
        if points := lines.get(each.agent):
            marker = _marker(each) or ("." if len(points) == 1 else "")
            every = math.ceil(len(points) / _MARKERS_ON_A_LINE)
            xs, ys = zip(*points, strict=True)
            # Staggered, so that lines which coincide still show every marker.
            spacing = each.rank % every, every
            axes.plot(xs, ys, marker=marker, markevery=spacing, markersize=5, gid=each.gid)
    axes.xaxis.set_major_locator(_whole_numbers())
    if key == "nodes":
        axes.set_yscale("log")
        _in_decades(axes, axes.yaxis, "")
        axes.set_ylim(bottom=max(axes.get_ylim()[0], _UNDER_ONE_NODE))
    else:
        axes.set_ylim(bottom=0)
        axes.yaxis.set_major_locator(_whole_numbers())
    yield plot


def _strength(plot: Plot, standings: Standings, stats: Sequence[Row]) -> Iterator[Plot]:
    axes = plot.axes
    seconds = {row["agent"]: row["seconds"] for row in stats}
    points = [
        (each, seconds[each.agent], each.strength)
        for each in reversed(standings.agents)
        if each.strength and seconds.get(each.agent)
    ]
    if not points:
        return
    label_axes(axes, "mean time for a move", standings.measure)
    for each, time, (value, low, high) in points:
        heights = [low, value, high]
        marker = _marker(each) or "."
        axes.plot([time] * 3, heights, marker=marker, markevery=[1], markersize=7, gid=each.gid)
    axes.set_xscale("log")
    _in_decades(axes, axes.xaxis, "s")
    axes.yaxis.set_major_formatter(EngFormatter(sep="") if _is_vast(axes) else "{x:g}")
    yield plot


def _whole_numbers() -> MaxNLocator:
    return MaxNLocator(7, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)


def _is_vast(axes: Axes) -> bool:
    return max(map(abs, axes.get_ylim())) >= 10_000


def new_axes() -> Axes:
    return Figure(_INCHES, frameon=False).add_axes(_PLOT_AREA, frame_on=False)


def label_axes(axes: Axes, across: str, up: str) -> None:
    axes.set(xlabel=across, ylabel=up, axisbelow=True)
    axes.tick_params(bottom=False, left=False, length=0, pad=5)
    axes.grid()


def _in_decades(axes: Axes, axis: Axis, unit: str) -> None:
    """Run a logarithmic axis from one power of ten to another, so that it has two labels."""
    low, high = map(math.log10, axis.get_data_interval())
    ends = 10.0 ** math.floor(low - 0.01), 10.0 ** math.ceil(high + 0.01)
    axes.set(**{"xlim" if axis is axes.xaxis else "ylim": ends})
    axis.set_major_locator(LogLocator(numticks=7))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(EngFormatter(unit, sep=" " if unit else ""))


def _marker(standing: Standing) -> str | None:
    return MARKERS[standing.rank % len(MARKERS)] if standing.rank < len(SYMBOLS) else None


def _chart(plot: Plot, standings: Standings) -> Chart:
    name, title, axes = plot
    marks: Marks = {
        each.gid: (each.label, {"class": _classes(each), "data-agent": str(each.rank)})
        for each in standings.agents
    }
    return Chart(title, inline(axes, f"chart-{name}", title, marks), _NOTES[name])


def _classes(standing: Standing) -> str:
    if not _marker(standing):
        return "series"
    lap, colour = divmod(standing.rank, len(MARKERS))
    return f"series leader leader-{colour}{' dashed' if lap else ''}"
