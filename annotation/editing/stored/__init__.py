"""Reads and writes single queries and passages."""
