"""A search told step by step, with alpha, beta and the best value as they stand after each."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from arena.study.explanation import wording
from arena.study.explanation.tree import Bound, Node, children_of
from arena.study.explanation.wording import ALPHA, BETA, number, plain

_MAX_NAMED = 8
_BEYOND = {1: f"≥ {BETA}", -1: f"≤ {ALPHA}"}


class Step(NamedTuple):
    """One moment of the search, and what its node is then labelled with."""

    node: int
    action: Literal["enter", "improve", "prune", "leave"]
    caption: str
    value: str
    alpha: str
    beta: str


def narrate(nodes: Sequence[Node]) -> list[Step]:
    return list(_Narrator(nodes).visit(nodes[0], ""))


class _Narrator:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self._children, self._has_windows = children_of(nodes), wording.has_windows(nodes)

    def visit(self, node: Node, remark: str) -> Iterator[Step]:
        """`remark` ends the caption that gives the node's value."""
        arrival = "The root is" if node.parent is None else f"Move {plain(node.move)} leads to"
        step = Step(node.id, "enter", "", "", number(node.alpha), number(node.beta))
        if self._children[node.id]:
            window = f", entered with {wording.window_of(node)}" if self._has_windows else ""
            yield (step := step._replace(caption=f"{arrival} a {node.level} node{window}."))
            for each in self._search(node, step):
                yield each
                step = each if each.node == node.id else step
            if node.cutoff:
                yield step._replace(action="prune", caption=self._cutoff(node))
            caption = f"This {node.level} node is worth {_worth(node)}."
        elif node.omitted:
            below = f"{node.omitted:,} more below it, not drawn"
            caption = f"{arrival} a {node.level} node with {below}. It is worth {_worth(node)}."
        else:
            caption = f"{arrival} a leaf worth {_worth(node)}."
        yield step._replace(action="leave", caption=caption + remark, value=wording.value_of(node))

    def _search(self, node: Node, step: Step) -> Iterator[Step]:
        """Each child, and after one that is the best so far, what that changes."""
        sign = 1 if node.level == "MAX" else -1
        bound: Bound = "lower" if sign > 0 else "upper"
        near, far = _window(node, sign)
        searched = [child for child in self._children[node.id] if not child.pruned]
        best = -math.inf
        for child, following in zip(searched, [*searched[1:], None], strict=False):
            gain = math.nan if child.value is None else sign * child.value
            is_best = gain > best
            is_worse = gain <= best and math.isfinite(best)
            remark = f" {node.level} already has {number(sign * best)}." if is_worse else ""
            yield from self.visit(child, remark)
            if not is_best:
                continue
            best, caption = gain, f"{_worth(child)} is {node.level}'s best so far"
            if child.bound in ("exact", bound):
                step = step._replace(value=wording.value_of(child._replace(bound=bound)))
            # What the next child was given shows whether this search did narrow its window.
            is_passed_on = following is None or _window(following, sign)[0] > near
            if self._has_windows and near < gain < far and is_passed_on:
                near, now = gain, number(child.value)
                if sign > 0:
                    caption += f", so {ALPHA} rises from {step.alpha} to {now}"
                    step = step._replace(alpha=now)
                else:
                    caption += f", so {BETA} falls from {step.beta} to {now}"
                    step = step._replace(beta=now)
            elif self._has_windows and gain >= far and not (following or node.cutoff):
                caption += f". It is {_BEYOND[sign]}, but no move is left to prune"
            yield step._replace(action="improve", caption=f"{caption[0].upper()}{caption[1:]}.")

    def _cutoff(self, node: Node) -> str:
        moves = [plain(child.move) for child in self._children[node.id] if child.pruned]
        if len(moves) == 1:
            branches = f"The branch of move {moves[0]} is"
        elif len(moves) <= _MAX_NAMED:
            branches = f"The branches of moves {', '.join(moves[:-1])} and {moves[-1]} are"
        else:
            branches = f"The other {len(moves):,} branches are"
        if wording.is_unearned(node):
            cause = f"{number(node.value)} lies within the window"
            return f"Cutoff too early: {cause}. {branches} pruned, and should be searched."
        rival, edge = ("MIN", node.beta) if node.level == "MAX" else ("MAX", node.alpha)
        cause = f"{number(node.value)} {wording.reason_for_cutoff(node)} = {number(edge)}"
        return f"Cutoff: {cause}, so {rival} does as well or better elsewhere. {branches} pruned."


def _window(node: Node, sign: int) -> tuple[float, float]:
    """What the side with this sign is sure of and the most that it can get, both for itself."""
    alpha = -math.inf if node.alpha is None else node.alpha
    beta = math.inf if node.beta is None else node.beta
    return (alpha, beta) if sign > 0 else (-beta, -alpha)


def _worth(node: Node) -> str:
    bound = {"lower": "at least ", "upper": "at most "}.get(node.bound or "", "")
    return bound + number(node.value)
