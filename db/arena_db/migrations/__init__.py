"""The steps from each format of the database to the next."""

from pathlib import Path

from sqlalchemy import Connection

FORMATS = ("1", "2")
"""Every revision in `versions/`, oldest first. Listed so that opening a file needs no Alembic."""


def upgrade(connection: Connection) -> None:
    """Bring a database, or an empty file, to the latest format within the open transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    command.upgrade(config, FORMATS[-1])
