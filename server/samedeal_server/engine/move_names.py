"""The text of moves, looked up instead of built: listing legal moves is the server's hottest loop."""

from collections.abc import Sequence

from samedeal_protocol.notation import RANKS, Move


class _ToColumns(dict[int, tuple[str, ...]]):
    """From a set of columns, with one bit for each, to the moves that put some cards on them."""

    def __init__(self, source: str, cards: int, columns: Sequence[str]) -> None:
        self._names = [str(Move(source, column, cards)) for column in columns]

    def __missing__(self, targets: int) -> tuple[str, ...]:
        found = self[targets] = tuple(name for bit, name in enumerate(self._names) if targets >> bit & 1)
        return found


def moves_from(source: str, columns: Sequence[str]) -> list[_ToColumns]:
    """Indexed by the number of cards moved."""
    return [_ToColumns(source, cards, columns) for cards in range(len(RANKS) + 1)]
