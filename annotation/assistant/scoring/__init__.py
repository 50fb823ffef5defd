"""Hints for estimates: a local cross-encoder scores the pool, or scores that were made elsewhere are imported."""
