"""The id that a student types into a homework."""

import unicodedata

PLACEHOLDER_ID = "your id"
LONGEST_ID = 100


def comparable_id(student: str) -> str:
    """An id without the differences of case, repeated spaces and accent encoding."""
    return " ".join(unicodedata.normalize("NFKC", student).casefold().split())


def own_id(student: str) -> str:
    """An id as it is compared. The placeholder is nobody's."""
    return "" if comparable_id(student) == PLACEHOLDER_ID else comparable_id(student)
