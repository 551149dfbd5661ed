"""The words and signs that the outline, the diagram and the page share."""

import math
from collections.abc import Sequence

from arena.study.explanation.tree import Node, SearchTree
from arena.text.plurals import counted

ALPHA, BETA = "\N{GREEK SMALL LETTER ALPHA}", "\N{GREEK SMALL LETTER BETA}"

_SIGNS = {"lower": "≥", "upper": "≤"}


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
