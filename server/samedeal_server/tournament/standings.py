"""Where everyone in a tournament stands."""

from collections.abc import Iterable, Sequence
from copy import copy
from operator import attrgetter
from typing import Final

from msgspec import Struct

from samedeal_server.tournament.knockout import Bracket
from samedeal_server.tournament.model import (
    BYE,
    DREW,
    FORFEITED,
    WON,
    WON_BY_FORFEIT,
    Entry,
    Outcome,
    Pairing,
    Tournament,
)

_SWISS_POINTS: Final = {WON: 1.0, WON_BY_FORFEIT: 1.0, BYE: 1.0, DREW: 0.5}
_ARENA_POINTS: Final = {WON: 2.0, WON_BY_FORFEIT: 2.0, DREW: 1.0}


class Row(Struct, gc=False):
    """One entrant, with all that their pairings add up to."""

    entry: Entry
    pairings: list[Pairing] = []
    results: str = ""
    points: float = 0.0
    buchholz: float = 0.0
    cards: int = 0
    ms: int = 0
    free_since_ms: int = 0  # When their latest pairing was decided.
    forfeited_ms: int = 0
    status: str = "entered"
    merit: tuple[float, ...] = ()  # Less is better, and equals share a place.
    order: tuple[float | str, ...] = ()  # The same, followed by what lists equals.
    place: int = 0

    @property
    def opponents(self) -> list[str]:
        return [other for pairing in self.pairings for other in pairing.players if other != self.entry.player]

    @property
    def undecided(self) -> Pairing | None:
        return self.pairings[-1] if self.pairings and not self.pairings[-1].outcome else None


class Standings:
    """A whole tournament at one moment. It is never changed once it is made, so threads can share it."""

    def __init__(
        self,
        tournament: Tournament,
        entries: Sequence[Entry],
        news: Sequence[Pairing],
        earlier: "Standings | None" = None,
    ) -> None:
        """`news` is the pairings, in order. Given the `earlier` standings of the same revision, it is only those that
        have since been made, opened or decided, and only their players are added up again.
        """
        self.tournament, setup = tournament, tournament.setup
        known = earlier.row_of if earlier else {}
        self.row_of: dict[str, Row] = {}
        changed = {player for pairing in news for player in pairing.players}
        for entry in entries:
            old = known.get(entry.player)
            row = self.row_of[entry.player] = copy(old) if old else Row(entry)
            if not old or old.entry != entry:
                row.entry, row.place = entry, 0
                changed.add(entry.player)
        for player in changed:
            self.row_of[player].pairings = self.row_of[player].pairings[:]
        self.pairings: list[Pairing] = earlier.pairings[:] if earlier else []
        self.last_result_ms: int = earlier.last_result_ms if earlier else 0
        for pairing in news:
            self._note(pairing)
        latest = {pairing.number: pairing for pairing in (*(earlier.undecided if earlier else ()), *news)}
        self.undecided: list[Pairing] = [pairing for pairing in latest.values() if not pairing.outcome]
        self.round = 0 if setup.format == "arena" or not self.pairings else self.pairings[-1].round
        self.bracket = Bracket(self.pairings if setup.format == "knockout" else (), setup.best_of)
        self._judge(changed)
        self.rows = self._ranked()  # Best first.
        self.entrants = sum(entry.status == "entered" for entry in entries)

    def with_status(self, status: str) -> list[Row]:
        return [row for row in self.rows if row.status == status]

    def _note(self, pairing: Pairing) -> None:
        """Only a player's last pairing can have been undecided, and so be replaced."""
        self.pairings[pairing.number : pairing.number + 1] = [pairing]
        for seat, player in enumerate(pairing.players):
            row = self.row_of[player]
            if row.pairings and row.pairings[-1].number == pairing.number:
                row.pairings.pop()
            row.pairings.append(pairing)
            if pairing.outcome:
                self._add(row, seat, pairing.outcome)
                self.last_result_ms = max(self.last_result_ms, pairing.outcome.at_ms)

    def _judge(self, changed: set[str]) -> None:
        """Works out the status and merit of these players, and of all whom their results can affect."""
        format_, knocked_out = self.tournament.setup.format, self._score_bracket()
        affected: Iterable[str] = self.row_of if format_ == "knockout" else changed
        if format_ == "swiss":
            affected = changed.union(*(self.row_of[player].opponents for player in changed))
        for player in affected:
            row = self.row_of[player]
            row.status = self._status(row, is_out=player in knocked_out)
            if format_ == "swiss":
                row.buchholz = sum(self.row_of[other].points for other in row.opponents)
            row.merit = self._merit(row)
            row.order = *row.merit, -row.entry.rating, row.entry.entered_ms, player

    def _add(self, row: Row, seat: int, outcome: Outcome) -> None:
        result, format_ = outcome.results[seat], self.tournament.setup.format
        row.results += result
        row.free_since_ms = outcome.at_ms
        if result == FORFEITED:
            row.forfeited_ms = outcome.at_ms
        if outcome.marks:
            row.cards += outcome.marks[seat].score
            row.ms += outcome.marks[seat].ms
        if format_ == "swiss":
            row.points += _SWISS_POINTS.get(result, 0)
        # Two friends who both stop at once would otherwise out-score everyone who races.
        elif format_ == "arena" and (result != DREW or outcome.corrected or any(m.score for m in outcome.marks)):
            row.points += _ARENA_POINTS.get(result, 0)

    def _score_bracket(self) -> set[str | None]:
        """Gives a point for each round that a player has come through. Returns those who are out."""
        knocked_out: set[str | None] = set()
        for row in self.row_of.values() if self.bracket.rounds else ():
            row.points = 0.0
        for tie in (tie for ties in self.bracket.rounds for tie in ties if tie.is_decided):
            knocked_out.update(player for player in tie.players if player != tie.winner)
            if tie.winner:
                self.row_of[tie.winner].points += 1
        return knocked_out

    def _status(self, row: Row, *, is_out: bool) -> str:
        entry = row.entry
        if is_out and entry.status != "removed":
            return "out"
        if entry.status != "entered" or self.tournament.state == "open":
            return entry.status
        if self.bracket.seeds:
            return "playing" if entry.player in self.bracket.seeds else "absent"
        return "playing" if entry.present_ms is not None and entry.present_ms >= row.forfeited_ms else "absent"

    def _ranked(self) -> list[Row]:
        """Whoever left before their first pairing is not listed. Equals share a place, and are listed by rating."""
        rows = [row for row in self.row_of.values() if row.pairings or row.entry.status != "withdrawn"]
        rows.sort(key=attrgetter("order"))
        above = None
        for place, row in enumerate(rows, 1):
            row.place = above.place if above and above.merit == row.merit else place
            above = row
        return rows

    def _merit(self, row: Row) -> tuple[float, ...]:
        came = bool(row.results.strip(FORFEITED)) or row.undecided is not None
        merit = row.status == "removed", -row.points, not came
        if self.tournament.setup.format == "knockout":
            return *merit, row.status != "playing"
        return *merit, -row.buchholz, -row.cards, row.ms
