"""A series of runs over time: its trend, and the check of its newest run."""
