"""A tournament, told as messages."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import chain
from operator import attrgetter
from statistics import median
from typing import Final

from msgspec.structs import replace

from samedeal_protocol import limits, messages, requests
from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_protocol.ranking import places
from samedeal_server.tournament import schedule
from samedeal_server.tournament.knockout import Tie
from samedeal_server.tournament.model import (
    BYE,
    DREW,
    FORFEITED,
    LOST,
    WON,
    WON_BY_FORFEIT,
    Pairing,
    Stage,
    Tournament,
)
from samedeal_server.tournament.standings import Row, Standings

_FORM_RESULTS: Final = 20
_DEAL: Final = attrgetter("round", "leg")
_BRACKET_ROUNDS: Final = 6  # The last 64 players.


def listing(tournament: Tournament, entrants: int, now_ms: int, *, entered: bool = False) -> messages.TournamentListing:
    starts_at = datetime.fromtimestamp(tournament.starts_ms / 1000, UTC)
    return messages.TournamentListing(
        tournament.id,
        tournament.state,
        tournament.setup,
        tournament.organiser,
        tournament.organiser_name,
        starts_at.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        max(tournament.starts_ms - now_ms, 0),
        entrants,
        tournament.series,
        entered,
    )


def outline(standings: Standings, now_ms: int) -> messages.TournamentInfo:
    """The whole tournament, but for the lists that can be long: its `table`, `races` and `bracket`."""
    return replace(_info(standings, [], [], [], now_ms), byes=_byes(standings, standings.pairings))


def table(standings: Standings, rows: Iterable[Row]) -> list[messages.TournamentStanding]:
    return [_standing(standings, row) for row in rows]


def races(standings: Standings, pairings: Iterable[Pairing]) -> list[messages.Pairing]:
    return [_pairing(standings, one) for one in pairings if _has_race(one)]


def bracket(standings: Standings, ties: Iterable[Tie]) -> list[messages.BracketMatch]:
    return [_tie(standings, tie) for tie in ties]


def page(standings: Standings, asked: requests.GetTournament, me: str | None, now_ms: int) -> messages.TournamentInfo:
    """Its size and its cost depend on the page alone, however large the tournament is."""
    return pages(standings, asked, [me], now_ms)[0]


def pages(
    standings: Standings, asked: requests.GetTournament, viewers: Iterable[str | None], now_ms: int
) -> list[messages.TournamentInfo]:
    """The same page for several players. It is built once, and each one's own row and pairings are added."""
    rows, number = standings.rows[asked.offset : asked.offset + asked.limit], asked.round or standings.round
    if asked.player is not None:
        row = standings.row_of.get(asked.player)
        shown = {one.number: one for one in (row.pairings[-limits.PAGE_ROWS :] if row else [])}
    else:
        shown = {one.number: one for row in rows for one in _in_round(row, number)}
    pairings = [shown[key] for key in sorted(shown)]
    common = _info(standings, rows, pairings, standings.bracket.rounds[-_BRACKET_ROUNDS:], now_ms, asked.offset)
    numbers = [one.number for one in pairings if _has_race(one)]

    def seen_by(own: Row) -> messages.TournamentInfo:
        told, byes = list(common.pairings), common.byes
        for one in reversed(_in_round(own, number) if asked.player is None else []):
            if one.number not in shown and _has_race(one):
                told.insert(bisect_right(numbers, one.number), _pairing(standings, one))
            elif one.number not in shown:
                byes = byes + _byes(standings, [one])
        return replace(
            common,
            pairings=told,
            byes=byes,
            about=replace(common.about, entered=own.entry.status == "entered"),
            you=_standing(standings, own) if own.place else None,
        )

    return [seen_by(own) if (own := standings.row_of.get(me or "")) else common for me in viewers]


def round_results(standings: Standings, asked: requests.GetRoundResults, me: str | None) -> messages.RoundResults:
    setup = standings.tournament.setup
    if setup.format == "arena":
        raise Refused(ErrorCode.NOT_ALLOWED, "in an arena, each race has a deal of its own")
    first, end = (find(standings.pairings, (asked.round, asked.leg), key=_DEAL) for find in (bisect_left, bisect_right))
    pairings = standings.pairings[first:end]
    if not pairings or not all(pairing.outcome for pairing in pairings):
        raise Refused(ErrorCode.NOT_ALLOWED, "that round has not finished; its deal is secret until it has")
    raced = [(one, *run) for one in pairings if one.outcome for run in enumerate(one.outcome.marks)]
    ranks = places([(mark.score, mark.turned_up, mark.ms) for _, _, mark in raced])
    in_order, scores, runs = sorted(ranks), [0] * (setup.target + 1), []
    for (pairing, seat, mark), place in sorted(zip(raced, ranks, strict=True), key=lambda run: run[1]):
        player, beat = pairing.players[seat], len(ranks) - bisect_right(in_order, place)
        name, race = _name(standings, player), pairing.race or ""
        runs.append(messages.RoundRun(player, name, place, mark.score, mark.ms, race, seat, beat, mark.turned_up))
        scores[min(mark.score, setup.target)] += 1
    return messages.RoundResults(
        standings.tournament.id,
        asked.round,
        asked.leg,
        len(runs),
        asked.offset,
        runs[asked.offset : asked.offset + asked.limit],
        scores,
        median(run.score for run in runs) if runs else 0,
        next((run for run in runs if run.player == me), None),
    )


def _in_round(row: Row, number: int) -> list[Pairing]:
    """Round 0 stands for the latest pairing."""
    if not number:
        return row.pairings[-1:]
    end = bisect_right(row.pairings, number, key=lambda pairing: pairing.round)
    return [pairing for pairing in row.pairings[max(end - 5, 0) : end] if pairing.round == number]


def _info(
    standings: Standings,
    rows: Iterable[Row],
    pairings: Sequence[Pairing],
    rounds: Iterable[list[Tie]],
    now_ms: int,
    offset: int = 0,
) -> messages.TournamentInfo:
    tournament, setup = standings.tournament, standings.tournament.setup
    is_open_arena = setup.format == "arena" and tournament.state == "running"
    pause_ms = max(schedule.next_round_ms(standings) - now_ms, 0) if schedule.is_in_a_pause(standings) else None
    return messages.TournamentInfo(
        tournament.id,
        tournament.state,
        table(standings, rows),
        races(standings, pairings),
        listing(tournament, standings.entrants, now_ms),
        total=len(standings.rows),
        offset=offset,
        round=standings.round,
        rounds=len(standings.bracket.rounds) or setup.rounds,
        racing=len(standings.undecided),
        next_round_in_ms=pause_ms,
        ends_in_ms=max(tournament.closes_ms - now_ms, 0) if is_open_arena else None,
        byes=_byes(standings, pairings),
        bracket=bracket(standings, chain(*rounds)),
        can_enter=schedule.why_closed(standings, now_ms) is None and standings.entrants < setup.capacity,
        reason=tournament.reason,
        next=tournament.next,
    )


def _has_race(pairing: Pairing) -> bool:
    return bool(pairing.race) and pairing.stage is not Stage.UNOPENED


def _byes(standings: Standings, pairings: Iterable[Pairing]) -> list[messages.Bye]:
    return [
        messages.Bye(one.round, one.players[0], _name(standings, one.players[0]))
        for one in pairings
        if one.outcome and one.outcome.results == BYE
    ]


def _standing(standings: Standings, row: Row) -> messages.TournamentStanding:
    entry, count, going = row.entry, row.results.count, row.undecided
    return messages.TournamentStanding(
        entry.player,
        entry.name,
        row.place,
        row.points,
        row.status,
        entry.rating,
        wins=count(WON) + count(WON_BY_FORFEIT),
        draws=count(DREW),
        losses=count(LOST) + count(FORFEITED),
        buchholz=row.buchholz,
        cards=row.cards,
        ms=row.ms,
        form=row.results[-_FORM_RESULTS:],
        seed=standings.bracket.seeds.get(entry.player),
        race=going.race if going and going.stage is Stage.OPEN else None,
        bot=entry.bot,
    )


def _pairing(standings: Standings, pairing: Pairing) -> messages.Pairing:
    outcome = pairing.outcome
    seat = outcome.winning_seat if outcome else None
    return messages.Pairing(
        pairing.round,
        pairing.race or "",
        list(pairing.players),
        [_name(standings, player) for player in pairing.players],
        finished=outcome is not None,
        leg=pairing.leg,
        winner=None if seat is None else pairing.players[seat],
        scores=[mark.score for mark in outcome.marks] if outcome else [],
        forfeit=outcome is not None and FORFEITED in outcome.results,
        corrected=outcome is not None and outcome.corrected,
    )


def _tie(standings: Standings, tie: Tie) -> messages.BracketMatch:
    return messages.BracketMatch(
        tie.round,
        tie.slot,
        list(tie.players),
        [player and _name(standings, player) for player in tie.players],
        [standings.bracket.seeds.get(player or "") for player in tie.players],
        tie.wins,
        [leg.race for leg in tie.legs if leg.race and leg.stage is not Stage.UNOPENED],
        tie.is_decided,
        tie.winner,
    )


def _name(standings: Standings, player: str) -> str:
    return standings.row_of[player].entry.name
