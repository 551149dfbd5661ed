"""The `ladder` command."""

from pathlib import Path
from typing import Any

import click

from arena.cli import flags, tournaments


@flags.command("arena ladder connect4 greedy --plugins submissions --name league --rounds 2")
@click.argument("game", required=False, shell_complete=flags.names_of("game"))
@tournaments.field_flags
@click.option(
    "--withdraw",
    metavar="AGENT",
    shell_complete=flags.names_of("agent"),
    multiple=True,
    help="Take it out. Repeatable.",
)
@tournaments.shared_flags
def ladder(config: Path | None, dry_run: bool, **given: Any) -> None:
    """Keep a standing league, and play only what it lacks.

    Each call enters the agents named and all those under --plugins, beside the earlier entrants.
    It plays the pairings that new and changed agents lack, on the same openings as before. --name
    is required. Settings that a later call leaves out stay as they were, and --rounds may rise.
    """
    settings = tournaments.settings_given(given) | {"ladder": True}
    tournaments.start(settings, config, dry_run=dry_run)
