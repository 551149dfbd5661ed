"""The types that `Database` declares are those of the rows that it returns."""

from typing import get_type_hints

import pytest
from pydantic import TypeAdapter

import arena


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    path = tmp_path_factory.mktemp("rows") / "arena.db"
    plan = arena.Plan(
        "tictactoe", ["greedy", "random"], seed=1, isolation="none", sprt=arena.Sprt(max_pairs=3)
    )
    arena.run(plan, db=path, jobs=1)
    return arena.Database(path)


@pytest.mark.parametrize(
    ("query", "arguments", "has_optional_keys"),
    [
        ("tournaments", {}, False),
        ("history", {}, False),
        ("history", {"agent": "greedy"}, True),
        ("moves", {"match": 1}, False),
        ("standings", {}, False),
        ("sprt", {}, False),
        ("crosstable", {}, False),
        ("stats", {}, False),
        ("stats", {"by": "phase"}, True),
    ],
)
def test_rows_have_the_declared_keys_and_types(database, query, arguments, has_optional_keys):
    call = getattr(database, query)
    rows, declared = call(**arguments), get_type_hints(call)["return"]
    rows, declared = ([rows], declared) if query == "sprt" else (rows, declared.__args__[0])
    types = get_type_hints(declared)
    assert rows
    for row in rows:
        assert type(row) is dict
        assert set(row) == (set(types) if has_optional_keys else declared.__required_keys__)
    for key in rows[0]:
        TypeAdapter(list[types[key]]).validate_python([row[key] for row in rows], strict=True)
