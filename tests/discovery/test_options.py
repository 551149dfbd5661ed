import json
from contextlib import suppress
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.discovery import options
from arena.discovery.catalog import Catalog
from arena.discovery.spec import build_trusted
from tests.strategies import ANY_TEXT
from tests.submissions import outputs

CATALOG = Catalog()
INFOS = [o for kind in ("game", "agent") for o in CATALOG.infos(kind) if o.source.name != "bridges"]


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


def test_an_option_with_no_type_takes_the_one_that_its_text_suggests():
    declared = options.options_of(type("Bare", (), {"__init__": lambda self, a, b, c=None: None}))
    given = {"a": "3", "b": "deep", "c": "0.5"}
    assert options.convert("it", declared, given) == {"a": 3, "b": "deep", "c": 0.5}


@pytest.mark.parametrize("info", [o for o in INFOS if o.options], ids=lambda info: info.name)
@given(data=st.data())
def test_any_option_value_builds_the_plugin_or_is_refused(info, data):
    key = data.draw(st.sampled_from([option.name for option in info.options]) | ANY_TEXT)
    value = data.draw(st.integers(-2, 12) | st.integers() | st.floats() | ANY_TEXT)
    with suppress(arena.UsageError):
        built = build_trusted(CATALOG.spec(info.kind, f"{info.name}:{key}={value}"))
        assert built.name == info.name


WEIGHTED = """
    from pathlib import Path
    import arena

    class Weighted(arena.Agent):
        def __init__(
            self, book: Path = Path("none.txt"), weights: list[float] = [1, 2],
            window: tuple[int, int] = (0, 1), bare=(1, 2), table: dict = {}, key=len,
        ):
            self.given = book, weights, window, bare
        def choose(self, turn):
            book, *numbers = self.given
            print(book.read_text(), *numbers)
            return turn.moves[0]
"""


def test_an_option_may_be_a_path_or_a_list_of_numbers(terminal):
    terminal.write("class/weighted.py", WEIGHTED)
    terminal.write("book", "first")
    text = "weighted:book=book,weights=[3, -0.5],window=4,5,bare=1 2.5"
    terminal("run", "tictactoe", text, "random", "--plugins", "class", "--isolation", "none")
    assert outputs(terminal, text) == {"first [3.0, -0.5] (4, 5) (1, 2.5)"}
    (stored, files), _ = terminal.sql("SELECT options, files FROM entrants ORDER BY id")
    expected = {"book": "book", "weights": [3, -0.5], "window": [4, 5], "bare": [1, 2.5]}
    assert json.loads(stored) == expected
    assert "book" in json.loads(files)


def test_a_parameter_that_cannot_be_an_option_is_named_as_such(terminal):
    terminal.write("weighted.py", WEIGHTED)
    assert "can't be options: table, key" in terminal("agents", "--plugins", "weighted.py").stdout
    for option, complaint in [
        ("table=1", "parameter table can't be an option"),
        ("window=1,2,3", "write 2 whole numbers"),
        ("weights=1,,2", "write numbers"),
    ]:
        words = "analyse", "tictactoe", f"weighted:{option}", "--plugins", "weighted.py"
        assert complaint in terminal.error(*words)
