"""The flags and arguments that commands share."""

import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from arena.api import limits
from arena.api.errors import UsageError
from arena.cli.output import reserve_output
from arena.discovery.interface import Interface
from arena.process.isolation import LEVELS
from arena.tournament.choices import DRAW_MOVES, METHODS, OUTPUT_FORMATS, WIN_MOVES

Function = TypeVar("Function", bound=Callable[..., Any])
Decorator = Callable[[Function], Function]

_AS_A_TABLE = "give the file a table [{}], and play it with `arena run --config`"
_IN_PLACE_OF: dict[tuple[str | None, str], str] = {
    ("sprt", "--config"): _AS_A_TABLE.format("sprt"),
    ("tune", "--config"): _AS_A_TABLE.format("tune"),
    ("sprt", "--rounds"): "it plays until it has a verdict, or until --max-pairs",
    ("tune", "--rounds"): "--pairs sets its length",
}
"""For a flag of `run` that another command lacks, what to write instead."""

log = logging.getLogger("arena")


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """click keeps a repeated flag's last value in silence. Scripts rely on that, so warn."""
        try:
            values, _, given = self.make_parser(ctx).parse_args(list(args))
        except click.NoSuchOption as error:
            if hint := _IN_PLACE_OF.get((self.name, error.option_name)):
                raise UsageError(f"{self.name} takes no {error.option_name}", hint=hint) from None
            raise
        for flag, times in Counter(given).items():
            takes_one = isinstance(flag, click.Option) and not (flag.multiple or flag.is_flag)
            if takes_one and times > 1 and not ctx.resilient_parsing:
                last = values[str(flag.name)]
                log.warning(f"{flag.opts[0]} takes one value; only the last, {last!r:.60}, is used")
        return super().parse_args(ctx, args)


def command(example: str) -> Callable[[Callable[..., Any]], click.Command]:
    """Every command's help ends with an example."""
    lines = "\n".join(f"  {line}" for line in example.split("\n"))
    return click.command(cls=_Command, epilog=f"\b\nExample:\n{lines}")


def together(*decorators: Decorator[Any]) -> Callable[[Function], Function]:
    def apply(function: Function) -> Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def choice(words: Any) -> "click.Choice[str]":
    return click.Choice(words, case_sensitive=False)


def names_of(kind: str) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    """Shell completion. It reads the drop-ins only if `--plugins` is already on the line."""

    def complete(context: click.Context, _: click.Parameter, begun: str) -> list[str]:
        from arena.discovery.catalog import Catalog

        catalog = Catalog(context.params.get("plugins") or ())
        names = map(catalog.short_name, catalog.infos("game" if kind == "game" else "agent"))
        return sorted(name for name in names if name.startswith(begun))

    return complete


def take_limits(given: dict[str, Any]) -> limits.Limits:
    """Remove the limits from a command's keyword arguments."""
    names = [field.name for field in fields(limits.Limits)]
    return limits.Limits(**{name: given.pop(name) for name in names if name in given})


def without_unset(given: dict[str, Any]) -> dict[str, Any]:
    """Leave out the flags that were not typed, so that a function's own defaults apply."""
    return {name: value for name, value in given.items() if value is not None}


FILE = click.Path(path_type=Path, dir_okay=False)
FOLDER = click.Path(path_type=Path, file_okay=False)
PATH = click.Path(path_type=Path)

game = click.argument("game", shell_complete=names_of("game"))
agent = click.argument("agent", shell_complete=names_of("agent"))
tournament = click.argument("tournament", required=False)

db = click.option("--db", type=FILE, help="The database.  [default: ARENA_DB or arena.db]")
plugins = click.option(
    "--plugins",
    type=PATH,
    multiple=True,
    help="A drop-in plugin's file, or a folder of them. Repeatable.",
)
output_format = click.option(
    "--format",
    "form",
    type=choice(OUTPUT_FORMATS),
    default="table",
    callback=reserve_output,
    help="How to print the results.",
)
common = together(db, plugins, output_format)
"""Every command takes these, so that one set of flags serves a whole script."""

interface = together(
    click.option(
        "--library",
        type=PATH,
        metavar="DIR",
        multiple=True,
        help="A folder that every submission may import from. Repeatable.",
    ),
    click.option("--adapter", type=FILE, help="A file that makes an agent of each submission."),
    click.option(
        "--forbid",
        metavar="MODULE",
        multiple=True,
        help="Fail a submission that imports it. Repeatable.",
    ),
    click.option(
        "--exempt",
        type=PATH,
        multiple=True,
        help="The course's own drop-ins, which --adapter and --forbid leave alone.",
    ),
)


def interface_in_plugins(function: Callable[..., Any]) -> Callable[..., Any]:
    """The flags of a course's interface, which reach the command as one of its `plugins`."""

    @wraps(function)
    def folded(**given: Any) -> Any:
        terms = Interface.checked(*(given.pop(name) for name in Interface._fields))
        return function(**given | {"plugins": [*given["plugins"], terms]})

    return interface(folded)


jobs = click.option("--jobs", "-j", type=int, metavar="N", help="Workers.  [default: all cores]")
cluster = click.option("--cluster", metavar="tcp://HOST:8786", help="Play on this Dask cluster.")
seed = click.option("--seed", type=int, metavar="N", help="The seed of all that is random.")
anchor = click.option(
    "--anchor",
    metavar="AGENT",
    shell_complete=names_of("agent"),
    help="Put this agent at 0 Elo.  [default: the mean]",
)
method = click.option(
    "--method",
    type=choice(METHODS),
    help="Rank by Elo (or mean payoff), or by Nash averaging, which cycles and copies don't fool.",
)
isolation = click.option(
    "--isolation",
    type=choice(LEVELS),
    help="Where agents run: in the worker, in a process each, or in a sandbox.",
)


def _seconds(name: str, text: str, default: float | None = None) -> Decorator[Any]:
    shown = text if default is None else f"{text}  [default: {default:g}]"
    return click.option(name, type=float, metavar="SECONDS", help=shown)


budget = together(
    click.option("--nodes", type=int, metavar="N", help="Nodes a move.  [default: the game's]"),
    click.option("--depth", type=int, metavar="N", help="Plies of search a move."),
    _seconds("--move-time", "Time for each move."),
    _seconds("--cpu-time", "Processor time for each move, whatever the machine's load."),
    _seconds("--watchdog", "The longest a move may take with no time limit.", limits.WATCHDOG),
)
startup_time = _seconds(
    "--startup-time", "Time to load and start, off the clock.", limits.STARTUP_TIME
)
all_limits = together(
    budget,
    click.option("--clock", metavar="10+0.1", help="Seconds for a match, plus seconds a move."),
    _seconds("--margin", "How far past its time an agent may answer.", limits.MARGIN),
    startup_time,
    click.option(
        "--memory",
        type=limits.megabytes,
        metavar="MB",
        help=f"Memory for each agent.  [default: {limits.MEMORY}]",
    ),
)
adjudication = together(
    click.option(
        "--adjudicate-win",
        type=float,
        metavar="VALUE",
        help="End a match as won when both agents' values agree on a lead of this much.",
    ),
    click.option(
        "--win-moves", type=int, metavar="N", help=f"For N moves each.  [default: {WIN_MOVES}]"
    ),
    click.option(
        "--adjudicate-draw",
        type=float,
        metavar="VALUE",
        help="End a match as drawn when both agents' values stay this near to 0.",
    ),
    click.option(
        "--draw-moves", type=int, metavar="N", help=f"For N moves each.  [default: {DRAW_MOVES}]"
    ),
    click.option("--draw-after", type=int, metavar="PLIES", help="Count them only after this ply."),
)
position = together(
    click.option("--position", metavar="TEXT", help="The position.  [default: the start]"),
    click.option("--moves", metavar='"A B C"', default="", help="Moves played from there."),
)
