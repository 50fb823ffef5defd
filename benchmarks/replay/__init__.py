"""Replays known labels through the public API, to measure what each judging order saves."""
