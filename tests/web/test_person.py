"""Games as the page is told of them, played in the test's own process."""

import json
from random import Random

import pytest

import arena
from arena.api.limits import Limits
from arena.match.steps import movers, random_step
from arena.study.play.match import PersonsMatch
from arena.web.playing.clicks import click_routes
from arena.web.playing.person import BrowserPerson

TELLER = """
    import arena

    class Teller(arena.Agent):
        plays = ~arena.Trait(0)

        def choose(self, turn):
            move = turn.moves[-1]
            print("I hold", turn.view, "and play", move, "after", len(turn.history))
            turn.stats.value, turn.stats.pv = 0.4321, [move]
            return move
"""


def play(terminal, game, agent, script, **terms):
    """`script` is given each state in which the person is to move. Returns every state."""
    db, states = terminal.folder / "arena.db", []
    terms = {"isolation": "none", "seed": 1, "limits": Limits(nodes=20)} | terms
    match = PersonsMatch(game, agent, db=db, **terms)
    person = BrowserPerson(
        match,
        lambda state: states.append(json.loads(json.dumps(state))),
        lambda: script(states[-1]),
    )
    person.show_result(*match.play(person))
    return states


def typing(*lines):
    lines = iter(lines)

    def script(_):
        line = next(lines)
        return (line, "") if line in ("hint", "undo", "resign") else ("move", line)

    return script


@pytest.mark.parametrize(
    "game",
    [
        *("tictactoe", "connect4", "tree", "othello", "checkers", "chess", "backgammon", "2048"),
        *("pig:players=3", "kuhn", "leduc", "holdem:players=4", "battleship", "rps", "dilemma"),
        "cournot:players=3",
    ],
)
def test_each_bundled_game_is_played_and_stored(terminal, game):
    chosen = []

    def script(state):
        if len(chosen) == 7:
            return "resign", ""
        chosen.append(
            state["routes"][-1][0] if state.get("routes") else state.get("moves", ["1.5"])[-1]
        )
        return "move", chosen[-1]

    alone = game == "2048"
    states = play(terminal, game, None if alone else "random", script, seat=0 if alone else 1)
    own = f"SELECT move FROM moves WHERE seat = {0 if alone else 1} AND seconds NOT NULL"
    assert terminal.sql(own) == [(move,) for move in chosen] and chosen
    assert states[-1]["phase"] == "over" and states[-1]["match"] == 1
    assert terminal.sql("SELECT count(*) FROM results WHERE forfeit NOT NULL") == [(0,)]


def test_undo_hint_and_a_slip_leave_the_record_of_the_terminals_game(terminal):
    plugins = [terminal.write("teller.py", TELLER)]
    lines = "undo", "5", "hint", "9", "undo", "1", "2", "3"
    states = play(terminal, "tictactoe", "teller", typing(*lines), plugins=plugins)
    asked = [state for state in states if state["phase"] == "yours"]
    assert "no move to take back" in asked[1]["message"]
    assert asked[3]["hint"] in asked[3]["moves"] and "not a legal move" in asked[4]["message"]
    assert asked[5]["log"] == [] and not asked[5]["canUndo"]
    reply = states[-1]["log"][3]
    assert (reply["move"], reply["value"], reply["path"]) == ("8", 0.4321, "8")
    assert reply["printed"].endswith("after 3\n")
    assert terminal.sql("SELECT group_concat(move, '') FROM moves") == [("19283",)]
    (person,), (printed,) = terminal.sql("SELECT output FROM logs ORDER BY seat")
    assert person == "hints: 1, moves taken back: 1" and printed.count("I hold") == 2


@pytest.mark.parametrize(
    ("game", "deals", "lines"),
    [
        ("kuhn", ["K Q", "J Q"], ["hint", "undo", "fold"]),
        ("battleship", ["A1-A5", "F3-J3"], ["A1-A5", "B1-B4", "resign"]),
    ],
)
def test_the_page_is_sent_the_same_bytes_whatever_the_secret(terminal, game, deals, lines):
    plugins = [terminal.write("teller.py", TELLER)]
    first, second = (
        play(terminal, game, "teller", typing(*lines), plugins=plugins, seat=1, moves=deal)
        for deal in deals
    )
    assert (first[-1].pop("match"), second[-1].pop("match")) == (1, 2)
    assert first == second and not isinstance(first[-1]["board"]["parts"][0], str)
    assert "I hold" not in str(first) and "0.4321" not in str(first)
    assert terminal.sql("SELECT count(*) FROM logs WHERE output LIKE 'I hold%'") == [(2,)]


def test_a_simultaneous_move_is_kept_back_until_the_person_has_chosen(terminal):
    plugins = [terminal.write("teller.py", TELLER)]
    script = typing("R", "R")
    states = play(terminal, "rps:rounds=2", "teller", script, plugins=plugins, seat=1)
    told = [str(state).count("I hold") for state in states if state["phase"] != "waiting"]
    assert told == [0, 1, 2]


def test_a_game_loads_only_the_drop_ins_that_play(terminal):
    teller = terminal.write("class/teller.py", TELLER)
    terminal.write("class/other.py", f"open({str(terminal.folder / 'loaded')!r}, 'w')")
    terms = {"plugins": [teller.parent], "only": [teller], "seat": 1}
    assert play(terminal, "tictactoe", "teller", typing("resign"), **terms)[-1]["log"][0]["printed"]
    assert not (terminal.folder / "loaded").exists()


def test_a_huge_list_of_moves_is_cut_and_the_rest_can_be_typed(terminal):
    states = play(terminal, "tree:branching=900,depth=1", "random", typing("900"))
    assert (len(states[1]["moves"]), states[1]["unlisted"]) == (500, 400)
    assert terminal.sql("SELECT move FROM moves") == [("900",)]


def clicks_of(game, state):
    """Each move's routes, as the corners of their places."""
    found = click_routes(game, state, game.moves(state), game.picture(state))
    routes = {}
    for move, *places in found["routes"]:
        routes.setdefault(move, []).append([tuple(found["places"][at][:2]) for at in places])
    return routes


def test_a_chess_move_is_clicked_from_its_square_to_its_square():
    """The position has castling on both sides, en passant and promotions."""
    game = arena.load_game("chess")
    state = game.read_position("r3k3/1P6/8/3pP3/8/8/8/R3K2R w KQq d6 0 2")

    def corner(square):
        return 0.5 + "abcdefgh".index(square[0]), 8 - int(square[1])

    texts = list(map(game.move_text, game.moves(state)))
    assert {"e1g1", "e1c1", "e5d6", "b7a8n"} <= set(texts)
    assert clicks_of(game, state) == {m: [[corner(m[:2]), corner(m[2:4])]] for m in texts}


@pytest.mark.parametrize(
    "name", ["tictactoe", "connect4", "othello", "checkers", "backgammon", "battleship", "2048"]
)
def test_every_move_can_be_clicked_on_the_picture(name):
    game, rng = arena.load_game(name), Random(1)
    state = game.start()
    for ply in range(120):
        if game.is_over(state):
            break
        if (seat := movers(game, state)[0]) >= 0 and ply % 3 == 0:
            routes, picture = clicks_of(game, game.view(state, seat)), game.picture(state)
            assert set(routes) == set(map(game.move_text, game.moves(state))) - {"pass"}
            corners = [corner for own in routes.values() for route in own for corner in route]
            assert all(0 <= x < picture.width and 0 <= y < picture.height for x, y in corners)
        state = random_step(game, state, rng).after


def test_a_backgammon_checker_goes_by_either_die_or_by_both_at_once():
    game = arena.load_game("backgammon")
    routes = clicks_of(game, game.read_position("13:15 1:15 x 3-1"))["13/9"]
    points = [[13 if y < 1 else 12 - int(x) for x, y in route] for route in routes]
    assert sorted(points) == [[13, 9], [13, 10, 10, 9], [13, 12, 12, 9]]


class Hop(arena.BoardGame):
    """A piece steps down. `form` writes the move from its row and column."""

    def __init__(self, form):
        self.form, self.compiled = form, False

    def initial_board(self):
        return [[1, 0, 1], [0, 0, 0], [0, -1, 0]]

    def legal_moves(self, board, player):
        return [self.form(0, column) for column in (0, 2)]

    def make_move(self, board, player, move):
        column = 2 * self.legal_moves(board, player).index(move)
        board[0, column], board[1, column] = 0, player


@pytest.mark.parametrize(
    "form",
    [
        lambda r, c: (r, c, r + 1, c),
        lambda r, c: ((r, c), (r + 1, c)),
        lambda r, c: 100 + c,
        lambda r, c: (c, r, c, r + 1),
    ],
)
def test_a_users_board_game_is_clicked_however_it_writes_its_moves(form):
    game = Hop(form)
    assert list(clicks_of(game, game.start()).values()) == [
        [[(0.5, 0), (0.5, 1)]],
        [[(2.5, 0), (2.5, 1)]],
    ]


def test_a_continuous_move_is_shown_with_four_digits_and_stored_with_all(terminal):
    states = play(terminal, "cournot:rounds=1", "random", typing("12.345678901234"))
    assert states[-1]["log"][0]["move"] == "12.35"
    assert terminal.sql("SELECT move FROM moves WHERE seat = 0") == [("12.345678901234",)]
    report = arena.render_report(db=terminal.folder / "arena.db")
    assert '"12.35"' in report and "12.3456" not in report
