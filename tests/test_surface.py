"""The first promise: what a release offered, every later one offers.

`surface.txt` has a line for each public name, parameter, flag, option, route, key and column.
A line may be added and never removed. `python -m tests.test_surface` adds the new ones.
"""

import inspect
import re
import shlex
import tempfile
from contextlib import closing
from dataclasses import fields
from enum import Enum
from pathlib import Path

import click

import arena
import arena.kernel
import arena_agents
from arena import cli
from arena.api import hooks
from arena.course.grading.rubric import Criterion
from arena.discovery.catalog import Catalog
from arena.tournament.config import keys
from arena.web.app import create_app
from arena.web.site import Settings, Site
from arena_db.schema import metadata
from tests.terminal import Terminal

SNAPSHOT = Path(__file__).with_name("surface.txt")
QUICK = "--isolation none --seed 1 --nodes 20"
COMMANDS = [
    "games",
    "agents",
    "plugins",
    "check tictactoe",
    f"sprt tictactoe greedy random --max-pairs 2 {QUICK}",
    f"run tictactoe alphabeta random {QUICK}",
    "verify",
    "tournaments",
    "history --agent random",
    "show 1",
    "standings",
    "stats --by phase",
    "review 1",
    *(f"export --table {table}" for table in ("results", "moves", "matches", "verdicts")),
    "analyse tictactoe alphabeta",
    "solve tictactoe",
    "perft tictactoe --depth 1",
    "explain tictactoe alphabeta:depth=1",
    "explain tictactoe alphabeta --compare --depth 1",
    f"ladder tictactoe greedy random --name league --method nash {QUICK}",
    f"run tictactoe greedy random --pairing knockout {QUICK}",
    "bracket",
    f"tune connect4 alphabeta:depth=1 --param depth=1..3 --pairs 2 --test-pairs 2 {QUICK}",
    "collect download --into class --isolation none",
    "grade rubric.toml --plugins class --isolation none",
    "feedback --into pages",
]
RUBRIC = 'game = "tictactoe"\ncriteria = [{ kind = "no_forfeit", points = 1, rounds = 1 }]'
STUDENT = """
    import arena
    class Ann(arena.Agent):
        def choose(self, turn):
            return turn.moves[0]
"""
# The other methods of the bundled searches are how they work, not what they offer.
OVERRIDABLE = {"evaluate", "predict"}
# Only the pages' own scripts and styles use these, so nobody links to them.
PAGES_OWN_ROUTES = ("/<any", "/games/<token>/")


def parameters(name, function):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        position = f" at {place}" if each.kind <= each.POSITIONAL_OR_KEYWORD else ""
        yield f"{name}({each.name}{position}{'' if each.default is each.empty else ', optional'})"


def python_names():
    for module in (arena, arena.kernel, arena_agents):
        for export in module.__all__:
            name, value = f"{module.__name__}.{export}", getattr(module, export)
            yield name
            if inspect.isfunction(value):
                yield from parameters(name, value)
            elif inspect.isclass(value) and value.__module__.startswith("arena"):
                yield from members(name, value, OVERRIDABLE if module is arena_agents else None)
    for name, hook in vars(hooks).items():
        if name.startswith("arena_"):
            yield from (f"hook {name}", *parameters(f"hook {name}", hook))


def members(name, cls, only):
    if not issubclass(cls, BaseException | Enum | arena.kernel.Struct | arena.kernel.Array):
        yield from parameters(name, cls)
    own = {key for base in cls.__mro__ if base.__module__.startswith("arena") for key in vars(base)}
    for member in own & only if only else (key for key in own if not key.startswith("_")):
        yield f"{name}.{member}"
        if inspect.isroutine(method := getattr(cls, member)) and callable(method):
            yield from parameters(f"{name}.{member}", method)


def flags():
    for name, command in ((n, cli.load_command(path)) for n, path in cli.COMMANDS.items()):
        yield f"arena {name}"
        for option in (each for each in command.params if isinstance(each, click.Option)):
            for flag in option.opts:
                yield f"arena {name} {flag}"
                yield from (f"arena {name} {flag} {c}" for c in getattr(option.type, "choices", ()))


def plugins():
    for kind in ("game", "agent"):
        for info in Catalog().infos(kind):
            if info.source.origin.startswith("game-agent-arena"):
                yield f"{kind} {info.name}"
                yield from (f"{kind} {info.name}:{option.name}" for option in info.options)


def routes(terminal):
    with closing(Site(Settings(terminal.folder / "arena.db"))) as site:
        for rule in create_app(site).url_map.iter_rules():
            if "GET" in rule.methods and not rule.rule.startswith(PAGES_OWN_ROUTES):
                yield f"route {re.sub('<.*>', 'ID', rule.rule)}"


def file_keys():
    for table in (keys.TournamentKeys, keys.EntrantKeys, keys.SprtKeys, keys.TuneKeys):
        title = table.__name__.removesuffix("Keys").lower()
        yield from (f"key {title}.{name}" for name in table.model_fields)
    yield from (f"key criteria.{field.name}" for field in fields(Criterion))


def json_keys(terminal):
    terminal.write("download/ann/agent.py", STUDENT)
    terminal.write("rubric.toml", RUBRIC)
    for command in COMMANDS:
        words = shlex.split(command)
        title = " ".join(
            [words[0], *(w for w in words if w == "--compare" or w in metadata.tables)]
        )
        yield from {f"json {title}: {key}" for row in terminal.rows(*words) for key in row}


def surface(terminal):
    columns = (f"column {column}" for table in metadata.tables.values() for column in table.c)
    from_commands = *json_keys(terminal), *routes(terminal)
    return {*python_names(), *flags(), *plugins(), *file_keys(), *from_commands, *columns}


def test_nothing_promised_is_gone_and_nothing_is_offered_by_accident(terminal):
    promised, offered = set(SNAPSHOT.read_text().splitlines()), surface(terminal)
    assert sorted(promised - offered) == [], "a release promised these"
    assert sorted(offered - promised) == [], "if meant for good: python -m tests.test_surface"


def test_each_commands_help_fits_80_columns_and_ends_with_an_example(terminal):
    for name in cli.COMMANDS:
        text = terminal(name, "--help").stdout
        assert max(map(len, text.splitlines())) <= 80
        assert f"arena {name}" in text.rpartition("Example:")[2].splitlines()[1]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        lines = {*SNAPSHOT.read_text().splitlines(), *surface(Terminal(Path(folder)))}
    SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(lines)))
