"""Books and lists of positions, as other programs write them."""

import json
import textwrap
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.match.steps import Opening, random_step, reach, texts_of
from arena.tournament.books import read_positions
from arena.tournament.positions import read_line, read_opening
from arena_games.backgammon.game import Backgammon
from arena_games.checkers import Checkers
from arena_games.chess import Chess
from arena_games.othello import Othello
from arena_games.tictactoe import TicTacToe

QUICK = ["--isolation", "none", "--seed", 1]
ROOK = "k7/8/2K5/8/8/8/8/1R6 w - -"
ANNOTATED = """
% exported by hand
{ A book
  of two games }
[Event "The \\"Open\\" [A]"] [Site "?"]
[Result "1-0"]

1.e4! $1 {best; see # 3 (or not)
[%clk 0:01:00]

1. d4 is duller} 1... e5 (1... c5 2. Nf3 (2. c3 {)}) d6
) 2. Nf3?! += ; the rest {of the line
Nc6 3.
Bb5 1-0
[Event "?"]
[FEN "k7/8/2K5/8/8/8/8/1R6 b - - 3 9"]
9. ... Ka7 *
"""


@pytest.fixture
def read(tmp_path):
    def openings(game, text):
        (path := tmp_path / "book").write_text(text, encoding="utf-8")
        return [opening for _, opening in read_positions(game, path)]

    return openings


def lines(*moves):
    return [Opening(None, tuple(each.split())) for each in moves]


def test_a_game_record_gives_its_main_line_from_its_position(read):
    assert read(Chess(), ANNOTATED) == [
        *lines("e2e4 e7e5 g1f3 b8c6 f1b5"),
        Opening("k7/8/2K5/8/8/8/8/1R6 b - - 3 9", ("a8a7",)),
    ]


@given(st.integers(0, 999), st.integers(12, 80), st.booleans())
def test_games_that_python_chess_writes_are_read_back(read, seed, columns, has_tags):
    pgn, rng, written, expected = pytest.importorskip("chess.pgn"), Random(seed), [], []
    for _ in range(3):
        node = game = pgn.Game()
        for _ in range(rng.randint(1, 8)):
            moves = list(node.board().legal_moves)
            for move in rng.sample(moves, min(len(moves), rng.choice([1, 1, 2]))):
                comment = rng.choice(["", "", "1. e4 (is) best; or not"])
                node.add_variation(move, comment=comment, nags=[1] * rng.randint(0, 1))
            node = node.next() or node
        written.append(game.accept(pgn.StringExporter(headers=has_tags, columns=columns)))
        expected.append(" ".join(move.uci() for move in game.mainline_moves()))
    assert read(Chess(), "\n\n".join(written)) == lines(*expected)


@pytest.mark.parametrize("game", [Checkers, Othello, Chess])
@given(st.integers(0, 999), st.integers(8, 50), st.sampled_from(["\n", "\n\n", " *\n"]))
def test_numbered_games_with_no_tags_are_told_apart_however_they_wrap(read, game, seed, width, gap):
    game, rng, written, expected = game(), Random(seed), [], []
    for _ in range(3):
        steps = [random_step(game, game.start(), rng)]
        while len(steps) < rng.randint(1, 9) and not game.is_over(steps[-1].after):
            steps.append(random_step(game, steps[-1].after, rng))
        moves = texts_of(game, steps)
        words = [move if n % 2 else f"{n // 2 + 1}. {move}" for n, move in enumerate(moves)]
        written.append(textwrap.fill(" ".join(words), width, break_on_hyphens=False))
        expected.append(Opening(None, moves))
    assert read(game, gap.join(written)) == expected


def test_a_numbered_line_leaves_the_plain_lines_after_it_alone(read):
    found = read(Chess(), f"1. e4 e5\nd4 d5\n1. c4\n# a note\nNf3\n1. b3\n{ROOK} 0 1")
    assert found == [
        *lines("e2e4 e7e5", "d2d4 d7d5", "c2c4", "g1f3", "b2b3"),
        Opening(f"{ROOK} 0 1"),
    ]


@pytest.mark.parametrize("result", ["[0.5]", "[1.0] -35", "[0]", "[1/2-1/2]", "0-1"])
def test_a_position_may_be_followed_by_its_games_result(read, result):
    found = read(Chess(), f"{ROOK} 4 9 {result}\n{ROOK} {result}")
    assert found == [Opening(f"{ROOK} 4 9"), Opening(f"{ROOK} 0 1")]


def test_an_othello_record_may_end_in_its_count_of_discs(read):
    assert read(Othello(), '[Result "33-31"]\n1. f5 d6 33-31') == read(Othello(), "f5 d6")


def test_pdn_has_its_own_results_and_positions(read):
    text = '[Event "a"]\n[GameType "21"]\n1. 11-15 22-18! 2. 15x22\n25x18 1-1\n\n'
    text += '[FEN "W:W18:B1"]\n1... 18-15 2-0\n[FEN "B:W18:B2"]\n[FEN "B:W18:B3"]'
    assert read(Checkers(), text) == [
        *lines("11-15 22-18 15x22 25x18"),
        Opening("W:W18:B1", ("18-15",)),
        Opening("B:W18:B2"),
        Opening("B:W18:B3"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[Event "a"]\n1. e4 e5\n2. Ke3 *', "lines 1 to 3: 'Ke3' is not a legal move"),
        ('[Event "a"]\n1. e4 {oh\n[Event "b"]\n1. d4 {no} *', "lines 1 to 2: a { is left open"),
        ("1. e4 (1. d4 e5", r"line 1: a \( is left open"),
        ("1. e4 * 1. d4 *", r"line 1: '\*' is malformed"),
        ("position startpos moves e2e5", "line 1: 'e2e5' is not a legal move"),
        (f"{ROOK} 0 1 Rb2", "'Rb2' follows the sixth field"),
        (f"{ROOK} 0 1 [7]", "follows the sixth field"),
        (f"{ROOK} hmvc many;", "the halfmove clock runs from 0"),
        ("PK\3\4\0", "is not text"),
        ("{only a comment}", "holds no position"),
    ],
)
def test_a_faulty_entry_is_refused_with_its_lines(read, text, message):
    with pytest.raises(arena.UsageError, match=message):
        read(Chess(), text)


@pytest.mark.parametrize(
    ("line", "opening"),
    [
        ("position startpos", Opening()),
        ("position startpos moves e2e4 e7e6", Opening(None, ("e2e4", "e7e6"))),
        ("startpos moves e2e4", Opening(None, ("e2e4",))),
        (f"position fen {ROOK} 4 9 moves b1b2", Opening(f"{ROOK} 4 9", ("b1b2",))),
        (f"{ROOK} moves b1b2", Opening(f"{ROOK} 0 1", ("b1b2",))),
        (f"{ROOK} bm Rb8", Opening(f"{ROOK} 0 1")),
        (f"{ROOK} 5 6 bm Rb8", Opening(f"{ROOK} 5 6")),
        (f"{ROOK} hmvc 99; fmvn 120;", Opening(f"{ROOK} 99 120")),
        (f'{ROOK} bm Rb8; c0 "a; hmvc 3"; fmvn 7', Opening(f"{ROOK} 0 7")),
        (f"{ROOK} hmvc 12", Opening(f"{ROOK} 12 1")),
    ],
)
def test_uci_and_epd_lines_are_read_whole(read, line, opening):
    assert read(Chess(), f"{line}\0\n{line}\n\0") == [opening] * 2
    assert read_opening(Chess(), line) == opening


@pytest.mark.parametrize(
    "line",
    [
        "1. e6 f6 2. d3 e7 3. e8 d8 4. g7 f8 5. g5",
        "E6 F6 D3 E7 E8 D8 G7 F8 PA G5",
        "e6 f6 d3 e7 e8 d8 g7 f8 ps g5",
        "e6f6d3e7e8d8g7f8PAg5",
        "e6f6d3e7e8d8g7f8--g5",
    ],
)
def test_a_pass_in_othello_may_be_written_in_any_way_or_left_out(line):
    game, whole = Othello(), *lines("e6 f6 d3 e7 e8 d8 g7 f8 pass g5")
    found, expected = (reach(game, each)[0] for each in (read_line(game, line), whole))
    assert game.position_text(found) == game.position_text(expected)


def test_a_star_is_black_in_othello(read):
    board = "-" * 27 + "O*------*O" + "-" * 27 + " *"
    assert read(Othello(), f'{board}\n"{board}",') == [Opening(board.replace("*", "X"))] * 2


@pytest.mark.parametrize(
    "line", ["3-1 8/5 6/5 6-6 24/18(2) 13/7(2)", "1) 31: 6/5 8/5 66: 24/18 13/7 24/18 13/7"]
)
def test_a_backgammon_play_may_hold_spaces(line):
    assert read_line(Backgammon(), line).moves == ("3-1", "8/5 6/5", "6-6", "24/18(2) 13/7(2)")
    with pytest.raises(arena.UsageError, match="no legal move begins '8/5 6/4'"):
        read_line(Backgammon(), "3-1 8/5 6/4")


def test_only_the_lines_played_are_read_and_stored(terminal, monkeypatch):
    monkeypatch.setattr("arena.tournament.books.MAX_FILE_BYTES", 4_000)
    monkeypatch.setattr("arena.tournament.openings.MAX_BOOK_BYTES", 10_000)
    book = terminal.write("book.txt", "1\n1\n2 5\n" + "no move\n" * 999)
    terminal("run", "tictactoe", "random", "random", "--openings", book, "--rounds", 2, *QUICK)
    assert json.loads(*terminal.sql("SELECT plan FROM tournaments")[0])["openings"] == ["1", "2 5"]
    with pytest.raises(arena.UsageError, match="over the limit"):
        read_positions(TicTacToe(), book)
    book.write_text("1\n" * 9_999)
    words = ["run", "tictactoe", "random", "random", "--openings", book, "--rounds", 2]
    assert "over the limit" in terminal.error(*words)


def test_a_sequential_test_parses_a_later_line_only_when_its_turn_comes(terminal, monkeypatch):
    monkeypatch.setattr("arena.tournament.openings.SHORT_BOOK", 2)
    book = terminal.write("book.txt", "1\n2\nfirst slip\n3\n4\nsecond slip\n5\n")
    words = ["random", "random", "--openings", book, "--max-pairs", 7, *QUICK]
    said = terminal("sprt", "tictactoe", *words).stderr
    assert said.count("'first slip' is left out") == said.count("'second slip' is left out") == 1
    firsts = "SELECT move FROM moves JOIN matches ON id = match_id WHERE ply = 1 ORDER BY number"
    assert [move for (move,) in terminal.sql(firsts)][::2] == list("1234512")


def test_a_tournament_from_pgn_repeats_without_its_book(terminal):
    book = terminal.write("book.pgn", ANNOTATED)
    words = ["--openings", book, "--rounds", 2, "--max-plies", 8, *QUICK]
    terminal("run", "chess", "random", "random", *words)
    book.unlink()
    assert (
        terminal.sql("SELECT opening_plies FROM matches ORDER BY number") == [(5,)] * 2 + [(1,)] * 2
    )
    assert "all agree" in terminal("verify").stdout
