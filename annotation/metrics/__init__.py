"""Ranking measures, what lies behind their means, and whether two runs differ."""
