"""The rules of battleship. Ships may touch, and a hit earns no extra shot."""

from collections.abc import Sequence
from random import Random
from typing import Any

import arena
from arena_games.battleship import fleet, sides
from arena_games.battleship.fleet import CELLS, HIT, LENGTHS, MISS, ROWS, SIZE, SUNK, Ship
from arena_games.battleship.sides import Side, Sides

SHIP_CELLS = sum(LENGTHS)

Move = Ship | int


def damage(side: Side) -> int:
    return len(side.results) - side.results.count(MISS)


def cell_text(cell: int) -> str:
    return f"{ROWS[cell // SIZE]}{cell % SIZE + 1}"


class Battleship(arena.Game[Sides, Move]):
    """Hide five ships on a grid of ten by ten, then take turns firing at the other's."""

    name = "battleship"
    hidden = True
    max_plies = 2 * (len(LENGTHS) + len(CELLS))
    default_nodes = 1_000
    actions = 3 * len(CELLS)

    def start(self) -> Sides:
        return Side(), Side()

    def to_move(self, state: Sides) -> int:
        first, second = state
        return len(first.ships) + len(second.shots) - len(second.ships) - len(first.shots)

    def moves(self, state: Sides) -> Sequence[Move]:
        seat = self.to_move(state)
        ships = state[seat].ships
        if len(ships) < len(LENGTHS):
            taken = fleet.mask(cell for ship in ships for cell in ship)
            places = fleet.placements(LENGTHS[len(ships)])
            return [ship for ship, cells in places.items() if not cells & taken]
        fired = set(state[1 - seat].shots)
        return [cell for cell in CELLS if cell not in fired]

    def play(self, state: Sides, move: Move) -> Sides:
        seat = self.to_move(state)
        own, other = state[seat], state[1 - seat]
        if isinstance(move, tuple):
            own = Side((*own.ships, move))
        else:
            result = fleet.result_of(move, other.shots, other.ships)
            other = Side(other.ships, (*other.shots, move), other.results + result)
        return (other, own) if seat else (own, other)

    def is_over(self, state: Sides) -> bool:
        return SHIP_CELLS in (damage(state[0]), damage(state[1]))

    def payoffs(self, state: Sides) -> tuple[int, int]:
        return (1, -1) if damage(state[1]) == SHIP_CELLS else (-1, 1)

    def evaluate(self, state: Sides, seat: int) -> float:
        return (damage(state[1 - seat]) - damage(state[seat])) / (SHIP_CELLS + 1)

    def view(self, state: Sides, seat: int) -> Sides:
        own, other = state[seat], state[1 - seat]
        other = other._replace(ships=((),) * len(other.ships))
        return (other, own) if seat else (own, other)

    def sample(self, view: Sides, rng: Random) -> Sides:
        def fill(side: Side) -> Side:
            if all(side.ships):
                return side
            sampler = fleet.sampler_for(side.shots, side.results)
            return side._replace(ships=sampler.draw(len(side.ships), rng))

        return fill(view[0]), fill(view[1])

    def possible_ships(self, side: Side) -> list[list[Ship]]:
        """For each of a side's ships, the places that the shots at it allow."""
        return [list(places) for places in fleet.possible_placements(side.shots, side.results)]

    def move_seen(self, state: Sides, move: Move, seat: int) -> str:
        return "?" if isinstance(move, tuple) else cell_text(move)

    def observe(self, view: Sides, seat: int) -> Any:
        """Planes for each of the seat's ships, for the shots at them, for its own shots by each
        result (a miss, a hit, or the ship that sank), and one of ones if it is to move."""
        import numpy as np

        own, other = view[seat], view[1 - seat]
        ships = [*own.ships, *[()] * (len(LENGTHS) - len(own.ships))]
        fired = list(zip(other.shots, other.results, strict=True))
        shots = [[cell for cell, was in fired if was == result] for result in (MISS, HIT, *SUNK)]
        marked = [*ships, own.shots, *shots, CELLS if self.to_move(view) == seat else ()]
        planes = np.zeros((len(marked), len(CELLS)), np.float32)
        for plane, cells in zip(planes, marked, strict=True):
            plane[list(cells)] = 1
        return planes.reshape(-1, SIZE, SIZE)

    def action_index(self, move: Move) -> int:
        """The shots, then a ship laid across from each cell, and then one laid down from it."""
        if isinstance(move, tuple):
            return len(CELLS) * (1 if move[1] - move[0] == 1 else 2) + move[0]
        return move

    def move_text(self, move: Move) -> str:
        if isinstance(move, tuple):
            return f"{cell_text(move[0])}-{cell_text(move[-1])}"
        return cell_text(move)

    def board(self, state: Sides) -> list[list[str]]:
        """Seat 0's grid, and below it seat 1's."""
        return sides.chart(state[0]) + sides.chart(state[1])

    def draw(self, state: Sides) -> str:
        return sides.draw(state)

    def draw_view(self, view: Sides) -> str:
        return sides.draw(view)

    def picture(self, state: Sides) -> arena.Picture:
        return sides.picture(state)

    def click_routes(self, view: Sides, move: Move) -> list[list[arena.Shape]]:
        """A ship is laid by its two ends in either order, and a shot is a cell of the other sea."""
        seat = self.to_move(view)
        if isinstance(move, tuple):
            ends = [sides.area(seat, move[0]), sides.area(seat, move[-1])]
            return [ends, ends[::-1]]
        return [[sides.area(1 - seat, move)]]
