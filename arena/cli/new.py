"""The `new` command."""

from collections.abc import Sequence
from pathlib import Path
from shutil import which
from typing import Any

import click

from arena.cli import flags
from arena.cli.output import emit
from arena.scaffold.languages import LANGUAGES
from arena.text.commands import join_command
from arena.text.escaping import printable


@flags.command("arena new agent corners --game othello")
@click.argument("kind", type=flags.choice(["agent", "game", "package"]))
@click.argument("name")
@click.option("--game", shell_complete=flags.names_of("game"), help="The game that an agent plays.")
@click.option(
    "--language",
    type=flags.choice(["python", *LANGUAGES]),
    default="python",
    metavar="NAME",
    help=f"An agent's: python, {', '.join(LANGUAGES)}.",
)
@click.option(
    "--into",
    type=flags.FOLDER,
    default=".",
    metavar="FOLDER",
    help="Where to write.  [default: here]",
)
@flags.common
def new(
    kind: Any,
    name: str,
    game: str | None,
    language: str,
    into: Path,
    plugins: Sequence[Path],
    form: str,
    db: object,
) -> None:
    """Write an agent, a game or a package to start from.

    It passes `arena check` as written, and overwrites nothing. In Python it comes with a test. A
    game starts as a board game, and a Python agent for one, named with --game, as an evaluation
    function. A package installs with pip, and holds a game and an agent.
    """
    from arena.scaffold import writing

    started = writing.new(kind, name, game=game, language=language, folder=into, plugins=plugins)
    if form != "table":
        emit([{"file": str(path)} for path in started.files], form)
        return
    loading = [word for path in plugins for word in ("--plugins", str(path))]
    steps = [
        ["arena", "check", str(started.target), *(["--game", game] if game else []), *loading],
        *([["pip", "install", "pytest"]] if language == "python" and not which("pytest") else []),
        *([["pytest", str(started.files[-1])]] if language == "python" else []),
        *([["pip", "install", "--editable", str(started.target)]] if kind == "package" else []),
    ]
    lines = [f"Wrote {path}" for path in started.files]
    lines += ["", "Next:", *(f"  {join_command(step)}" for step in steps)]
    print("\n".join(map(printable, lines)))
