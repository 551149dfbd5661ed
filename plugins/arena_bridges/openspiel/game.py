"""Any OpenSpiel game, with its traits mapped to the arena's."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import arena
from arena_bridges.openspiel.actions import NO_ACTION, Action, actions

_MAX_PLIES = 20_000
_MIN_PLIES_FOR_AN_OPENING = 8
# The default budget lets a search by random playouts think for about half a second.
_WORK_A_MOVE, _WORK_A_PLY = 1_000_000, 20
_MIN_NODES = 10

Turn = int | tuple[int, ...]


@dataclass(slots=True, unsafe_hash=True)
class Line:
    """A state: the actions that led to it. The other fields are caches, and are not pickled."""

    turns: tuple[Turn, ...]
    native: Any = field(default=None, compare=False, repr=False)
    memories: tuple[tuple[str, ...], ...] | None = field(default=None, compare=False, repr=False)
    """Each seat's observations so far, where OpenSpiel gives no information state."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Line, (self.turns,)


class OpenSpiel(arena.Game[Line, Action]):
    """Any OpenSpiel game, with that game's traits: `openspiel:game=go,board_size=9`.

    Options other than `game` are its parameters.
    """

    name = "openspiel"
    max_plies = _MAX_PLIES

    def __init__(self, game: str, **parameters: str) -> None:
        arena._require_extra("pyspiel", "openspiel", self.name)
        from arena_bridges.openspiel import library

        self.rules, branching = library.load(library.game_text(game, parameters))
        kind = self.rules.get_type()
        self.players = self.rules.num_players()
        self.chance = kind.chance_mode.name != "DETERMINISTIC"
        self.hidden = kind.information.name == "IMPERFECT_INFORMATION"
        self.simultaneous = kind.dynamics.name == "SIMULTANEOUS"
        self.zero_sum = kind.utility.name == "ZERO_SUM"
        self.payoff_range = self.rules.min_utility(), self.rules.max_utility()
        self.ranked_by_payoff = self.payoff_range != (-1, 1)
        work = sum(branching) + _WORK_A_PLY * len(branching)
        self.default_nodes = min(self.default_nodes, max(_MIN_NODES, _WORK_A_MOVE // max(work, 1)))
        varies = self.chance or self.hidden or self.simultaneous
        self.opening_plies = 0 if varies or len(branching) < _MIN_PLIES_FOR_AN_OPENING else 2
        self._keeps_memories = self.hidden and not kind.provides_information_state_string

    def native(self, state: Line) -> Any:
        """The `pyspiel.State`. Clone it before changing it."""
        if state.native is None and self._keeps_memories:
            replayed = self.start()
            for turn in state.turns:
                replayed = self.play(replayed, turn)
            state.native, state.memories = replayed.native, replayed.memories
        elif state.native is None:
            native = self.rules.new_initial_state()
            for turn in state.turns:
                _apply(native, turn)
            state.native = native
        return state.native

    def start(self) -> Line:
        native = self.rules.new_initial_state()
        if not self._keeps_memories:
            return Line((), native)
        return Line((), native, tuple((_observation(native, s),) for s in range(self.players)))

    def to_move(self, state: Line) -> int:
        """OpenSpiel's numbers for chance and for simultaneous nodes are ours too."""
        mover: int = self.native(state).current_player()
        return mover

    def moves(self, state: Line) -> list[Action]:
        mover = self.to_move(state)
        if mover == arena.CHANCE:
            return actions(state.native, mover, list(self._odds(state)))
        return self.moves_for(state, max(mover, 0))

    def moves_for(self, state: Line, seat: int) -> list[Action]:
        native = self.native(state)
        moves = actions(native, seat, native.legal_actions(seat))
        return [NO_ACTION] if not moves and native.is_simultaneous_node() else moves

    def weights(self, state: Line) -> list[float]:
        return list(self._odds(state).values())

    def play(self, state: Line, move: Turn) -> Line:
        turn = tuple(map(int, move)) if isinstance(move, tuple) else int(move)
        after = Line((*state.turns, turn), self.native(state).clone())
        _apply(after.native, turn)
        if self._keeps_memories:
            after.memories = tuple(self._memory(state, after, s) for s in range(self.players))
        return after

    def is_over(self, state: Line) -> bool:
        is_over: bool = self.native(state).is_terminal()
        return is_over

    def payoffs(self, state: Line) -> Sequence[float]:
        returns: list[float] = self.native(state).returns()
        return returns

    def view(self, state: Line, seat: int) -> Line | str:
        """In a hidden game, the seat's information state as text."""
        if not self.hidden:
            return state
        native = self.native(state)
        if state.memories is not None:
            return "\n".join(state.memories[seat])
        return str(native.information_state_string(seat))

    def move_seen(self, state: Line, move: Action, seat: int) -> str:
        """What the move adds to the seat's information state, or all of that if it is rewritten.

        A seat also notices that its turn has come, which some information states leave out.
        """
        if self.to_move(state) == arena.SIMULTANEOUS:
            return "?"
        after = self.play(state, move)
        news = str(self.view(after, seat)).removeprefix(str(self.view(state, seat)))
        return f"{news} (your move)" if self.to_move(after) == seat else news

    def draw(self, state: Line) -> str:
        return str(self.native(state)).rstrip()

    def _odds(self, state: Line) -> dict[int, float]:
        odds: dict[int, float] = {}
        for number, probability in self.native(state).chance_outcomes():
            if probability > 0:
                odds[number] = odds.get(number, 0) + probability
        return odds

    def _memory(self, before: Line, after: Line, seat: int) -> tuple[str, ...]:
        """All that a seat has done and observed. A move that it can't observe leaves no trace."""
        assert before.memories is not None
        memory, turn = before.memories[seat], after.turns[-1]
        observed = _observation(after.native, seat)
        if isinstance(turn, tuple):
            return (*memory, f"action {turn[seat]}", observed)
        if before.native.current_player() == seat:
            return (*memory, f"action {turn}", observed)
        return memory if observed == memory[-1] else (*memory, observed)


def _observation(native: Any, seat: int) -> str:
    """The mover also sees its legal actions, which may tell it more: what has been bid."""
    text: str = native.observation_string(seat)
    return f"{text}\nlegal {native.legal_actions()}" if native.current_player() == seat else text


def _apply(native: Any, turn: Turn) -> None:
    if isinstance(turn, tuple):
        native.apply_actions(turn)
    else:
        native.apply_action(turn)
