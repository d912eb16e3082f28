"""Places from marks: 1, 1, 3."""

from collections.abc import Sequence


def places(marks: Sequence[tuple[int, int]]) -> list[int]:
    """The place of each (score, ms), in the order given: a higher score first, then the earlier time."""
    first_at: dict[tuple[int, int], int] = {}
    for place, mark in enumerate(sorted(marks, key=lambda mark: (-mark[0], mark[1])), 1):
        first_at.setdefault(mark, place)
    return [first_at[mark] for mark in marks]
