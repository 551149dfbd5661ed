"""The database: its schema, migrations, writer and queries."""
