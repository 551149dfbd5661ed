"""Every parser gives a value or a clear error, whatever it is fed."""

import json
import math
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from random import Random
from typing import Literal

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import arena
from arena.api.limits import read_clock
from arena.discovery import options
from arena.discovery.catalog import Catalog
from arena.discovery.manifest import read_manifest
from arena.discovery.sources import Source
from arena.discovery.spec import build_trusted, prepared_game
from arena.match.stats import clean_stats
from arena.match.steps import Opening, random_step, reach, texts_of
from arena.process.forfeit import Forfeit
from arena.process.protocol import decode_reply
from arena.results.dates import read_time
from arena.text.escaping import printable, storable
from arena.tournament.positions import read_line, read_positions
from arena_games.tictactoe import TicTacToe

CATALOG = Catalog()
OFFERS = [
    o for kind in ("game", "agent") for o in CATALOG.infos(kind) if o.source.name != "bridges"
]
ANY_TEXT = st.text(st.characters(exclude_categories=()), max_size=30)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | ANY_TEXT,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(ANY_TEXT, inner, max_size=3),
    max_leaves=8,
)


class Tunable:
    def __init__(
        self, depth: int | None = 3, fast=False, c: float = 1, mode: Literal["a", "B"] = "a"
    ):
        pass


def convert(text):
    return options.convert("it", options.options_of(Tunable), options.split(text)[1])


def test_options_take_the_types_of_the_constructors_parameters():
    expected = {"depth": None, "fast": True, "c": 0.5, "mode": "B"}
    assert convert("it: Depth = none , fast=ON,c=.5,mode=b,") == expected
    assert options.split("it:game=go(size=9),cells=1,2")[1] == {
        "game": "go(size=9)",
        "cells": "1,2",
    }


@pytest.mark.parametrize("text", ["it:depth", "it:=1", "it:c=inf", "it:fast=2", "it:c=1,C=2"])
def test_a_malformed_option_is_refused(text):
    with pytest.raises(arena.UsageError):
        convert(text)


@pytest.mark.parametrize("info", [o for o in OFFERS if o.options], ids=lambda info: info.name)
@given(data=st.data())
def test_any_option_value_builds_the_plugin_or_is_refused(info, data):
    key = data.draw(st.sampled_from([option.name for option in info.options]) | ANY_TEXT)
    value = data.draw(st.integers(-2, 12) | st.integers() | st.floats() | ANY_TEXT)
    with suppress(arena.UsageError):
        built = build_trusted(CATALOG.spec(info.kind, f"{info.name}:{key}={value}"))
        assert built.name == info.name


@pytest.mark.parametrize("name", [info.name for info in OFFERS if info.kind == "game"])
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


@given(st.binary() | JSON.map(lambda v: json.dumps({"number": 1, "forfeit": v}).encode()))
@example(b"[" * 10**5)
@example(b'{"number": 1, "forfeit": ["error", "", null]}')
@example(b'{"number": 2, "value": 0}')
@example(b'{"number": ' + b"9" * 10**4 + b"}")
def test_a_reply_that_is_not_ours_is_a_forfeit(line):
    with pytest.raises(Forfeit) as raised:
        decode_reply(line, 1)
    assert raised.value.kind == "illegal"


@given(st.dictionaries(st.sampled_from([*arena.Stats.__slots__, "seconds", "ply"]), JSON))
def test_only_figures_that_sqlite_can_hold_survive(figures):
    clean = clean_stats(figures)
    assert set(clean) <= set(arena.Stats.__slots__)
    assert all(move.encode() for move in clean.pop("pv", []))
    assert math.isfinite(clean.pop("value", 0))
    assert all(type(count) is int and 0 <= count < 2**63 for count in clean.values())


@given(st.sampled_from(["name", "options", "traits", "players", "games", "summary"]), JSON)
def test_any_description_of_a_drop_in_is_read_or_is_a_load_error(key, value):
    info = {"kind": "agent", "name": "a", "summary": "", "options": [], "traits": 0, key: value}
    inventory = read_manifest(Source("a", "a.py"), {"offers": [info], "observes": False})
    assert bool(inventory.error) != bool(inventory.infos)


@given(ANY_TEXT)
def test_any_text_can_be_stored_and_shown(text):
    assert b"\0" not in storable(text).encode()
    assert not [byte for byte in printable(text).encode() if byte < 0x20 or byte == 0x7F]


@given(ANY_TEXT | st.from_regex(r"[0-9]{1,9}[smhdwy]|[0-9]{4}-[0-9]{2}-[0-9]{2}", fullmatch=True))
def test_any_time_or_clock_is_read_or_refused(text):
    with suppress(arena.UsageError):
        assert datetime.fromisoformat(read_time(text, end_of_day=True))
    with suppress(arena.UsageError):
        assert read_clock(text)[0] > 0


def test_an_age_counts_back_from_now_and_a_zone_is_honoured():
    then = datetime.fromisoformat(read_time("7d")).replace(tzinfo=UTC)
    assert abs(datetime.now(UTC) - then - timedelta(days=7)) < timedelta(minutes=1)
    assert read_time("2026-12-01T02:00+02:00") == "2026-12-01 00:00:00.000"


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


def test_an_option_with_no_type_takes_the_one_that_its_text_suggests():
    declared = options.options_of(type("Bare", (), {"__init__": lambda self, a, b, c=None: None}))
    given = {"a": "3", "b": "deep", "c": "0.5"}
    assert options.convert("it", declared, given) == {"a": 3, "b": "deep", "c": 0.5}
