"""Time as it is stored: whole milliseconds since 1970, UTC."""

import time

SECOND = 1000
MINUTE = 60 * SECOND
DAY = 24 * 60 * MINUTE


def now() -> int:
    return time.time_ns() // 1_000_000
