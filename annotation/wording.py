"""Small turns of phrase that all messages share."""


def counted(number: int, noun: str) -> str:
    """`1 query`, `2,495 pairs`."""
    plural = f"{noun[:-1]}ies" if noun.endswith("ry") else f"{noun}es" if noun.endswith("s") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"
