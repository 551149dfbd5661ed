"""A search's tree as SVG."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from arena.study.explanation import wording
from arena.study.explanation.narration import narrate
from arena.study.explanation.tree import Node, SearchTree, children_of
from arena.text.templates import html_templates

# In pixels. A letter's width is an upper bound for the template's type.
_LETTER = 10
_NARROWEST = 48
_ROW = 112
_LINE = 20
_MARGIN = 16
_LEVEL_NAMES = 56
_LEAST_WIDTH = 680

_templates = html_templates("arena.study.explanation")

Windows = dict[int, tuple[str, str]]


class Place(NamedTuple):
    x: float
    y: float


def svg(explanation: SearchTree) -> str:
    """The whole tree, as a picture that stands alone."""
    nodes, summary = explanation.tree, wording.summary(explanation)
    children, windows = children_of(nodes), _windows(nodes)
    xs, right = _spread(nodes, children, windows)
    width = max(right + _MARGIN, _LEAST_WIDTH)
    title = wording.title(explanation)
    caption = [
        line
        for text in (title, " ".join(summary))
        for line in textwrap.wrap(text, int(width) // _LETTER)
    ]
    top = _MARGIN + _LINE * len(caption) + 36
    places = [Place(x, top + _ROW * node.ply) for node, x in zip(nodes, xs, strict=True)]
    inner = [node for node in nodes if children[node.id] or node.omitted]
    levels = {
        top + _ROW * ply: "/".join(sorted({str(n.level) for n in inner if n.ply == ply}))
        for ply in sorted({node.ply for node in inner})
    }
    return _templates.get_template("tree.svg").render(
        wording=wording,
        title=title,
        summary=summary,
        caption=caption,
        nodes=nodes,
        children=children,
        places=places,
        levels=levels,
        windows=windows,
        width=width,
        height=max(place.y for place in places) + 56,
    )


def _windows(nodes: Sequence[Node]) -> Windows:
    """Each node's alpha and beta as it was entered and, after an arrow, as it was left."""

    def change(letter: str, first: float | None, last: str) -> str:
        return f"{letter} {' → '.join(dict.fromkeys([wording.number(first), last]))}"

    return {
        step.node: (
            change(wording.ALPHA, nodes[step.node].alpha, step.alpha),
            change(wording.BETA, nodes[step.node].beta, step.beta),
        )
        for step in (narrate(nodes) if wording.has_windows(nodes) else [])
    }


def _spread(
    nodes: Sequence[Node], children: Sequence[Sequence[Node]], windows: Windows
) -> tuple[list[float], float]:
    """Each node's x, midway over its children, and the tree's right edge."""
    xs = [0.0] * len(nodes)

    def place(node: Node, left: float) -> float:
        below = children[node.id]
        texts = [wording.plain(node.move), wording.value_of(node), f"+{node.omitted:,}"]
        right = left + max(_NARROWEST, _LETTER * (1 + max(map(len, texts))))
        if not below:
            xs[node.id] = (left + right) / 2
            return right
        edge = left
        for child in below:
            edge = place(child, edge)
        xs[node.id] = (xs[below[0].id] + xs[below[-1].id]) / 2
        # An inner node's value stands to its right, and its alpha and beta to its left.
        window = max(map(len, windows.get(node.id, [""])))
        shift = max(0, left - (xs[node.id] - 20 - _LETTER * window))
        for descendant in range(node.id, _last_under(node, children) + 1):
            xs[descendant] += shift
        return max(edge + shift, xs[node.id] + 24 + _LETTER * len(texts[1]))

    return xs, place(nodes[0], _MARGIN + _LEVEL_NAMES)


def _last_under(node: Node, children: Sequence[Sequence[Node]]) -> int:
    return _last_under(children[node.id][-1], children) if children[node.id] else node.id
