"""What an agent did in one case, from the recording that its process sent."""

from typing import Any

from arena.checks.search.cases import Case, Position
from arena.process.forfeit import Forfeit


class Visits:
    """A search is judged by the positions at the horizon, which only its last iteration reaches."""

    def __init__(self, case: Case, move: str, recorded: Any) -> None:
        self.move = move
        self.deepest = 0
        self.deepest_evaluated = 0
        self.played: set[Position] = set()
        self.sorts = False
        """Whether it evaluates more than each leaf once, as it must to deepen or to order moves."""
        self._played_at: dict[Position, int] = {}
        self._evaluated_at: dict[Position, int] = {}
        self._first: dict[Position, int] = {}
        if recorded is None:
            raise Forfeit(
                "illegal", f"it visits far more positions than lie within depth {case.depth}"
            )
        try:
            self._read(case, recorded)
        except (TypeError, ValueError, LookupError):
            raise Forfeit("illegal", "it sent a malformed recording") from None
        self._note_firsts(case.root, self._evaluated_at or self._played_at)

    @property
    def uses_evaluation(self) -> bool:
        """Whether it asked the game to evaluate a position at the horizon."""
        return bool(self._evaluated_at)

    def has_searched(self, position: Position) -> bool:
        """Whether it went from here, or through here, to the horizon."""
        return position in self._first

    def in_order(self, position: Position) -> list[Position]:
        """The children that it searched, as it came to them."""
        searched = filter(self.has_searched, position.children.values())
        return sorted(searched, key=self._first.__getitem__)

    def _read(self, case: Case, recorded: Any) -> None:
        known: list[tuple[Position | None, int]] = [(case.root, 0)]
        for parent, move, played, evaluated, evaluations in recorded:
            above, ply = known[parent][0], known[parent][1] + 1
            known.append((position := above and above.children.get(move), ply))
            self.deepest = max(self.deepest, ply)
            if evaluations:
                self.deepest_evaluated = max(self.deepest_evaluated, ply)
                self.sorts |= evaluations > 1 or ply < case.depth
            if position:
                self.played.add(position)
            if position and ply == case.depth:
                self._played_at[position] = int(played)
                if evaluations and case.is_evaluated:
                    self._evaluated_at[position] = int(evaluated)

    def _note_firsts(self, position: Position, times: dict[Position, int]) -> None:
        for child in position.children.values():
            if child in self.played:
                self._note_firsts(child, times)
        below = [self._first[each] for each in position.children.values() if each in self._first]
        if below or position in times:
            self._first[position] = min(below) if below else times[position]
