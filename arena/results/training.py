"""Stored matches as training data, in NumPy's `npz` format."""

import logging
import os
import shutil
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
from sqlalchemy import Connection

from arena.api.arrays import Arrays
from arena.api.errors import UsageError
from arena.api.game import AnyGame, legal_moves
from arena.discovery.catalog import Catalog
from arena.discovery.objects import Plugins
from arena.discovery.spec import prepared_game
from arena.match.steps import first_state, replay
from arena.text.plurals import counted
from arena.tournament import storage
from arena.tournament.storage import File, Which
from arena.tournament.stored_game import stored_game
from arena_db.queries import matches, tournaments
from arena_db.records import MatchRecord, TournamentRecord

Examples = dict[str, Any]
"""Arrays by name, each with a row for every move."""

_WITH_A_RESULT = ("played", "adjudicated", "capped", "resigned")
_QUICKEST = 1

log = logging.getLogger("arena")


def export_npz(
    file: IO[bytes] | str | os.PathLike[str],
    tournament: Which = None,
    *,
    db: File = None,
    plugins: Plugins = (),
) -> int:
    """Write a row for each move that an agent chose, a match at a time.

    The arrays are `observations`, `masks`, `policies`, `payoffs`, `seats` and `matches`.

    :param file: a path, or a binary file.
    :param tournament: an id or a name. By default all, which must be of one game.
    :param db: the database's path. By default `ARENA_DB`, or else `arena.db`.
    :param plugins: files or folders of drop-ins, if the game is one.
    :returns: the number of rows.
    :raises UsageError: if the game has no arrays, the games differ, or there is no such move.
    """
    with storage.reading(db) as connection:
        ids, record = _of_one_game(connection, tournament)
        game = prepared_game(stored_game(record, Catalog(plugins)), "referee")
        return _write(file, _examples(connection, ids, game, Arrays(game)))


def _of_one_game(connection: Connection, which: Which) -> tuple[list[int], TournamentRecord]:
    ids, records = tournaments.find_all(connection, which), {}
    for id_ in ids:
        record = tournaments.load(connection, id_).record
        options = repr(sorted(record.game_options.items()))
        records[record.game_plugin, record.game_name, options, record.rules_version] = record
    first, *others = records.values()
    if others:
        raise UsageError(
            f"the database has both {first.game} and {others[0].game}, and npz holds one game",
            hint="name a tournament",
        )
    return ids, first


def _examples(
    connection: Connection, ids: list[int], game: AnyGame, arrays: Arrays
) -> Iterator[Examples]:
    left_out = 0
    misreported: Counter[str] = Counter()
    for match in (match for id_ in ids for match in matches.ids_of(connection, id_)):
        record = matches.load(connection, match).record
        if record.ending not in _WITH_A_RESULT:
            left_out += 1
        elif examples := _of_match(game, arrays, match, record, misreported):
            yield examples
    if left_out:
        log.warning(f"left out {left_out:,} of the matches, which a forfeit or an error ended")
    for agent, count in misreported.items():
        log.warning(
            f"{agent}'s visits don't fit the legal moves in {counted(count, 'row', 'rows')}, "
            "where the policy is the move played; write them as {game.move_text(move): count}"
        )


def _of_match(
    game: AnyGame, arrays: Arrays, match: int, record: MatchRecord, misreported: Counter[str]
) -> Examples:
    """`misreported` counts, for each agent, the moves whose visits can't be used."""
    steps = replay(game, first_state(game, record.position), [m.move for m in record.moves])
    states = (taken.before for taken in steps for _ in taken.moves)
    chosen = [
        (state, move.seat, move)
        for state, move in zip(states, record.moves, strict=True)
        if move.seat is not None and move.ply > record.opening_plies
    ]
    if not chosen:
        return {}
    masks = np.zeros((len(chosen), arrays.actions), bool)
    policies = np.zeros(masks.shape, np.float32)
    for row, (state, seat, move) in enumerate(chosen):
        legal = legal_moves(game, state, seat)
        indices = arrays.indices(legal)
        masks[row, indices] = True
        texts, visits = [game.move_text(each) for each in legal], (move.extra or {}).get("visits")
        if visits is not None and not _fits(visits, texts):
            misreported[record.results[seat].agent] += 1
            visits = None
        policies[row, indices] = _shares(visits or {}, move.move, texts)
    seats = [seat for _, seat, _ in chosen]
    views = [game.view(state, seat) for state, seat, _ in chosen]
    return {
        "observations": arrays.observations(views, seats),
        "masks": masks,
        "policies": policies,
        "payoffs": np.array([record.results[seat].payoff for seat in seats], np.float32),
        "seats": np.array(seats, np.int8),
        "matches": np.full(len(seats), match, np.int64),
    }


def _fits(visits: Any, texts: list[str]) -> bool:
    """Whether these are counts by the texts of legal moves. Any other move may have a 0."""
    legal = set(texts)
    return isinstance(visits, dict) and all(
        type(count) in (int, float) and (count == 0 or (count > 0 and text in legal))
        for text, count in visits.items()
    )


def _shares(visits: dict[str, float], played: str, texts: list[str]) -> list[float]:
    """Each legal move's share of the visits, or with none, 1 for the move played."""
    if total := sum(visits.values()):
        return [visits.get(text, 0) / total for text in texts]
    return [text == played for text in texts]


def _write(file: Any, parts: Iterable[Examples]) -> int:
    """An array's header holds its length, so its rows wait in a temporary file until the end."""
    with ExitStack() as held:
        spools: dict[str, IO[bytes]] = {}
        rows, last = 0, {}
        for last in parts:
            spools = spools or {name: held.enter_context(TemporaryFile()) for name in last}
            for name, array in last.items():
                spools[name].write(array.tobytes())
            rows += len(last["seats"])
        if not rows:
            raise UsageError("no agent has moved in a match that has a result", hint="play some")
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=_QUICKEST) as archive:
            for name, array in last.items():
                header = np.lib.format.header_data_from_array_1_0(array)
                header |= {"shape": (rows, *array.shape[1:]), "fortran_order": False}
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.lib.format.write_array_header_1_0(member, header)
                    spools[name].seek(0)
                    shutil.copyfileobj(spools[name], member)
    return rows
