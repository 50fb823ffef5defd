"""The database: tables, connections, migrations and copies."""
