"""Chess matches in Portable Game Notation, with each search's statistics as a comment."""

from collections.abc import Mapping
from typing import Any

import arena

_STATS = {
    "value": "value={:+.3f}",
    "depth": "depth={}",
    "nodes": "nodes={}",
    "seconds": "time={:.3f}s",
}
_RESULTS = {("win", "loss"): "1-0", ("loss", "win"): "0-1", ("draw", "draw"): "1/2-1/2"}
_VERDICTS = {"1-0": "a win for White", "0-1": "a win for Black", "1/2-1/2": "a draw"}
_TERMINATIONS = {
    "played": "normal",
    "resigned": "normal",
    "capped": "adjudication",
    "adjudicated": "adjudication",
    "error": "unterminated",
    "timeout": "time forfeit",
    "crash": "abandoned",
    "illegal": "rules infraction",
    "memory": "rules infraction",
}


def write_pgn(match: arena.Transcript) -> str:
    arena._require_extra("chess", "chess", "pgn")
    import chess.pgn

    game = chess.pgn.Game(_tags(match))
    if match.position is not None:
        game.setup(match.position)
    node: chess.pgn.GameNode = game
    for move in match.moves:
        comment = "book" if move["ply"] <= match.opening_plies else _comment(move)
        node = node.add_variation(chess.Move.from_uci(move["move"]), comment=comment)
    if match.ending == "adjudicated":
        verdict = _VERDICTS[game.headers["Result"]]
        node.comments = [*node.comments, f"adjudicated as {verdict}: both agents' values agree"]
    return f"{game.accept(chess.pgn.StringExporter())}\n\n"


def _tags(match: arena.Transcript) -> dict[str, str]:
    white, black = match.results
    return {
        "Event": match.tournament_name or f"Tournament {match.tournament}",
        "Site": "?",
        "Date": match.started_at[:10].replace("-", "."),
        "Round": f"{match.round}.{match.number}",
        "White": white["agent"],
        "Black": black["agent"],
        "Result": _RESULTS.get((white["outcome"], black["outcome"]), "*"),
        "Termination": _TERMINATIONS[white["forfeit"] or black["forfeit"] or match.ending],
        "PlyCount": str(len(match.moves)),
        "ArenaMatch": str(match.id),
    }


def _comment(move: Mapping[str, Any]) -> str:
    return " ".join(form.format(move[key]) for key, form in _STATS.items() if move[key] is not None)
