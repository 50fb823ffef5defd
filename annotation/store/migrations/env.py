"""Alembic runs this file, inside the transaction that `migrate` opened."""

from alembic import context

from annotation.store.tables import metadata

context.configure(
    connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True
)
context.run_migrations()
