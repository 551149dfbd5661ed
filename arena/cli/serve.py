"""The `serve` command."""

from typing import Any

import click

from arena.cli import flags
from arena.cli.output import emit
from arena.web import HOST, MAX_GAMES, PORT


@flags.command("arena serve --read-only --anonymous --host 0.0.0.0")
@click.option("--port", default=PORT, metavar="N", help=f"0 for any free one.  [default: {PORT}]")
@click.option(
    "--host", default=HOST, metavar="ADDRESS", help="Where to listen.  [default: this machine only]"
)
@click.option("--read-only", is_flag=True, help="Offer no games, and write nothing.")
@click.option("--anonymous", is_flag=True, help="Show aliases, and no errors or prints.")
@click.option(
    "--max-games",
    default=MAX_GAMES,
    metavar="N",
    help=f"The most games in progress.  [default: {MAX_GAMES}]",
)
@click.option(
    "--game",
    "games",
    multiple=True,
    shell_complete=flags.names_of("game"),
    help="Also offer this, with any options. Repeatable.",
)
@click.option(
    "--agent",
    "agents",
    multiple=True,
    shell_complete=flags.names_of("agent"),
    help="The same, for an agent.",
)
@flags.isolation
@flags.interface_in_plugins
@flags.common
def serve(port: int, form: str, **given: Any) -> None:
    """Watch tournaments and play agents, in a browser.

    The pages keep up with any process that plays into the database. They have the standings, the
    whole history with a replay of every match, and each agent's versions. Ctrl-C stops the server.
    """
    from arena.web import server
    from arena.web.site import Settings

    def announce(address: str) -> None:
        if form == "table":
            click.echo(f"The arena is at {address} until Ctrl-C.")
        else:
            emit([{"address": address}], form)

    settings = Settings(**flags.without_unset(given))
    server.serve(settings, port, announce)
