from samedeal_server.engine.position import Position, Turn
from samedeal_server.race.events import Ending, Entrant, Played


class Run:
    """One player's game within a race."""

    __slots__ = (
        "__weakref__",
        "advanced_ms",
        "changed",
        "ended",
        "entrant",
        "n",
        "played_ms",
        "plays",
        "position",
        "recorded_moves",
        "scored_ms",
        "seat",
    )

    def __init__(self, seat: int, entrant: Entrant, position: Position) -> None:
        self.seat = seat
        self.entrant = entrant
        self.position = position
        self.plays: list[Played] = []
        self.n = 0  # The number of the latest play.
        self.changed: tuple[str, ...] = ()  # The piles that the latest play changed.
        self.recorded_moves = 0
        self.played_ms = 0  # Of the latest play.
        self.scored_ms = 0  # When the score was reached.
        self.advanced_ms = 0  # When a card last scored or turned up.
        self.ended: Ending | None = None

    @property
    def mark(self) -> tuple[int, int]:
        return self.position.score, self.scored_ms

    def note(self, played: Played, turn: Turn) -> None:
        self.plays.append(played)
        self.n += 1
        self.played_ms = played.ms
        self.changed = turn.changed
        self.recorded_moves += len(turn.moves)
        if turn.final:
            self.advanced_ms = played.ms
            if turn.moves[-1].endswith("-f"):
                self.scored_ms = played.ms
