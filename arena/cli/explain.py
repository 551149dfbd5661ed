"""The `explain` command."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from arena.api.errors import UsageError
from arena.cli import flags
from arena.cli.files import output_file
from arena.cli.output import emit
from arena.cli.tables import Columns, Number, Row, number, table

_TREE_ONLY = ("output", "limit", "move_time", "cpu_time", "watchdog", "seed", "isolation")


@flags.command(
    "arena explain tree:branching=3,leaves=3/12/8/2/4/6/14/5/2 alphabeta\n"
    "arena explain connect4 --compare"
)
@flags.game
@click.argument("agent", required=False, shell_complete=flags.names_of("agent"))
@flags.position
@click.option(
    "--output", "-o", type=flags.FILE, help="Draw into a .svg, or a .html that steps through."
)
@click.option("--limit", type=int, metavar="N", help="The most nodes to draw.  [default: 200]")
@click.option("--compare", is_flag=True, help="Tabulate what pruning saves, depth by depth.")
@flags.budget
@flags.seed
@flags.isolation
@flags.interface_in_plugins
@flags.common
def explain(
    game: str, agent: str | None, compare: bool, db: object, form: str, **given: Any
) -> None:
    """Draw the tree that an agent searches.

    It shows each node's value, alpha and beta, the cutoffs, the pruned branches and the best
    path. By default the search goes as deep as can be drawn whole.

    With --compare AGENT is optional, and each search stops short of --nodes (1,000,000).
    """
    given = flags.without_unset(given)
    if compare:
        _compare(game, agent, form, given)
    elif agent is None:
        raise UsageError("name the agent whose search to draw, or add --compare")
    else:
        _draw(game, agent, form, given)


def _draw(game: str, agent: str, form: str, given: dict[str, Any]) -> None:
    from arena.study.explanation import diagram, wording
    from arena.study.explanation.outline import outline
    from arena.study.explanation.search import search

    output: Path | None = given.pop("output", None)
    if output and output.suffix.lower() not in (".svg", ".html", ".htm"):
        raise UsageError(
            f"can't tell what to draw into {output}", hint="end its name in .svg or .html"
        )
    explanation, rules, root = search(game, agent, limits=flags.take_limits(given), **given)
    if output:
        from arena.study.explanation.page import page

        with output_file(output) as file:
            is_svg = output.suffix.lower() == ".svg"
            file.write(diagram.svg(explanation) if is_svg else page(explanation, rules, root))
    if form != "table":
        emit((node._asdict() for node in explanation.tree), form)
    else:
        print("\n".join(wording.summary(explanation)) if output else outline(explanation))


def _compare(game: str, agent: str | None, form: str, given: dict[str, Any]) -> None:
    from arena.study.explanation.comparison import compare

    if stray := [name for name in _TREE_ONLY if name in given]:
        raise UsageError(
            f"--{stray[0].replace('_', '-')} does not go with --compare", hint="drop one"
        )
    rows = compare(game, agent, progress=sys.stderr.isatty(), **given)
    if form != "table":
        emit(rows, form)
        return
    depths = list({row["depth"]: row for row in rows}.values())
    bounds = {"b^d": number("b_to_d", ",.0f"), "b^(d/2)": number("b_to_half_d", ",.0f")}
    print(f"Nodes, with b = {rows[0]['b']:.3g}")
    print(table(depths, {**_by_agent(rows, "nodes", ","), **bounds}))
    print("\nValue found, for the seat to move")
    print(table(depths, _by_agent(rows, "value", "z.3f")))
    print("\nEffective branching factor, nodes^(1/depth)")
    print(table(depths, _by_agent(rows, "branching_factor", ".2f")))


def _by_agent(rows: Sequence[Row], key: str, form: str) -> Columns:
    found = {(row["agent"], row["depth"]): number(key, form)(row) for row in rows}

    def at(agent: str, row: Row) -> Number:
        return found.get((agent, row["depth"]), Number("-"))

    return {"depth": "depth", **{agent: partial(at, agent) for agent, _ in found}}
