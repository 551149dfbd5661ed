"""The limits on an agent's nodes, depth, time and memory."""

import re
from dataclasses import asdict, dataclass, replace
from typing import Any

from arena.api.errors import UsageError
from arena.api.game import AnyGame
from arena.api.turn import MAX_DEPTH

MARGIN = 0.1
MEMORY = 1024
STARTUP_TIME = 15.0
WATCHDOG = 10.0
NODES_PER_WATCHDOG = 100_000
CPU_PER_WATCHDOG = 2.0

_WEEK = 7 * 24 * 3600
_RANGES = {
    "nodes": (1, 10**12),
    "depth": (1, MAX_DEPTH),
    "move_time": (0.001, _WEEK),
    "cpu_time": (0.001, _WEEK),
    "memory": (16, 2**24),
    "margin": (0, _WEEK),
    "watchdog": (0.01, _WEEK),
    "startup_time": (0.1, _WEEK),
}
_SECONDS = r"\s*(\d{1,6}(?:\.\d*)?|\.\d+)\s*"
_CLOCK = re.compile(rf"{_SECONDS}(?:\+{_SECONDS})?")


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Each field is the flag of that name. Times are in seconds; None leaves the default."""

    nodes: int | None = None
    depth: int | None = None
    move_time: float | None = None
    clock: str | None = None
    """Seconds for the match and seconds added after each move, as `10+0.1`."""
    memory: int | None = None
    """Megabytes, beyond what the agent's process holds before the agent loads."""
    margin: float | None = None
    """How far past its time an agent may answer."""
    watchdog: float | None = None
    """The longest that a move may take where there is no move time and no clock."""
    startup_time: float | None = None
    cpu_time: float | None = None
    """Processor time for each move, the agent's threads and child processes included."""

    def __post_init__(self) -> None:
        unwrap_numpy_scalars(self)
        for name, (low, high) in _RANGES.items():
            whole = name in ("nodes", "depth", "memory")
            check_number(name, getattr(self, name), low, high, whole=whole)
        read_clock(self.clock)


def read_clock(text: str | None) -> tuple[float | None, float]:
    """A clock's starting seconds and its increment."""
    if text is None:
        return None, 0.0
    parts = _CLOCK.fullmatch(str(text))
    if not parts or float(parts[1]) == 0:
        raise UsageError(f"can't read the clock {text!r}", hint="write seconds as 10 or 10+0.1")
    return float(parts[1]), float(parts[2] or 0)


def is_timed(limits: Limits) -> bool:
    return any(limit is not None for limit in (limits.move_time, limits.clock, limits.cpu_time))


def limits_given(limits: Limits) -> dict[str, Any]:
    """The fields that are set."""
    return {name: value for name, value in asdict(limits).items() if value is not None}


def settle_limits(game: AnyGame, *layers: Limits) -> Limits:
    """Each layer over the last, and all over the defaults.

    The default budget is in nodes, so that results repeat.
    """
    chosen = Limits(**dict(item for layer in layers for item in limits_given(layer).items()))
    lengths = (chosen.nodes or 0) / NODES_PER_WATCHDOG, (chosen.cpu_time or 0) / CPU_PER_WATCHDOG
    defaults = Limits(
        nodes=None if is_timed(chosen) or chosen.depth else game.default_nodes,
        memory=MEMORY,
        margin=MARGIN,
        watchdog=min(_WEEK, WATCHDOG * max(1, *lengths)),
        startup_time=STARTUP_TIME,
    )
    return replace(defaults, **limits_given(chosen))


def check_number(name: str, value: object, low: float, high: float, *, whole: bool = True) -> None:
    """Refuse a setting that is out of range. None passes."""
    is_number = isinstance(value, int | float) and (isinstance(value, int) or not whole)
    if value is None or (is_number and not isinstance(value, bool) and low <= value <= high):  # type: ignore[operator]
        return
    wanted = f"{'a whole number' if whole else 'a number'} from {low:,} to {high:,}"
    raise UsageError(f"{name.replace('_', '-')} can't be {value!r}", hint=f"write {wanted}")


def unwrap_numpy_scalars(settings: object) -> None:
    """Give a frozen dataclass Python's own numbers where it has NumPy's, as from `np.arange`."""
    for name, value in vars(settings).items():
        if type(value).__module__ == "numpy" and getattr(value, "shape", None) == ():
            object.__setattr__(settings, name, value.item())


def megabytes(text: str) -> int:
    """`512`, `512M` or `2G`."""
    size = re.fullmatch(r"\s*(\d{1,9}(?:\.\d+)?)\s*(?:([mg])i?b?)?\s*", str(text), re.IGNORECASE)
    if not size:
        raise ValueError(f"write {text!r} in megabytes, as 512, or as 2G.")
    return round(float(size[1]) * (1024 if (size[2] or "").lower() == "g" else 1))
