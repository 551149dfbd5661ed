"""The database: its schema, migrations, writer and queries. Only `records` is cheap to import."""
