"""The first format."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "tournaments",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text()),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("game_name", sa.Text(), nullable=False),
        sa.Column("game_plugin", sa.Text(), nullable=False),
        sa.Column("game_options", sa.JSON(), nullable=False),
        sa.Column("game_fingerprint", sa.Text(), nullable=False),
        sa.Column("rules_version", sa.Integer(), nullable=False),
        sa.Column("players", sa.Integer(), nullable=False),
        sa.Column("ranked_by_payoff", sa.Boolean(), nullable=False),
        sa.Column("seed", sa.Text(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("started_at", sa.Text(), nullable=False),
        sa.Column("finished_at", sa.Text()),
        sa.Column("plan", sa.JSON(), nullable=False),
        sa.Column("versions", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_tournaments"),
    )
    op.create_table(
        "entrants",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("tournament_id", sa.Integer(), nullable=False),
        sa.Column("agent", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("plugin", sa.Text(), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("limits", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["tournament_id"], ["tournaments.id"], name="fk_entrants_tournament_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_entrants"),
    )
    op.create_index("ix_entrants_tournament_id", "entrants", ["tournament_id"])
    op.create_table(
        "matches",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("tournament_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("ending", sa.Text(), nullable=False),
        sa.Column("plies", sa.Integer(), nullable=False),
        sa.Column("position", sa.Text()),
        sa.Column("opening_plies", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Integer(), nullable=False),
        sa.Column("started_at", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["tournament_id"], ["tournaments.id"], name="fk_matches_tournament_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_matches"),
        sa.UniqueConstraint("tournament_id", "number", name="uq_matches_tournament_id_number"),
    )
    op.create_index(
        "ix_matches_tournament_id_started_at", "matches", ["tournament_id", "started_at"]
    )
    op.create_table(
        "logs",
        sa.Column("match_id", sa.Integer(), nullable=False),
        sa.Column("seat", sa.Integer()),
        sa.Column("message", sa.Text()),
        sa.Column("traceback", sa.Text()),
        sa.Column("output", sa.Text()),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name="fk_logs_match_id"),
    )
    op.create_index("ix_logs_match_id", "logs", ["match_id"])
    op.create_table(
        "moves",
        sa.Column("match_id", sa.Integer(), nullable=False),
        sa.Column("ply", sa.Integer(), nullable=False),
        sa.Column("seat", sa.Integer()),
        sa.Column("move", sa.Text(), nullable=False),
        sa.Column("seconds", sa.Float()),
        sa.Column("nodes", sa.Integer()),
        sa.Column("leaves", sa.Integer()),
        sa.Column("cutoffs", sa.Integer()),
        sa.Column("depth", sa.Integer()),
        sa.Column("value", sa.Float()),
        sa.Column("pv", sa.Text()),
        sa.Column("ends_in", sa.Integer()),
        sa.Column("table_hits", sa.Integer()),
        sa.Column("quiescence_nodes", sa.Integer()),
        sa.Column("selective_depth", sa.Integer()),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name="fk_moves_match_id"),
        sa.PrimaryKeyConstraint("match_id", "ply", name="pk_moves"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "results",
        sa.Column("match_id", sa.Integer(), nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("agent", sa.Text(), nullable=False),
        sa.Column("payoff", sa.Float()),
        sa.Column("outcome", sa.Text()),
        sa.Column("place", sa.Integer()),
        sa.Column("forfeit", sa.Text()),
        sa.Column("entrant_id", sa.Integer(), nullable=False),
        sa.Column("started_at", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["entrant_id"], ["entrants.id"], name="fk_results_entrant_id"),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name="fk_results_match_id"),
        sa.PrimaryKeyConstraint("match_id", "seat", name="pk_results"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "ix_results_entrant_id_outcome_started_at",
        "results",
        ["entrant_id", "outcome", "started_at"],
    )
    op.create_index("ix_results_entrant_id_started_at", "results", ["entrant_id", "started_at"])
    op.create_index(
        "ix_results_forfeits",
        "results",
        ["entrant_id", "started_at"],
        sqlite_where=sa.text("forfeit NOT NULL"),
    )
    op.create_table(
        "verdicts",
        sa.Column("match_id", sa.Integer(), nullable=False),
        sa.Column("ply", sa.Integer(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("judge", sa.Text(), nullable=False),
        sa.Column("budget", sa.Integer(), nullable=False),
        sa.Column("depth", sa.Integer()),
        sa.Column("value", sa.Float(), nullable=False),
        sa.Column("best", sa.Text(), nullable=False),
        sa.Column("best_value", sa.Float(), nullable=False),
        sa.Column("line", sa.Text()),
        sa.Column("blunder", sa.Boolean(), nullable=False),
        sa.Column("threw", sa.Text()),
        sa.Column("horizon", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name="fk_verdicts_match_id"),
        sa.PrimaryKeyConstraint("match_id", "ply", name="pk_verdicts"),
        sqlite_with_rowid=False,
    )
