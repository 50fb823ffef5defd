"""Scores from part of a pool, and which pairs to judge next. Pure numpy and scipy."""
