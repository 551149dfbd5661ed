"""An agent that knows Kalah and does not search."""

import arena

from .game import Kalah


class Sower(arena.Agent):
    """Takes an extra turn where it can, and otherwise stores as many seeds as it can."""

    name = "sower"
    games = (Kalah.name,)

    def choose(self, turn: arena.Turn) -> int:
        def merit(house: int) -> tuple[bool, float, int]:
            after = turn.game.play(turn.state, house)
            again = turn.game.to_move(after) == turn.seat
            # The house nearest the store goes first, as sowing it disturbs none of the others.
            return again, 0 if again else turn.game.evaluate(after, turn.seat), house

        best: int = max(turn.moves, key=merit)
        return best
