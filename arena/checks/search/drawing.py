"""A failing case's tree as text, with what the agent did in it."""

from collections.abc import Iterator

from arena.api.game import CHANCE
from arena.checks.search.cases import Case, Position
from arena.checks.search.judge import Fault
from arena.checks.search.visits import Visits

_MAX_LINES = 60


def draw(case: Case, visits: Visits, fault: Fault) -> str:
    """Moves are in the agent's own order. Of a large tree only the marked branches are opened."""
    seat, is_small = case.root.mover, case.root.size <= _MAX_LINES

    def leads_to_mark(position: Position) -> bool:
        below = position.children.values()
        return any(each in fault.marked or leads_to_mark(each) for each in below)

    def lines(position: Position, head: str, under: str) -> Iterator[str]:
        level = {seat: "MAX", CHANCE: "CHANCE"}.get(position.mover, "MIN")
        is_root, note = position is case.root, ""
        if position in fault.marked:
            note = f"<- {fault.mark}"
        elif position is case.root.children[visits.move]:
            note = "<- its move"
        elif not (is_root or position in visits.played):
            note = "(not visited)"
        words = head, level if position.children else "", f"{position.value + 0.0:z.3g}", note
        yield "  ".join(filter(None, words))
        if is_root or (position in visits.played and (is_small or leads_to_mark(position))):
            order = visits.in_order(position)
            order += [each for each in position.children.values() if each not in order]
            labels = {each: move for move, each in position.children.items()}
            for each, odds in zip(position.children.values(), position.odds, strict=False):
                labels[each] += f" (p = {odds:.2g})"
            for child in order:
                branch, stem = ("└─", "  ") if child is order[-1] else ("├─", "│ ")
                yield from lines(child, f"{under}{branch} {labels[child]}", f"{under}{stem} ")

    drawn = list(lines(case.root, "root", ""))
    if len(drawn) > _MAX_LINES:
        drawn[_MAX_LINES:] = [f"... and {len(drawn) - _MAX_LINES:,} more lines"]
    scale = "; 1 is a win, -1 a loss, and 0 neither" if case.line else ""
    key = f"Depth {case.depth}. Values are for MAX, which is seat {seat}{scale}."
    return "\n".join([key, *drawn])
