"""The words and signs that the outline, the diagram and the page share."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.study.explanation.tree import Node, SearchTree, children_of

ALPHA, BETA = "\N{GREEK SMALL LETTER ALPHA}", "\N{GREEK SMALL LETTER BETA}"

_SIGNS = {"lower": "≥", "upper": "≤"}


class Step(NamedTuple):
    """One moment of the search."""

    node: int
    action: str
    """`enter`, `leave`, or `prune` for the moves that a cutoff leaves out."""
    caption: str


def plain(text: str | None) -> str:
    """Text that a terminal and XML both take as it is."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text or "")


def number(value: float | None) -> str:
    if value is None:
        return ""
    if math.isnan(value):
        return "?"
    if math.isinf(value):
        return "+∞" if value > 0 else "-∞"
    if abs(value) < 1e7:
        return f"{value:.{3 if abs(value) < 10 else 1}f}".rstrip("0").removesuffix(".")
    return f"{value:.4g}"


def value_of(node: Node) -> str:
    return _SIGNS.get(node.bound or "", "") + number(node.value)


def window_of(node: Node) -> str:
    return f"{ALPHA} = {number(node.alpha)}, {BETA} = {number(node.beta)}"


def has_windows(nodes: Sequence[Node]) -> bool:
    """Minimax has none, and its alpha and beta stay infinite."""
    return any(math.isfinite(edge) for n in nodes for edge in (n.alpha, n.beta) if edge is not None)


def reason_for_cutoff(node: Node) -> str:
    if is_unearned(node):
        return "too early"
    return f"≥ {BETA}" if node.level == "MAX" else f"≤ {ALPHA}"


def is_unearned(node: Node) -> bool:
    """Whether a search has pruned at a node whose value had not left the window."""
    if node.value is None or node.alpha is None or node.beta is None:
        return False
    return node.value < node.beta if node.level == "MAX" else node.value > node.alpha


def counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


def title(explanation: SearchTree) -> str:
    depth = f", depth {explanation.depth}" if explanation.depth else ""
    return plain(f"{explanation.agent} in {explanation.game}{depth}")


def summary(explanation: SearchTree) -> list[str]:
    value, path = number(explanation.tree[0].value), " ".join(explanation.pv)
    nodes = counted(explanation.nodes, "node", "nodes")
    pruned = counted(explanation.pruned, "branch", "branches")
    lines = [f"Value {value}, best path {path}.", f"{nodes} searched, {pruned} pruned."]
    if omitted := explanation.omitted:
        lines.append(f"The tree is cut: {omitted:,} nodes are only counted, after a +.")
    return list(map(plain, lines))


def narrate(nodes: Sequence[Node]) -> list[Step]:
    children, windows = children_of(nodes), has_windows(nodes)

    def visit(node: Node) -> Iterator[Step]:
        arrival = "The root is" if node.parent is None else f"Move {plain(node.move)} leads to"
        worth = number(node.value)
        if not children[node.id]:
            below = f"a node with {node.omitted:,} more below it, not drawn, and is"
            what = f"{arrival} {below if node.omitted else 'a leaf'} worth {value_of(node)}."
            yield Step(node.id, "leave", what)
            return
        window = f", entered with {window_of(node)}" if windows else ""
        yield Step(node.id, "enter", f"{arrival} a {node.level} node{window}.")
        for child in children[node.id]:
            if not child.pruned:
                yield from visit(child)
        if node.cutoff:
            rival, edge = ("MIN", node.beta) if node.level == "MAX" else ("MAX", node.alpha)
            moves = ", ".join(plain(child.move) for child in children[node.id] if child.pruned)
            cause = f"{worth} {reason_for_cutoff(node)} = {number(edge)}"
            effect = f"{rival} does as well or better elsewhere. Pruned: {moves}."
            if is_unearned(node):
                cause, effect = f"{worth} lies within the window", f"{moves} should be searched."
            yield Step(node.id, "prune", f"Cutoff: {cause}, so {effect}")
        qualifier = {"lower": "at least ", "upper": "at most "}.get(node.bound or "", "")
        yield Step(node.id, "leave", f"This {node.level} node is worth {qualifier}{worth}.")

    return list(visit(nodes[0]))
