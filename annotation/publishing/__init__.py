"""Results for people outside the app: the report in one file, and what a paper needs."""
