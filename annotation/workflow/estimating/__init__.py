"""A project's scores as its fully judged pool would give them."""
