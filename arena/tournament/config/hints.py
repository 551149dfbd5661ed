"""Hints that show how to mend a line of a tournament file."""

import json
import re
from contextlib import suppress
from typing import Any

from pydantic import BaseModel

from arena.tournament.config.settings import Settings

_UNQUOTED = re.compile(r"\s*([\w-]+)\s*[=:]\s*([^\s\"'\[{#=][^\"'#]*?)\s*(#.*)?")


def syntax_hint(line: str, cause: str, examples: Settings) -> str:
    """The hint for a line that is not TOML. `cause` is what the parser says of it."""
    if "overwrite" in cause or "twice" in cause:
        return "set each key once"
    if re.search("[\u2018\u2019\u201c\u201d]", line):
        return 'use straight quotes, "like these"'
    if "\\" in line:
        return "write / in a path, not \\"
    if parts := _UNQUOTED.fullmatch(line[:200]):
        name, value = parts[1].lower().replace("-", "_"), parts[2]
        example = examples.get(name, "")
        return type_hint(name, value, value if isinstance(example, str) else example)
    return 'write key = value, with text in quotes and a list as ["a", "b"]'


def type_hint(name: str, value: Any, example: Any) -> str:
    """The hint for a value of the wrong type: the line that was likely meant, or an example."""
    if isinstance(example, BaseModel):
        return f"write a table, as [{name}] and then {' = ..., '.join(dict(example))} = ..."
    if isinstance(value, str) and isinstance(example, list):
        example = re.split(r",?\s+", value.strip())
    elif isinstance(value, str):
        with suppress(ValueError):
            meant = json.loads(value.lower()[:100])
            if type(meant) is type(example):
                example = meant
    elif isinstance(example, str) and not isinstance(value, list | dict):
        example = str(value)
    return f"write {name} = {shown(example):.100}"


def shown(value: Any) -> str:
    """A value on one line, much as TOML writes it."""
    return json.dumps(value, default=str)
