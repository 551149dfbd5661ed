"""Lists of rows that a notebook shows as tables."""

from collections import Counter
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any, TypeVar

from arena.results.cycles import cycles_in
from arena.text.escaping import printable

Row = TypeVar("Row", bound=Mapping[str, Any])

_MAX_SHOWN = 500
_NEVER_SHOWN = {
    *("plugin", "repeats", "caveat", "cycle", "ranked_by"),
    *("first_move_elo", "first_move_low", "first_move_high"),
}
_SHOWN_IF_THEY_DIFFER = ("group", "game", "rules_version", "budget")


class Rows(list[Row]):
    """A list of dicts in every other way."""

    def _repr_html_(self) -> str:
        keys = [key for key in self._keys() if any(row.get(key) is not None for row in self)]
        head = "".join(f"<th>{_cell(key)}</th>" for key in keys)
        lines = [
            "".join(f"<td>{_cell(row.get(k))}</td>" for k in keys) for row in self[:_MAX_SHOWN]
        ]
        body = "".join(f"<tr>{line}</tr>" for line in lines)
        notes = "".join(f"<p>{_cell(note)}</p>" for note in self._notes())
        return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{notes}"

    def _keys(self) -> Iterable[str]:
        return self[0] if self else ()

    def _notes(self) -> list[str]:
        if len(self) > _MAX_SHOWN:
            return [f"The first {_MAX_SHOWN} of {len(self):,} rows."]
        return [] if self else ["There are no rows."]


class Standings(Rows[Row]):
    """The table leaves out the keys that say nothing here."""

    def _keys(self) -> Iterable[str]:
        hidden = set(_NEVER_SHOWN)
        hidden |= {key for key in _SHOWN_IF_THEY_DIFFER if len({row[key] for row in self}) == 1}
        if max(Counter(row["agent"] for row in self).values(), default=0) == 1:
            hidden.add("version")
        if all(row["ranked_by"] == "elo" for row in self):
            hidden |= {"mean_payoff", "payoff_low", "payoff_high"}
        return [key for key in super()._keys() if key not in hidden]

    def _notes(self) -> list[str]:
        caveats = dict.fromkeys(row["caveat"] for row in self if row["caveat"])
        chains = [" beats ".join([*cycle, cycle[0]]) for cycle in cycles_in(self)]
        return [*super()._notes(), *caveats, *(f"A cycle: {chain}." for chain in chains)]


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    if isinstance(value, float):
        return f"{value:z,.0f}" if abs(value) >= 100 else f"{value:z.3g}"
    # Jupyter typesets what lies between two dollar signs, unless they are in separate elements.
    return "" if value is None else escape(printable(str(value))).replace("$", "<span>$</span>")
