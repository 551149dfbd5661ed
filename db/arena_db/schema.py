"""The tables as they are today. A change here needs a migration."""

from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    text,
)

# Every constraint has a name, because a batch migration drops those that have none.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def _required(name: str, *definition: Any) -> Column[Any]:
    return Column(name, *definition, nullable=False)


tournaments = Table(
    "tournaments",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text),
    _required("game", Text),
    _required("game_name", Text),
    _required("game_plugin", Text),
    _required("game_options", JSON),
    _required("game_fingerprint", Text),
    _required("rules_version", Integer),
    _required("players", Integer),
    _required("ranked_by_payoff", Boolean),
    _required("seed", Text),  # 128 bits overflow an integer column.
    _required("size", Integer),
    _required("status", Text),
    _required("started_at", Text),
    Column("finished_at", Text),
    _required("plan", JSON),
    _required("versions", JSON),
    Column("game_files", JSON(none_as_null=True)),
)

entrants = Table(
    "entrants",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("tournament_id", Integer, ForeignKey("tournaments.id")),
    _required("agent", Text),
    _required("name", Text),
    _required("plugin", Text),
    _required("options", JSON),
    _required("fingerprint", Text),
    _required("limits", JSON),
    Column("files", JSON(none_as_null=True)),
    Index(None, "tournament_id"),
)

matches = Table(
    "matches",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("tournament_id", Integer, ForeignKey("tournaments.id")),
    _required("number", Integer),
    _required("round", Integer),
    _required("ending", Text),
    _required("plies", Integer),
    Column("position", Text),
    _required("opening_plies", Integer),
    _required("digest", Integer),
    _required("started_at", Text),
    UniqueConstraint("tournament_id", "number"),
    Index(None, "tournament_id", "started_at"),
)

results = Table(
    "results",
    metadata,
    Column("match_id", Integer, ForeignKey("matches.id"), primary_key=True),
    Column("seat", Integer, primary_key=True),
    _required("agent", Text),
    Column("payoff", Float),
    Column("outcome", Text),
    Column("place", Integer),
    Column("forfeit", Text),
    _required("entrant_id", Integer, ForeignKey("entrants.id")),
    # The match's time again, so that every filter of the history is a range of one index.
    _required("started_at", Text),
    Index(None, "entrant_id", "started_at"),
    Index(None, "entrant_id", "outcome", "started_at"),
    Index("ix_results_forfeits", "entrant_id", "started_at", sqlite_where=text("forfeit NOT NULL")),
    sqlite_with_rowid=False,
)

moves = Table(
    "moves",
    metadata,
    Column("match_id", Integer, ForeignKey("matches.id"), primary_key=True),
    Column("ply", Integer, primary_key=True),
    Column("seat", Integer),
    _required("move", Text),
    Column("seconds", Float),
    Column("nodes", Integer),
    Column("leaves", Integer),
    Column("cutoffs", Integer),
    Column("depth", Integer),
    Column("value", Float),
    Column("pv", Text),
    Column("ends_in", Integer),
    Column("table_hits", Integer),
    Column("quiescence_nodes", Integer),
    Column("selective_depth", Integer),
    Column("extra", JSON(none_as_null=True)),
    Column("cpu_seconds", Float),
    sqlite_with_rowid=False,
)

logs = Table(
    "logs",
    metadata,
    _required("match_id", Integer, ForeignKey("matches.id")),
    Column("seat", Integer),
    Column("message", Text),
    Column("traceback", Text),
    Column("output", Text),
    Index(None, "match_id"),
)

verdicts = Table(
    "verdicts",
    metadata,
    Column("match_id", Integer, ForeignKey("matches.id"), primary_key=True),
    Column("ply", Integer, primary_key=True),
    _required("method", Text),
    _required("judge", Text),
    _required("budget", Integer),
    Column("depth", Integer),
    _required("value", Float),
    _required("best", Text),
    _required("best_value", Float),
    Column("line", Text),
    _required("blunder", Boolean),
    Column("threw", Text),
    _required("horizon", Boolean),
    sqlite_with_rowid=False,
)
