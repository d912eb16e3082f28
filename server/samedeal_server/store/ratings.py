"""Ratings: Plackett-Luce from openskill, shown on a scale that chess players know."""

from collections.abc import Collection, Mapping
from typing import Final, NamedTuple

from openskill.models import PlackettLuce
from sqlalchemy import Connection, bindparam, delete, insert, select, update

from samedeal_protocol import limits
from samedeal_server.store.database import FrequentStatement
from samedeal_server.store.schema import ratings

_MODEL: Final = PlackettLuce()
_POINTS_PER_MU: Final = 40
_FIRST_RATING: Final = 1500
_THIS_RATING: Final = ratings.c.player == bindparam("player"), ratings.c.game == bindparam("game")
_GET: Final = FrequentStatement(select(*ratings.c["mu", "sigma", "races"]).where(*_THIS_RATING))
_REMOVE, _ADD = FrequentStatement(delete(ratings).where(*_THIS_RATING)), FrequentStatement(insert(ratings))


class Rating(NamedTuple):
    """A player's strength in one game (`mu`), and how uncertain that is (`sigma`)."""

    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    races: int = 0

    @property
    def points(self) -> int:
        return _FIRST_RATING + as_points(self.mu - _MODEL.mu)

    @property
    def is_provisional(self) -> bool:
        return self.races < limits.PROVISIONAL_RACES


def as_points(mu_change: float) -> int:
    return round(mu_change * _POINTS_PER_MU)


def rating_of(connection: Connection, player: str, game: str) -> Rating:
    found = _GET.rows(connection, {"player": player, "game": game})
    return Rating(*found[0]) if found else Rating()


def rate(
    connection: Connection, game: str, place_of: Mapping[str, int], only: Collection[str] | None = None
) -> dict[str, float]:
    """Applies one race to its players' ratings, or to `only` some, and returns their changes of mu."""
    before = {player: rating_of(connection, player, game) for player in place_of}
    teams = [[_MODEL.rating(old.mu, old.sigma)] for old in before.values()]
    after = _MODEL.rate(teams, ranks=[float(place) for place in place_of.values()])
    changes = {}
    for (player, old), (new,) in zip(before.items(), after, strict=True):
        if only is not None and player not in only:
            continue
        _REMOVE.run(connection, {"player": player, "game": game})
        row = {"player": player, "game": game, "mu": new.mu, "sigma": new.sigma, "races": old.races + 1}
        _ADD.run(connection, row)
        changes[player] = new.mu - old.mu
    return changes


def put_back(connection: Connection, player: str, game: str, mu_change: float) -> None:
    """Undoes `take_back`."""
    this_rating = update(ratings).filter_by(player=player, game=game)
    connection.execute(this_rating.values(mu=ratings.c.mu + mu_change, races=ratings.c.races + 1))


def take_back(connection: Connection, player: str, game: str, mu_change: float) -> None:
    this_rating = update(ratings).where(ratings.c.player == player, ratings.c.game == game)
    connection.execute(this_rating.values(mu=ratings.c.mu - mu_change, races=ratings.c.races - 1))
