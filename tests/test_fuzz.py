"""Damaged input to each parser gives a result or a one-line error, and nothing else.

`pytest tests/test_fuzz.py --hypothesis-profile long` looks much harder.
"""

import re
from contextlib import contextmanager
from itertools import islice
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.api.game import legal_moves
from arena.course.grading.rubric import read_rubric
from arena.discovery.catalog import Catalog
from arena.discovery.spec import build_trusted
from arena.match.stats import NAMES, clean_stats
from arena.match.steps import random_step, texts_of
from arena.process.forfeit import Forfeit
from arena.programs import lines
from arena.tournament.books import read_positions
from arena.tournament.positions import read_opening
from arena.tournament.ranges import Range
from tests.strategies import damaged
from tests.tournament.test_books import ANNOTATED

CATALOG = Catalog()
GAMES = [each.name for each in CATALOG.infos("game") if each.source.name != "bridges"]
ENTRANTS = [
    "alphabeta:depth=3,compiled=false",
    "mcts:exploration=1.4",
    'puct:model="a, b.onnx",batch=4',
    "connect4:rows=5,columns=6",
    "tree:leaves=[[3,12],[2,4]]",
    "pig:players=3,goal=20",
]
RUBRIC = """
game = "tictactoe"
name = "first"
seed = 7
cpu_time = 0.5
forbid = ["arena_agents"]
[[criteria]]
kind = "beats"
opponent = "greedy"
score = 0.8
rounds = 10
points = 40
[[criteria]]
kind = "solves"
positions = "wins.txt"
partial = false
points = 20
[[criteria]]
kind = "implements"
algorithm = "alphabeta"
points = 20
"""


@contextmanager
def only_a_clear_error():
    try:
        yield
    except (arena.ArenaError, Forfeit) as error:
        assert len(str(error).split("\n")) == 1 and len(str(error)) < 2_000
        assert not re.search(r"\b(Index|Key|Type|Attribute|Overflow|Recursion)Error", str(error))


def saved(folder, name, text):
    (path := folder / name).write_text(text, encoding="utf-8", errors="replace")
    return path


@pytest.fixture(scope="module", params=GAMES)
def written(request):
    """A game, and some of its positions and lists of moves."""
    game, rng = arena.load_game(request.param), Random(1)

    def steps(state):
        while not game.is_over(state):
            yield (taken := random_step(game, state, rng))
            state = taken.after

    line = list(islice(steps(game.start()), 8))
    moves = " ".join(texts_of(game, line))
    positions = filter(None, [game.position_text(each.after) for each in line[::3]])
    return game, [moves, f"1. {moves} 1-0", f"position startpos moves {moves}", *positions]


@given(damaged(ENTRANTS), st.sampled_from(["agent", "game"]))
def test_an_entrants_text(text, kind):
    with only_a_clear_error():
        assert build_trusted(spec := CATALOG.spec(kind, text)).name == spec.name


@given(damaged(["corner=0..50", "weights[2]=-1.5..1e3"]))
def test_a_range_to_tune(text):
    with only_a_clear_error():
        assert Range.read(text).width > 0


@pytest.mark.slow
@given(data=st.data())
def test_a_position_or_a_book(tmp_path, written, data):
    game, samples = written
    books = [*samples, "\n".join(samples), *[ANNOTATED] * (game.name == "chess")]
    text, openings = data.draw(damaged(books)), []
    with only_a_clear_error():
        openings.append(read_opening(game, text))
    with only_a_clear_error():
        openings += [each for _, each in read_positions(game, saved(tmp_path, "book.txt", text))]
    for position, moves in openings:
        assert read_opening(game, position, " ".join(moves)).moves == moves


@given(data=st.data())
def test_a_programs_answers(written, data):
    game, state = written[0], written[0].start()
    while not game.is_over(state) and game.to_move(state) == arena.CHANCE:
        state = random_step(game, state, Random(1)).after
    moves = legal_moves(game, state, max(game.to_move(state), 0))
    move = game.move_text(moves[0])
    answers = f"info\tnodes\t5\tvalue\t0.5\tends_in\t3\tluck\t7\tpv\t{move}\nmove {move}"
    heard = [*map(lines.split, data.draw(damaged([answers])).split("\n")), ("move", "")]
    turn = SimpleNamespace(game=game, moves=moves, stats=arena.Stats())
    with only_a_clear_error():
        assert lines.read_move(lines.read_answers(heard, turn.stats), turn) in moves
    assert len(clean_stats([getattr(turn.stats, name) for name in NAMES])) == len(NAMES)


@given(damaged([RUBRIC]))
def test_a_rubric(tmp_path, text):
    with only_a_clear_error():
        assert read_rubric(saved(tmp_path, "rubric.toml", text), {}).max_points >= 0
