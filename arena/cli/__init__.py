"""The `arena` command. Its modules parse and print. A command imports heavy code when it runs."""

import atexit
import gc
import logging
import os
import sys
from importlib import import_module

import click

from arena.api.errors import ArenaError, UsageError, suggest, summarise
from arena.cli.streams import set_encoding
from arena.text.escaping import printable

SECTIONS = {
    "See what is there": ["listing.games", "listing.agents", "listing.plugins"],
    "Write an agent or a game": ["new.new", "check.check"],
    "Play": [
        *("tournaments.run", "tournaments.resume", "tournaments.verify"),
        *("ladder.ladder", "sprt.sprt", "tune.tune", "play.play"),
    ],
    "Run a class": ["course.collect", "course.grade", "course.feedback"],
    "Query the results": [
        *("queries.tournaments", "queries.history", "show.show", "standings.standings"),
        *("bracket.bracket", "stats.stats", "tournaments.config", "queries.sql"),
        *("export.export", "report.report", "serve.serve"),
    ],
    "Study a search": [
        *("positions.analyse", "explain.explain", "review.review"),
        *("positions.solve", "positions.perft"),
    ],
}
"""Each command as `module.name`. Its module is imported when it is needed."""
COMMANDS = {path.partition(".")[2]: path for paths in SECTIONS.values() for path in paths}

FAILURE, BAD_USAGE, INTERRUPTED = 1, 2, 130


def load_command(path: str) -> click.Command:
    module, name = path.split(".")
    command: click.Command = getattr(import_module(f"{__name__}.{module}"), name)
    return command


class _Arena(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return load_command(COMMANDS[cmd_name]) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for title, paths in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [
                        (str(each.name).ljust(width), each.get_short_help_str(62))
                        for each in map(load_command, paths)
                    ]
                )

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            raise UsageError(f"there is no command {args[0]!r}", hint=suggest(args[0], COMMANDS))
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt as interrupt:  # click would drop the notes, and exit with 1.
            raise click.exceptions.Exit(_report("interrupted", interrupt, INTERRUPTED)) from None


@click.group(
    cls=_Arena,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 80},
    epilog="\b\nExample:\n  arena run connect4 random greedy minimax alphabeta --rounds 10",
)
@click.version_option(package_name="game-agent-arena", message="arena %(version)s")
def arena() -> None:
    """Tournaments for game-playing agents, with every search on record.

    A game or an agent is written NAME or NAME:KEY=VALUE,KEY=VALUE.
    """


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm  # It keeps the line clear of a progress bar.

        tqdm.write(f"warning: {printable(record.getMessage())}", file=sys.stderr)


def main() -> None:
    # Each of these takes a tenth off the time in which a command's libraries load and unload.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    log = logging.getLogger("arena")
    log.handlers, log.propagate = [_Warnings(logging.WARNING)], False
    # With no home to write in, Matplotlib uses a temporary folder, which is nothing to warn of.
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    set_encoding(sys.stdout, errors="backslashreplace")
    set_encoding(sys.stderr, errors="backslashreplace")
    sys.exit(_run())


def _run() -> int:
    try:
        status = arena.main(prog_name="arena", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return BAD_USAGE
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "arena"
        message = " ".join(error.format_message().split())
        message += "" if message.rstrip(")").endswith((".", "?")) else "."
        return _report(f"error: {message} See `{command} --help`.", error, BAD_USAGE)
    except ArenaError as error:
        status = BAD_USAGE if isinstance(error, UsageError) else FAILURE
        return _report(f"error: {error}", error, status)
    except (click.Abort, KeyboardInterrupt) as error:
        return _report("interrupted", error, INTERRUPTED)
    except BrokenPipeError:  # As after `| head`. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILURE
    except Exception as error:
        if os.environ.get("ARENA_DEBUG"):
            raise
        from arena.text.tracebacks import describe_error

        cause = summarise(error) if isinstance(error, OSError) else describe_error(error)
        return _report(f"error: {cause}; ARENA_DEBUG=1 shows the traceback", error, FAILURE)
    return status or 0


def _report(message: str, error: BaseException, status: int) -> int:
    click.echo(printable("; ".join([message, *getattr(error, "__notes__", ())])), err=True)
    return status
