"""Records any search from outside, by the calls that it makes to the game."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from arena.api.game import AnyGame

MAX_RECORDED = 500_000
"""Positions. The rest of a search goes unrecorded."""
MAX_SENT = 10_000

_LOOKS = ("is_over", "moves", "to_move", "weights", "board", "cells")
_UNRECORDED = ("priority", "is_noisy", "draw", "position_text")
"""What the game plays or evaluates within these, as within the others, is not the agent's doing."""


@dataclass(slots=True, eq=False)
class Reached:
    """A position, by the path on which the search reached it. Times count the recorded calls."""

    state: Any
    parent: "Reached | None" = None
    move: Any = None
    ply: int = 0
    children: dict[str, "Reached"] = field(default_factory=dict)
    """By the text of each move."""
    played: list[int] = field(default_factory=list)
    looked_at: int = 0
    """The last time that the search asked the game anything about it."""
    evaluated: list[int] = field(default_factory=list)
    """The times at which it asked for the evaluation."""


class Recording:
    def __init__(self, game: AnyGame, state: Any) -> None:
        self.game = game
        self.root = Reached(state)
        self.positions = [self.root]
        """Each after its parent."""
        self._time = 0
        self._is_inside = False
        self._by_identity = {id(state): (state, self.root)}
        self._by_value = {state: self.root}

    @contextmanager
    def running(self) -> Iterator[None]:
        """The game itself stays the same object, since the agent may have kept it from `start`."""
        notes: dict[str, Callable[..., None] | None] = dict.fromkeys(_UNRECORDED)
        notes |= dict.fromkeys((*_LOOKS, "payoffs"), self._note_look)
        notes |= {"play": self._note_play, "evaluate": self._note_evaluation}
        attributes = vars(self.game)
        before = {name: attributes[name] for name in notes if name in attributes}
        attributes.update(
            {n: self._noting(getattr(self.game, n), note) for n, note in notes.items()}
        )
        try:
            yield
        finally:
            for name in notes:
                del attributes[name]
            attributes.update(before)

    def as_data(self) -> list[tuple[Any, ...]] | None:
        """For each position: its parent's place, its move, and when it was played and evaluated.

        None if there are too many to send.
        """
        if len(self.positions) > MAX_SENT:
            return None
        places = {each: place for place, each in enumerate(self.positions)}
        return [
            (
                places[each.parent],
                self.game.move_text(each.move),
                each.played[0],
                each.evaluated[0] if each.evaluated else 0,
                len(each.evaluated),
            )
            for each in self.positions
            if each.parent
        ]

    def _noting(self, method: Callable[..., Any], note: Callable[..., None] | None) -> Any:
        def noted(state: Any, *arguments: Any, **keywords: Any) -> Any:
            if self._is_inside:
                return method(state, *arguments, **keywords)
            self._is_inside = True
            try:
                result = method(state, *arguments, **keywords)
                if note and (position := self._find(state)):
                    self._time += 1
                    note(position, result, *arguments, *keywords.values())
            finally:
                self._is_inside = False
            return result

        return noted

    def _find(self, state: Any) -> Reached | None:
        """Of several paths to a state, the one that gave this very object, or else the latest."""
        if known := self._by_identity.get(id(state)):
            return known[1]
        with suppress(TypeError):
            return self._by_value.get(state)
        return None

    def _note_play(self, position: Reached, after: Any, move: Any) -> None:
        position.looked_at, text = self._time, self.game.move_text(move)
        if (child := position.children.get(text)) is None:
            if len(self.positions) == MAX_RECORDED:
                return
            child = position.children[text] = Reached(after, position, move, position.ply + 1)
            self.positions.append(child)
        child.played.append(self._time)
        self._by_identity[id(after)], self._by_value[after] = (after, child), child

    def _note_look(self, position: Reached, *_: object) -> None:
        position.looked_at = self._time

    def _note_evaluation(self, position: Reached, *_: object) -> None:
        position.looked_at = self._time
        position.evaluated.append(self._time)
