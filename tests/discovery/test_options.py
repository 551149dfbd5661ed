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
