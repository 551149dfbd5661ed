from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.discovery.catalog import Catalog
from arena.discovery.spec import prepared_game
from arena.match.steps import Opening, random_step, reach, texts_of
from arena.study.analysis import flags_for
from arena.tournament.books import read_positions
from arena.tournament.positions import read_line, read_opening
from arena_games.tictactoe import TicTacToe
from tests.strategies import ANY_TEXT

CATALOG = Catalog()
INFOS = [o for kind in ("game", "agent") for o in CATALOG.infos(kind) if o.source.name != "bridges"]


@pytest.mark.parametrize("name", [info.name for info in INFOS if info.kind == "game"])
@given(data=st.data())
def test_a_mangled_position_or_line_is_read_or_refused(name, data):
    game = prepared_game(CATALOG.spec("game", name), "referee")
    state, steps, rng = game.start(), [], Random(data.draw(st.integers(0, 99)))
    while len(steps) < 6 and not game.is_over(state):
        steps.append(random_step(game, state, rng))
        state = steps[-1].after
    moves = " ".join(text.replace(" ", ",") for text in texts_of(game, steps))
    assert read_line(game, moves) == Opening(None, texts_of(game, steps))
    line = data.draw(st.sampled_from([moves, game.position_text(state) or moves]))
    at, cut = data.draw(st.integers(0, len(line))), data.draw(st.integers(0, 3))
    line = line[:at] + data.draw(ANY_TEXT | st.sampled_from(line)) + line[at + cut :]
    with suppress(arena.UsageError):
        state, _ = reach(game, read_line(game, line))
        assert game.is_over(state) or game.moves(state)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_file_of_positions_reads_the_same_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "positions.txt"
    path.write_bytes("# café\r\n\r\n X...O.... \r\n1. 5 1  # a list\r\n".encode(encoding))
    read = [opening for _, opening in read_positions(TicTacToe(), path)]
    assert read == [Opening("x...o...."), Opening(None, ("5", "1"))]


@pytest.mark.parametrize(
    ("name", "typed", "plain"),
    [
        ("checkers", "1.11-15 23-19", "11-15 23-19"),
        ("chess", "1. e4 {best by test} e5 1-0", "e2e4 e7e5"),
        ("connect4", '"4,4,5",', "4 4 5"),
        ("othello", "F5d6c3", "f5 d6 c3"),
    ],
)
def test_a_line_may_be_written_as_game_records_and_spreadsheets_do(name, typed, plain):
    game = prepared_game(CATALOG.spec("game", name), "referee")
    assert reach(game, read_line(game, typed))[0] == reach(game, read_line(game, plain))[0]


class Cells(arena.Game):
    def start(self):
        return ()

    def to_move(self, state):
        return len(state) % 2

    def moves(self, state):
        return [cell for cell in [(1, 1), (1, 2), (2, 1)] if cell not in state]

    def play(self, state, move):
        return (*state, move)

    def is_over(self, state):
        return len(state) == 3

    def payoffs(self, state):
        return 0, 0


@pytest.mark.parametrize("line", ["(1, 2) (2, 1)", "1) (1, 2) 2) (2, 1)", "1. (1, 2) (2, 1)"])
def test_the_end_of_a_tuple_is_not_taken_for_a_move_number(line):
    assert read_opening(Cells(), None, line) == Opening(None, ("(1, 2)", "(2, 1)"))


def test_the_moves_that_are_printed_to_go_on_from_are_read_back():
    opening = Opening(None, ("(1, 2)", "(2, 1)"))
    flag, moves = arena.split_command(flags_for(opening))
    assert (flag, moves) == ("--moves", "(1,2) (2,1)")
    assert read_opening(Cells(), None, moves) == opening
