"""What can go wrong with a database, each as one line with the way out."""


class DatabaseError(Exception):
    """The file can't be used."""


class QueryError(DatabaseError):
    """The file is sound, but the question is wrong."""
