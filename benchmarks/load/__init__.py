"""A large team on one server."""
