"""The one place that decides whether a filed result is ranked, and whether it is rated."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Final, NamedTuple

from sqlalchemy import Connection, and_, bindparam, or_, select

from samedeal_protocol import limits
from samedeal_protocol.messages import Exclusion, Standing
from samedeal_server.store import accounts, ratings
from samedeal_server.store.database import FrequentStatement
from samedeal_server.store.finished_race import FinishedRace
from samedeal_server.store.schema import players, results

_MATCHES_READ: Final = 1_000  # Of one player. This runs in a commit, which racers wait for.
_THEIRS: Final = results.alias("theirs")
_LATEST: Final = (
    select(results)
    .where(results.c.player == bindparam("player"), results.c.game == bindparam("game"))
    .where(results.c.finished >= bindparam("since"))
    .order_by(results.c.finished.desc())
    .limit(_MATCHES_READ)
)
_AGAINST: Final = FrequentStatement(
    _LATEST.with_only_columns(_THEIRS.c.place - results.c.place)
    .join_from(results, _THEIRS, and_(_THEIRS.c.race == results.c.race, _THEIRS.c.player == bindparam("opponent")))
    .where(or_(results.c.mu_change.is_not(None), _THEIRS.c.mu_change.is_not(None)))
)
_AGAINST_NEW: Final = FrequentStatement(
    _LATEST.with_only_columns(results.c.mu_change).where(results.c.against_new, results.c.mu_change.is_not(None))
)
_BANNED: Final = FrequentStatement(select(players.c.id).filter_by(id=bindparam("player"), banned=True))

TOO_FAST: Final = f"Not ranked: faster than hands can play, at over {limits.INPUTS_PER_SECOND} moves a second."
_MESSAGES: Final = {
    "too-fast": TOO_FAST,
    "guest": "Not ranked: this server ranks only accounts.",
    "fault": "Not ranked: a fault in the server ended the race.",
    "struck": "Not ranked: a moderator struck this result.",
    "no-move": "Not rated: a player made no move.",
    "same-opponent": f"Not rated: the winner is already {limits.RATED_LEAD} rated wins ahead of this opponent.",
    "new-opponents": (
        f"Not rated: already {limits.RATED_LEAD} wins ahead of players with provisional ratings. "
        "Wins over established players still count."
    ),
    "opponent-unranked": "Not rated: the opponent's run does not count.",
    "refunded": "The points were given back: the opponent has been banned.",
}


class Verdict(NamedTuple):
    """What one result counts for."""

    ranked: bool = False
    rated: bool = False
    reason: str | None = None  # Why it counts for less than its kind of race promised.
    against_new: bool = False  # It is a win or a loss against a provisional rating.


def exclusion(reason: str | None) -> Exclusion | None:
    return Exclusion(reason, _MESSAGES.get(reason, "This result does not count.")) if reason else None


def exclusion_of(connection: Connection, race: str, player: str) -> Exclusion | None:
    return exclusion(connection.scalar(select(results.c.reason).filter_by(race=race, player=player)))


def judge(connection: Connection, race: FinishedRace) -> dict[str, Verdict]:
    """Returns each player's verdict. It must run before the race's own results and ratings are written."""
    if not race.ranked and not race.rated:
        return {row.player: Verdict() for row in race.standings}
    reasons = {row.player: _why_unranked(connection, race, row) for row in race.standings}
    verdicts = {}
    for row in race.standings:
        verdict = Verdict(reason=reasons[row.player])
        if race.rated and len(race.standings) == 2:
            verdict = _rating_verdict(connection, race, row, reasons)
        verdicts[row.player] = verdict._replace(ranked=race.ranked and reasons[row.player] is None)
    return verdicts


def _why_unranked(connection: Connection, race: FinishedRace, row: Standing) -> str | None:
    if any(other.ended == "error" for other in race.standings):
        return "fault"
    if row.too_fast:
        return "too-fast"
    if not race.ranks_guests and not accounts.exists(connection, row.player):
        return "guest"
    return None


def _rating_verdict(
    connection: Connection, race: FinishedRace, mine: Standing, unranked: dict[str, str | None]
) -> Verdict:
    """A rated race is a match between two."""
    (theirs,) = (row for row in race.standings if row is not mine)
    # If a burst of moves undid a loss, every loser would end with one.
    spoils = {
        row.player: unranked[row.player] and not (unranked[row.player] == "too-fast" and row.place > other.place)
        for row, other in ((mine, theirs), (theirs, mine))
    }
    reason = unranked[mine.player]
    if spoils[mine.player]:
        return Verdict(reason=reason)
    if spoils[theirs.player] or (mine.place >= theirs.place and _is_banned(connection, theirs.player)):
        return Verdict(reason=reason or "opponent-unranked")
    if not (mine.moves and theirs.moves):
        return Verdict(reason=reason or "no-move")

    since = (datetime.fromisoformat(race.finished) - timedelta(days=limits.RATED_LEAD_DAYS)).date().isoformat()
    winner, loser = (mine, theirs) if mine.place < theirs.place else (theirs, mine)
    if winner.place < loser.place and _has_full_lead(_against(connection, winner, loser, race.game, since)):
        return Verdict(reason=reason or "same-opponent")
    # Identities cost nothing, so all the new ones count as one opponent. Their own ratings still move, and so settle.
    is_new = ratings.rating_of(connection, theirs.player, race.game).is_provisional
    against_new = is_new and mine.place != theirs.place
    if against_new and mine is winner and _has_full_lead(_against_new(connection, mine, race.game, since)):
        return Verdict(reason="new-opponents")
    return Verdict(rated=True, reason=reason, against_new=against_new)


def _has_full_lead(outcomes: Iterable[float]) -> bool:
    """Takes a number for each match, oldest first, above zero for a win. Losses on purpose save up only so much."""
    lead = 0
    for outcome in outcomes:
        lead = max(-limits.RATED_LEAD, min(lead + (outcome > 0) - (outcome < 0), limits.RATED_LEAD))
    return lead == limits.RATED_LEAD


def _against(connection: Connection, player: Standing, opponent: Standing, game: str, since: str) -> list[float]:
    found = _AGAINST.rows(
        connection, {"player": player.player, "opponent": opponent.player, "game": game, "since": since}
    )
    return [outcome for (outcome,) in reversed(found)]


def _against_new(connection: Connection, player: Standing, game: str, since: str) -> list[float]:
    """It reads only the player's own rows, so deleting an opponent's account resets nothing."""
    found = _AGAINST_NEW.rows(connection, {"player": player.player, "game": game, "since": since})
    return [outcome for (outcome,) in reversed(found)]


def _is_banned(connection: Connection, player: str) -> bool:
    return bool(_BANNED.rows(connection, {"player": player}))
