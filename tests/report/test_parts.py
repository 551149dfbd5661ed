import math
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena import Picture, Shape
from arena.match.steps import random_step
from arena.report.drawings import Drawings
from arena.report.labels import shortened
from arena.report.redaction import redact
from arena.report.selection import by_interest
from arena.results.forfeits import with_reasons
from arena_db.queries.overview import Brief
from arena_db.records import ResultRecord
from arena_games.backgammon.game import Backgammon
from arena_games.battleship.game import Battleship
from arena_games.tictactoe import TicTacToe
from arena_games.twenty48 import Twenty48


class Canvas(TicTacToe):
    """Its states are its drawings."""

    def picture(self, state):
        return None if isinstance(state, str) else state

    def draw(self, state):
        return state if isinstance(state, str) else "as text"


def unpacked(game, states):
    drawings, drawing, whole = Drawings(game), [], []
    for change in drawings.changes(states):
        pieces = [drawing[slice(*item)] if isinstance(item, list) else [item] for item in change]
        drawing = [part for piece in pieces for part in piece]
        whole.append([drawings.parts[part] for part in drawing])
    return whole


@given(st.lists(st.text("ab\n", max_size=20), max_size=6))
def test_changes_give_back_every_drawing(texts):
    assert ["\n".join(lines) for lines in unpacked(Canvas(), texts)] == texts


@pytest.mark.parametrize("game", [TicTacToe(), Backgammon(), Battleship(), Twenty48()])
def test_a_bundled_picture_reaches_the_page_whole(game):
    states, rng = [game.start()], Random(1)
    while len(states) < 30 and not game.is_over(states[-1]):
        states.append(random_step(game, states[-1], rng).after)
    for state, (_, *shapes) in zip(states, unpacked(game, states), strict=True):
        drawn = game.picture(state).shapes
        assert [shape[5:8] for shape in shapes] == [[s.fill, s.text, s.ink] for s in drawn]


@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        (Picture(1, 1, (Shape(fill="url(other.svg)"),)), "is no colour"),
        (Picture(1, 1, (Shape(ink='#000000" onload="'),)), "is no colour"),
        (Picture(1, 1, (Shape(x='0" onload="'),)), "is no measure"),
        (Picture(1, 1, (Shape(y=math.nan),)), "is no measure"),
        (Picture(1, 1, (Shape(width=-1),)), "is no measure"),
        (Picture(math.inf, 1, ()), "is no measure"),
        (Picture(1, 1, (Shape("script"),)), "there is no kind"),
        (Picture(1, 1, ("<svg>",)), "each an arena.Shape"),
        (Picture(1, 1, (Shape(),) * 10_001), "at most 10,000"),
        (Picture(1, 1, (), (("Red", "red"), ("Blue", None))), "is no colour"),
        (Picture(1, 1, (), ("xx", "oo")), "give each seat a name and a colour"),
        (b"<svg/>", "return an arena.Picture"),
    ],
)
def test_an_unfit_picture_gives_way_to_text_with_one_warning(picture, cause, caplog):
    assert unpacked(Canvas(), [picture, picture]) == [["as text"]] * 2
    [warning] = caplog.messages
    assert cause in warning


@pytest.mark.parametrize(
    ("text", "posted"),
    [
        ('File "/home/ada/Game AI 2026/bot.py", line 3', 'File "…/bot.py", line 3'),
        ("No such file: '/home/o'neil/w.npy' (bot.py)", "No such file: '…/w.npy' (bot.py)"),
        (r"C:\Users\Ada King\class\bot.py", "…/bot.py"),
        (r"open('C:\\Users\\ada\\w.npy')", "open('…/w.npy')"),
        (r"\\server\share\bot.py", "…/bot.py"),
        ("uci:path=~/engines/fish,hash=16", "uci:path=…/fish,hash=16"),
        ("copy /srv/a/x.py to /srv/b/y.py", "copy …/x.py to …/y.py"),
        ("PATH=/home/ada/bin/x:/home/ada/lib/y", "PATH=…/x:…/y"),
        ("/home/ada/Doe, Jane/bot.py", "…/bot.py"),
        ("file:///home/ada/bot.py", "…/bot.py"),
    ],
)
def test_a_path_keeps_only_its_last_name(text, posted):
    assert redact(text) == posted


@pytest.mark.parametrize(
    "text",
    ["tree:leaves=3/12/8", "ada/bot", "bar/22 13/7*/5", "a / b / c", "https://example.org/a/b"],
)
def test_other_slashes_stay(text):
    assert redact(text) == text


@given(st.text() | st.text("/\\ a:'~"))
def test_any_text_can_be_posted_within_its_limit(text):
    assert len(redact(text, 40).encode().decode()) <= 40


def test_agents_take_turns_to_add_a_best_win_a_worst_loss_and_close_matches():
    def match(id_, winner, loser):
        seats = (
            ResultRecord(0, winner, 1, "win", 1, None),
            ResultRecord(1, loser, -1, "loss", 2, None),
        )
        return Brief(id_, "played", 9, seats)

    played = ["ac", "ab", "ba", "ca", "bc", "ac"]
    briefs = [match(id_, *agents) for id_, agents in enumerate(played, 1)]
    best_wins, worst_loss_of_c = [2, 3, 4], 5
    assert by_interest(briefs, {"a": 0, "b": 1, "c": 2}) == [*best_wins, worst_loss_of_c, 1, 6]


@given(st.lists(st.text("ab…", max_size=14).map(lambda text: f"alphabeta:{text}" * 2), unique=True))
def test_no_two_labels_are_cut_to_the_same_text(labels):
    assert len(set(shortened(labels))) == len(labels)


def test_a_short_label_shows_where_it_differs():
    labels = [f"alphabeta:table=true,depth={depth},quiescence=true" for depth in (4, 5)]
    assert shortened([*labels, "random"]) == [
        "alphabeta…epth=4,quiesc…",
        "alphabeta…epth=5,quiesc…",
        "random",
    ]


def test_forfeits_give_each_reason_and_join_those_that_differ_only_in_figures():
    def reasons(messages):
        counts = Counter(messages)
        rows = [
            {"agent": "a", "forfeit": "crash", "message": text, "matches": count, "match": match}
            for match, (text, count) in enumerate(counts.items(), 1)
        ]
        [row] = with_reasons(rows)
        assert row["matches"] == len(messages)
        return [(each["message"], each["matches"]) for each in row["reasons"]], row["unlisted"]

    keys = [f"KeyError: {key} (a.py, line 12)" for key in range(7)]
    other = "KeyError: 1 (a.py, line 13)"
    assert reasons([*keys[:2], keys[1]]) == ([(keys[1], 2), (keys[0], 1)], 0)
    assert reasons([other, *keys]) == ([(keys[0], 7), (other, 1)], 0)
    assert reasons(list("abcdefgg")) == ([("g", 2), *((text, 1) for text in "abcd")], 2)
