"""Writing a player's leaderboard rows from their ranked results."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from samedeal_server.store import ratings
from samedeal_server.store.database import FrequentStatement
from samedeal_server.store.schema import marks, players, results

_MS_SPAN = 10**7  # More than any race lasts, so that no time outweighs a card.
_TURNED_UP_SPAN = 1000  # More than any deck has, so that no number of cards turned up outweighs one scored.
_PROVISIONAL_SPAN = 10**15  # Far more than any rating outweighs, so that provisional ones come last.

_ADD = FrequentStatement(insert(marks))
_OWN = delete(marks).filter_by(player=bindparam("player"), game=bindparam("game"))
_REMOVE_ALL = FrequentStatement(_OWN)
_REMOVE_DAY = FrequentStatement(_OWN.where((marks.c.day == "") | (marks.c.day == bindparam("day"))))
_IS_BOT = FrequentStatement(select(players.c.bot).filter_by(id=bindparam("player"), banned=False, deleted=False))
_RANKED = results.c.player == bindparam("player"), results.c.ranked, results.c.game == bindparam("game")
_RUNS = select(*results.c["day", "score", "ms", "race", "turned_up"]).where(
    *_RANKED, results.c.for_bots == bindparam("bot")
)
_DAILIES = FrequentStatement(_RUNS.where(results.c.day.is_not(None)))
_FASTEST = FrequentStatement(_RUNS.where(results.c.won).order_by(results.c.ms, results.c.finished).limit(1))
_DAYS = FrequentStatement(select(results.c.day).where(*_RANKED, results.c.day.is_not(None)))


class Streaks(NamedTuple):
    """How many days in a row a player has played a game's daily."""

    latest: int = 0
    longest: int = 0
    last_day: date = date.min

    def on(self, today: date) -> int:
        """A streak stands until a whole day has been missed."""
        return self.latest if (today - self.last_day).days <= 1 else 0


def streaks(days: Iterable[str]) -> Streaks:
    found = Streaks()
    for day in sorted(map(date.fromisoformat, days)):
        latest = found.on(day) + 1
        found = Streaks(latest, max(latest, found.longest), day)
    return found


def streaks_of(connection: Connection, player: str, game: str) -> Streaks:
    return streaks(day for (day,) in _DAYS.rows(connection, {"player": player, "game": game}))


def mark_row(
    player: str, board: str, game: str, day: str, score: int, ms: int, race: str | None, turned_up: int = 0
) -> dict[str, Any]:
    sort_key = ms - (score * _TURNED_UP_SPAN + turned_up) * _MS_SPAN
    place = {"player": player, "board": board, "game": game, "day": day, "sort_key": sort_key}
    return place | {"score": score, "ms": ms, "race": race, "turned_up": turned_up}


def rating_sort_key(points: int, *, provisional: bool) -> int:
    return _PROVISIONAL_SPAN * provisional - points * _TURNED_UP_SPAN * _MS_SPAN


def is_provisional(sort_key: int) -> bool:
    return sort_key > _PROVISIONAL_SPAN // 2


def set_ratings(connection: Connection, by_player_and_game: Mapping[tuple[str, str], ratings.Rating]) -> None:
    """Brings only the rows on the ratings boards up to date, for those of these players who have one."""
    each = update(marks).filter_by(player=bindparam("whose"), board="ratings", game=bindparam("of"))
    rows = [
        {"whose": player, "of": game, "score": rating.points}
        | {"sort_key": rating_sort_key(rating.points, provisional=rating.is_provisional)}
        for (player, game), rating in by_player_and_game.items()
    ]
    connection.execute(each, rows)


def refresh(connection: Connection, player: str, game: str, *, only_day: str | None = None) -> None:
    """Rewrites the rows that span all days, and the daily rows: all of them, or that of `only_day`."""
    whose: dict[str, Any] = {"player": player, "game": game}
    if only_day is None:
        _REMOVE_ALL.run(connection, whose)
    else:
        _REMOVE_DAY.run(connection, whose | {"day": only_day})
    if not (listed := _IS_BOT.rows(connection, {"player": player})):
        return
    is_bot = whose["bot"] = bool(listed[0][0])
    dailies = _DAILIES.rows(connection, whose)
    board = "bots" if is_bot else "daily"
    rows = [mark_row(player, board, game, day, *run) for day, *run in dailies if only_day in (None, day)]
    if not is_bot:
        for _, score, ms, race, _ in _FASTEST.rows(connection, whose):
            rows.append(mark_row(player, "fastest", game, "", score, ms, race))
        if longest := streaks(day for day, *_ in dailies).longest:
            rows.append(mark_row(player, "streaks", game, "", longest, 0, None))
        if (rating := ratings.rating_of(connection, player, game)).races:
            rows.append(_rating_row(player, game, rating))
    _ADD.run_each(connection, rows)


def _rating_row(player: str, game: str, rating: ratings.Rating) -> dict[str, Any]:
    row = mark_row(player, "ratings", game, "", rating.points, 0, None)
    return row | {"sort_key": rating_sort_key(rating.points, provisional=rating.is_provisional)}
