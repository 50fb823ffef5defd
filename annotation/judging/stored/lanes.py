"""Where an open pair waits in the queue's index, by its `reopened_at`. Any other value is the time it came back."""

ASSIGNED = -1
"""Fresh, and only for its query's assignees. Nobody else has to step over it."""
FRESH = 0
PUT_FIRST = 1
"""A lead has asked for it: before any real time."""
