"""The `show` command: one match, board by board."""

import json
import logging
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.api.errors import ArenaError, UsageError
from arena.cli import flags
from arena.cli.output import WIDTH, emit
from arena.cli.tables import cell
from arena.text.escaping import printable
from arena.text.plurals import counted

if TYPE_CHECKING:
    from arena.results.replay import Frame
    from arena.results.stored import MatchRecord, MoveRecord

log = logging.getLogger("arena")

_COUNTS = ("nodes", "leaves", "cutoffs", "table_hits", "quiescence_nodes")


@flags.command("arena show 17 --seat 0")
@click.argument("match", type=int)
@click.option("--seat", type=int, metavar="N", help="Show only what this seat saw.")
@flags.common
def show(match: int, seat: int | None, db: Path | None, plugins: Sequence[Path], form: str) -> None:
    """Replay a match, with each search's statistics.

    It ends with the result, any forfeit's traceback, and what the agents printed.
    """
    from arena.discovery.catalog import Catalog
    from arena.discovery.spec import prepared_game
    from arena.results.replay import Frame, frames, move_rows
    from arena.results.stored import load_match
    from arena.tournament.stored_game import stored_game

    record, tournament_id, tournament = load_match(db, match)
    if seat is not None and seat not in range(tournament.players):
        raise UsageError(
            f"there is no seat {seat}", hint=f"seats run from 0 to {tournament.players - 1}"
        )
    replayed = [Frame([move], "") for move in record.moves]
    if form == "table" or seat is not None:
        try:
            game = prepared_game(stored_game(tournament, Catalog(plugins)), "referee")
            replayed = list(frames(game, record, seat))
        except Exception as error:
            if seat is not None:
                raise
            cause = error if isinstance(error, ArenaError) else f"the game fails: {error!r}"
            log.warning(f"no boards are drawn: {cause}")
    if form != "table":
        emit(move_rows(match, record, [move for frame in replayed for move in frame.moves]), form)
        return
    title = f"Match {match}: {tournament.game}, tournament {tournament_id}, round {record.round}"
    seats = [f"  seat {result.seat}: {result.agent}" for result in record.results]
    lines = [title, *seats, *_moves(record, replayed), "", *_ending(record, seat)]
    print(printable("\n".join(lines), lines=True))


def _moves(record: "MatchRecord", replayed: "Sequence[Frame]") -> Iterator[str]:
    for frame in replayed:
        yield ""
        for move in frame.moves:
            yield f"{move.ply}. {_mover(record, move)}: {move.move}"
            extra = f"extra {json.dumps(move.extra, ensure_ascii=False)}" if move.extra else ""
            for text in _stats(move), move.pv and f"path {move.pv}", extra:
                if text:
                    yield textwrap.fill(
                        text, WIDTH, initial_indent="   ", subsequent_indent=" " * 5
                    )
        if frame.drawing:
            yield textwrap.indent(frame.drawing, "   ")


def _mover(record: "MatchRecord", move: "MoveRecord") -> str:
    if move.seat is None:
        return "chance"
    role = ", opening" if move.ply <= record.opening_plies else ""
    return f"{record.results[move.seat].agent} (seat {move.seat}{role})"


def _stats(move: "MoveRecord") -> str:
    parts = [f"value {move.value:.3f}"] if move.value is not None else []
    parts += [f"ends in {move.ends_in}"] if move.ends_in is not None else []
    parts += [f"depth {move.depth}"] if move.depth is not None else []
    counts = {name.replace("_", " "): getattr(move, name) for name in _COUNTS}
    parts += [f"{name} {count:,}" for name, count in counts.items() if count is not None]
    parts += [f"{move.seconds * 1000:,.1f} ms"] if move.seconds is not None else []
    return ", ".join(parts)


def _ending(record: "MatchRecord", seat: int | None) -> Iterator[str]:
    yield f"Result ({record.ending}, {counted(len(record.moves), 'ply', 'plies')})"
    for result in record.results:
        forfeit = f", forfeit: {result.forfeit}" if result.forfeit else ""
        yield f"  {result.agent}: {cell(result.outcome)}, payoff {cell(result.payoff)}{forfeit}"
    for entry in record.logs:
        if seat is None or entry.seat in (None, seat):
            who = "the game" if entry.seat is None else record.results[entry.seat].agent
            parts = {"Failure": entry.message, "Traceback": entry.traceback, "Output": entry.output}
            for heading, text in parts.items():
                if text:
                    yield f"\n{heading} of {who}\n{textwrap.indent(text.rstrip(), '  | ')}"
