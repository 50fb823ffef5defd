"""Files to tables and back. Nothing here knows the database."""
