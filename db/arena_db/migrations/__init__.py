"""The steps from each format of the database to the next."""

from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.schema import CreateIndex, CreateTable

from arena_db.schema import metadata

FORMATS = ("1", "2")
"""Every revision in `versions/`, oldest first. Listed so that opening a file needs no Alembic."""


def upgrade(connection: Connection) -> None:
    """Bring a database, or an empty file, to the latest format within the open transaction."""
    if not connection.exec_driver_sql("SELECT count(*) FROM sqlite_master").scalar():
        _create(connection)
        return

    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    command.upgrade(config, FORMATS[-1])


def _create(connection: Connection) -> None:
    """A new database needs no steps, and so not the half second that Alembic takes to load."""
    for table in metadata.sorted_tables:
        connection.execute(CreateTable(table))
        # SQLite's choice between two indexes may depend on their order, so that is fixed.
        for index in sorted(table.indexes, key=lambda index: str(index.name)):
            connection.execute(CreateIndex(index))
    connection.exec_driver_sql(
        "CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL, "
        "CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num))"
    )
    connection.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", (FORMATS[-1],))
