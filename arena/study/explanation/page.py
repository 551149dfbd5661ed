"""A page that steps through a search, with the position at each node."""

from collections.abc import Sequence
from typing import Any

from arena.api.game import AnyGame
from arena.api.trace import MAX_TEXT
from arena.report.assets import digest, joined
from arena.report.drawings import Drawings
from arena.report.packing import as_json
from arena.study.explanation import wording
from arena.study.explanation.narration import narrate
from arena.study.explanation.tree import Node, SearchTree, children_of
from arena.text.templates import html_templates

_PACKAGE = "arena.study.explanation"

_templates = html_templates(_PACKAGE, digest=digest)


def page(explanation: SearchTree, game: AnyGame, root: Any) -> str:
    """One HTML file that needs no network. `root` is the state that was searched."""
    nodes, drawings = explanation.tree, Drawings(game)
    states = _states(nodes, game, root)
    steps = narrate(nodes)
    result = steps[-1]._asdict() | {
        "action": "result",
        "caption": " ".join(wording.summary(explanation)),
    }
    data = {
        "nodes": [{"parent": n.parent, "ply": n.ply, "level": n.level} for n in nodes],
        "steps": [*(step._asdict() for step in steps), result],
        "boards": list(zip(states, drawings.changes(states.values()), strict=True)),
        "parts": drawings.parts,
    }
    sides = [name for name, _ in drawings.legend.sides]
    style = joined("templates", ["tree"], "css", _PACKAGE)
    shared = joined("scripts", ["dom", "address", "board"], "js")
    return _templates.get_template("page.html").render(
        wording=wording,
        title=wording.title(explanation),
        nodes=nodes,
        children=children_of(nodes),
        windows=wording.has_windows(nodes),
        sides=sides[::-1] if game.to_move(root) else sides,
        data=as_json(data),
        style=style + joined("styles", ["page"], "css", _PACKAGE),
        script=shared + joined("scripts", ["layout", "canvas", "stepping"], "js", _PACKAGE),
    )


def _states(nodes: Sequence[Node], game: AnyGame, root: Any) -> dict[int, Any]:
    """The state of each searched node. A trace's move may fit no one legal move, and has none."""
    states, children = {0: root}, children_of(nodes)
    for node in nodes:
        if children[node.id] and node.id in states and not game.is_over(states[node.id]):
            state = states[node.id]
            legal = [(game.move_text(move)[:MAX_TEXT], move) for move in game.moves(state)]
            for child in children[node.id]:
                fitting = [move for text, move in legal if text == child.move]
                if len(fitting) == 1 and not child.pruned:
                    states[child.id] = game.play(state, fitting[0])
    return states
