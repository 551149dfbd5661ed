"""What a replay says of the sides and of the end, in every bundled game and in a user's own."""

import re
from random import Random

import pytest

import arena
from arena import Picture, Shape
from arena.match.steps import random_step, replay
from arena.notebook.replay import framed_replay
from arena.report.drawings import Drawings
from arena.report.page import render_report
from arena.report.viewer import render_replay
from arena_db.records import MatchRecord, MoveRecord, ResultRecord
from arena_games import arena_games
from arena_games.backgammon.game import Backgammon
from arena_games.pig import Pig
from arena_games.poker.kuhn import Kuhn
from arena_games.repeated.dilemma import Dilemma
from arena_games.tictactoe import TicTacToe
from arena_games.tree import Tree
from tests.report.test_page import data_of

GAMES = {game.name: game for game in arena_games()}
NAMES = "ada", "bob", "cyd"
KNIGHTS = "g1f3 g8f6 f3g1 f6g8 "


class Row(arena.BoardGame):
    """Two stones side by side win."""

    def initial_board(self):
        return [[0, 0, 0]]

    def legal_moves(self, board, player):
        return [at for at in range(3) if board[0, at] == 0]

    def make_move(self, board, player, move):
        board[0, move] = player
        return board[0, 1] == player and player in (board[0, 0], board[0, 2])


def ending_after(game, moves, position=None):
    state = game.read_position(position) if position else game.start()
    for taken in replay(game, state, moves.split(), typed=True):
        assert game.picture(state).ending == ""
        state = taken.after
    return game.picture(state).ending.replace("\ufe0e", "")


def record_of(game, steps, ending="played", places=(1, 2, 3), forfeits=(None,) * 3):
    moves = [
        (seat if seat >= 0 else None, game.move_text(move))
        for taken in steps
        for seat, move in zip(taken.movers, taken.moves, strict=True)
    ]
    first = "win" if places.count(1) == 1 else "draw"
    results = [
        ResultRecord(seat, NAMES[seat], 0, first if place == 1 else "loss", place, forfeits[seat])
        for seat, place in enumerate(places[: game.players])
    ]
    records = [MoveRecord(ply, *move) for ply, move in enumerate(moves, 1)]
    return MatchRecord(1, 1, ending, None, 0, 0, "", tuple(results), tuple(records), ())


def random_steps(game, most=10_000):
    state, rng, steps = game.start(), Random(3), []
    while not game.is_over(state) and len(steps) < most:
        steps.append(random_step(game, state, rng))
        state = steps[-1].after
    return steps


def replay_of(game, record):
    return data_of(render_replay(game, record))["replays"][0]


@pytest.mark.parametrize(
    ("name", "position", "moves", "said"),
    [
        ("chess", None, "f2f3 e7e5 g2g4 d8h4", "Checkmate."),
        ("chess", "7k/8/5K2/6Q1/8/8/8/8 w - - 0 1", "g5g6", "Stalemate."),
        ("chess", "7k/8/8/8/8/8/p7/KN6 w - - 0 1", "a1a2", "the material to mate"),
        ("chess", "7k/8/8/8/8/8/8/KR6 w - - 99 80", "b1b2", "Fifty moves"),
        ("chess", None, KNIGHTS * 2, "for the third time"),
        ("checkers", "B:W18:B14", "14x23", "seat 1 has no piece left."),
        ("checkers", "B:W5:B1,10", "10-14", "seat 1 has no move left."),
        ("checkers", "B:WK32:BK1", "1-5 32-28 5-1 28-32 " * 2, "for the third time"),
        # The shortest game of Othello, which ends 13 to 0.
        ("othello", None, "e6 f4 e3 f6 g5 d6 e7 f5 c5", "move. The discs are Black 13, White 0."),
        ("tictactoe", None, "1 4 2 5 3", "Three in a row."),
        ("tictactoe", None, "1 2 3 5 4 6 8 7 9", "The board is full."),
        ("connect4", None, "1 2 1 2 1 2 1", "Four in a line."),
        ("backgammon", "1:1 6:14 x 2-1", "1/off", "seat 0 bore off every checker."),
        ("backgammon", "6:15 1:1 o 2-1", "1/off", "seat 1 bore off every checker: a gammon"),
        ("backgammon", "1:1 bar:1,6:14 x 2-1", "1/off", "a backgammon"),
        ("pig", "0,95 1 6", "hold", "seat 1 reached 100."),
        ("kuhn", None, "J K bet fold", "seat 1 folded."),
        ("kuhn", None, "J K bet call", "Showdown: seat 0 shows J; seat 1 shows K."),
        ("leduc", None, "Jh Ks check check Js check check", "J♥ (a pair); seat 1 shows K♠."),
        (
            "holdem",
            None,
            "Ah Tc Kh Td call check Th 2h 7h check check 2c check check 9s check check",
            "seat 0 shows A♥ K♥ (a flush); seat 1 shows 10♣ 10♦ (a full house).",
        ),
    ],
)
def test_a_game_says_why_it_is_over_and_not_before(name, position, moves, said):
    assert said in ending_after(GAMES[name](), moves, position)


def test_a_board_game_has_sides_and_an_ending_with_no_help_from_its_author():
    game = Row(compiled=False)
    assert ending_after(game, "0 2 1") == "seat 0 made the winning move."
    assert ending_after(game, "0 1 2") == "seat 1 has no move."
    picture = game.picture(game.play(game.play(game.start(), 0), 1))
    stones = [shape.fill for shape in picture.shapes if shape.kind == "disc"]
    assert picture.sides == tuple(zip(("Black", "White"), stones, strict=True))


@pytest.mark.parametrize("name", ["tictactoe", "connect4", "othello"])
def test_the_first_sides_colour_is_the_one_that_the_first_move_adds(name):
    game = GAMES[name]()
    [taken] = random_steps(game, 1)
    before, after = game.picture(taken.before), game.picture(taken.after)
    added = {shape.fill or shape.ink for shape in set(after.shapes) - set(before.shapes)}
    assert added == {after.sides[0][1]}


@pytest.mark.parametrize(
    ("ending", "places", "forfeits", "said"),
    [
        (
            "forfeit",
            (2, 1),
            ("timeout", None),
            "seat 0 forfeited: it ran out of time. seat 1 wins.",
        ),
        ("resigned", (1, 2), (None, None), "seat 1 resigned. seat 0 wins."),
        ("capped", (1, 1), (None, None), "Stopped at the cap on a match's length. A draw."),
        ("adjudicated", (2, 1), (None, None), "as both agents' values agreed. seat 1 wins."),
    ],
)
def test_a_match_that_the_rules_did_not_end_says_what_did(ending, places, forfeits, said):
    game = TicTacToe()
    record = record_of(game, random_steps(game, 2), ending, places, forfeits)
    assert replay_of(game, record)["ending"].endswith(said)


def test_a_play_of_backgammon_is_shown_with_its_own_dice_and_point_numbers():
    game = Backgammon()
    steps, drawings, drawing = random_steps(game, 12), Drawings(game), []
    for taken, change in zip([None, *steps], drawings.replayed(game.start(), steps), strict=True):
        pieces = [drawing[slice(*item)] if isinstance(item, list) else [item] for item in change]
        drawing = [part for piece in pieces for part in piece]
        if taken:
            turn = taken.before if taken.before.dice else taken.after
            shapes = [drawings.parts[part] for part in drawing[1:]]
            squares = [shape for shape in shapes if shape[0] == "square" and shape[6]]
            assert tuple(int(shape[6]) for shape in squares if shape[5]) == turn.dice
            labels = [shape for shape in squares if not shape[5]]
            bottom_right = max(labels, key=lambda shape: (shape[2], shape[1]))
            assert bottom_right[6] == ("24" if turn.mover else "1") and len(labels) == 24


def test_a_released_picture_and_a_users_own_names_are_left_as_they_are():
    class Released(TicTacToe):
        sides, ending, legend = 3, None, "mine"

        def picture(self, state):
            return Picture(1, 1, (Shape("disc", 0, 0, 1, 1, "#ffffff", "seat 0", "#000000"),))

    game = Released()
    data = data_of(render_replay(game, record_of(game, random_steps(game))))
    assert data["parts"] == [[1, 1], ["disc", 0, 0, 1, 1, "#ffffff", "seat 0", "#000000"]]
    assert data["replays"][0]["ending"] == "Played to the end. seat 0 wins."


@pytest.mark.parametrize("base", [Kuhn, Dilemma, Pig, Tree])
def test_a_subclasss_own_text_is_not_replaced_by_an_inherited_picture(base):
    game = type("Own", (base,), {"draw": lambda self, state: "mine"})()
    assert data_of(render_replay(game, record_of(game, [])))["parts"] == ["mine"]


def test_a_picture_of_a_seats_view_of_poker_shows_no_hidden_card():
    game = Kuhn()
    *_, taken = replay(game, game.start(), ["J", "K", "bet", "fold"])
    picture = game.picture(game.view(taken.after, 1))
    assert {shape.text for shape in picture.shapes} & set("JQK?") == {"K", "?"}


def test_an_anonymous_page_has_no_name_and_no_reason_in_any_new_place(cup):
    how = {"db": cup.folder / "arena.db", "anonymous": True}
    html = render_report(**how)
    assert not re.search("clumsy|chatty|FileNotFound|arena show MATCH", html)
    assert any("forfeited: it crashed" in each["ending"] for each in data_of(html)["replays"])


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_every_bundled_game_is_drawn_whole_on_a_phone_and_names_its_players(
    browser, tmp_path, name
):
    game, page = GAMES[name](), tmp_path / "match.html"
    page.write_text(render_replay(game, record_of(game, random_steps(game))), encoding="utf-8")
    browser.open(page, width=340)
    [board] = browser.boxes("#board svg")
    for text in browser.boxes("#board text"):
        assert board["left"] - 1 < text["left"] and text["right"] < board["right"] + 1
    assert not re.search(r"(?i)\bseat\b|\bply\b|Played to the end", browser.find("body").text)
    assert set(browser.texts("#sheet td.mover")) - {"chance"} == set(NAMES[: game.players])
    assert len(browser.boxes("#seats .swatch")) == len(game.picture(game.start()).sides)
    [sheet], rows = browser.boxes("#sheet"), browser.boxes("#sheet [aria-current]")
    assert sheet["top"] < rows[0]["top"] < sheet["bottom"]


@pytest.mark.slow
def test_a_replay_that_was_folded_away_opens_at_its_current_move(browser, tmp_path):
    game, page = Dilemma(40), tmp_path / "folded.html"
    frame = framed_replay(game, record_of(game, random_steps(game)), "A match")
    page.write_text(f"<meta charset=utf-8><details><summary>Open</summary>{frame}", "utf-8")
    browser.open(page)
    browser.click("summary")
    browser.driver.switch_to.frame(0)
    browser.settle()
    [sheet], rows = browser.boxes("#sheet"), browser.boxes("#sheet [aria-current]")
    assert sheet["top"] < rows[0]["top"] < sheet["bottom"]
