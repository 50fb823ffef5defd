"""The measure `Answers`: the share of known answers that a run finds within an amount of text."""
