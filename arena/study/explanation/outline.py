"""A search's tree as lines of text."""

from collections.abc import Iterator, Sequence

from arena.study.explanation import wording
from arena.study.explanation.tree import Node, SearchTree, children_of
from arena.study.explanation.wording import number, plain

_PRUNED_WIDTH = 40

Line = tuple[str, ...]
"""The branch, and for a searched node its level, value, alpha, beta and a note."""


def outline(explanation: SearchTree) -> str:
    """One node a line, with the best path starred."""
    nodes = explanation.tree
    heads = ("move", "level", "value", wording.ALPHA, wording.BETA, "")
    lines = [heads, *_lines(nodes[0], children_of(nodes), "", "")]
    widths = [max(len(line[i]) for line in lines if len(line) > 1) for i in range(len(heads))]
    shown = range(1, 5 if wording.has_windows(nodes) else 3)

    def aligned(line: Line) -> str:
        if len(line) == 1:
            return line[0]
        figures = [line[i].rjust(widths[i]) for i in shown]
        return "  ".join([line[0].ljust(widths[0]), *figures, line[-1]]).rstrip()

    key = "* marks the best path. Values are for MAX, the seat to move."
    parts = [wording.title(explanation), "", *map(aligned, lines), "", key]
    return "\n".join([*parts, *wording.summary(explanation)])


def _lines(node: Node, children: Sequence[Sequence[Node]], stem: str, under: str) -> Iterator[Line]:
    label = "root" if node.parent is None else plain(node.move)
    if node.best:
        label += " *"
    note = f"cutoff: {wording.reason_for_cutoff(node)}" if node.cutoff else ""
    note = note or (f"+{node.omitted:,} below" if node.omitted else "")
    figures = wording.value_of(node), number(node.alpha), number(node.beta)
    yield stem + label, node.level or "", *figures, note
    searched = [child for child in children[node.id] if not child.pruned]
    for child in searched:
        if child is searched[-1] and not node.cutoff:
            yield from _lines(child, children, f"{under}└─ ", f"{under}   ")
        else:
            yield from _lines(child, children, f"{under}├─ ", f"{under}│  ")
    if node.cutoff:
        pruned = [plain(child.move) for child in children[node.id] if child.pruned]
        yield (f"{under}└╌ pruned {'move' if len(pruned) == 1 else 'moves'}: {_abridged(pruned)}",)


def _abridged(moves: Sequence[str]) -> str:
    text = " ".join(moves)
    if len(text) <= _PRUNED_WIDTH:
        return text
    kept = max(1, text[: _PRUNED_WIDTH - len("and 99 more")].count(" "))
    return f"{' '.join(moves[:kept])} and {len(moves) - kept} more"
