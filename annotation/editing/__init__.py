"""Browses a project's queries and passages, edits and adds queries, and retires either."""
