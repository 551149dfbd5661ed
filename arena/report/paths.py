"""The chart of each option's path through a tuning."""

import math

import matplotlib.style
from matplotlib.ticker import MaxNLocator

from arena.report.charts import STYLE, Chart, label_axes, new_axes
from arena.report.svg import inline
from arena.tournament.formats.spsa import Path

_MAX_POINTS = 500
_MARGIN = 0.02


def draw_paths(path: Path) -> list[Chart]:
    """Each chart spans its option's whole range, and all the pairs that are planned."""
    last = len(path.points) - 1
    steps = [*range(0, last, math.ceil(last / _MAX_POINTS) or 1), last]
    pairs = [min(step * path.tune.step_pairs, path.pairs) for step in steps]
    charts = []
    with matplotlib.style.context(STYLE):
        for index, each in enumerate(path.ranges):
            label_axes(axes := new_axes(), "pairs played", "value")
            values = [path.points[step][index] for step in steps]
            axes.plot(pairs, values, marker="o", markevery=[-1], markersize=5, gid="path")
            margin = _MARGIN * each.width
            axes.set(xlim=(0, path.tune.pairs), ylim=(each.low - margin, each.high + margin))
            axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
            axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5], integer=each.is_whole))
            title = f"{each.name}: from {values[0]:g} to {each.rounded(values[-1]):g}"
            marks = {"path": (title, {"class": "path leader-0"})}
            charts.append(Chart(title, inline(axes, f"path-{index}", title, marks)))
    return charts
