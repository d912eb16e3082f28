"""The pairings of tournaments, from when they are made until they are decided."""

from collections.abc import Sequence
from typing import Final, NamedTuple

import msgspec
from sqlalchemy import (
    ColumnElement,
    Connection,
    Text,
    bindparam,
    cast,
    exists,
    func,
    insert,
    null,
    select,
    union_all,
    update,
)

from samedeal_server.race.events import Deal, Entrant
from samedeal_server.store.database import FrequentStatement
from samedeal_server.store.schema import journal, pairings, players, results
from samedeal_server.store.tournaments import DELETED_NAME
from samedeal_server.tournament.model import Mark, Outcome, Pairing, Stage

_read_outcome = msgspec.json.Decoder(Outcome).decode
_read_deal = msgspec.json.Decoder(tuple[Deal, bool]).decode
_STAGES: Final = list(Stage)
_DECIDE: Final = FrequentStatement(
    update(pairings)
    .where(pairings.c.race == bindparam("id"), pairings.c.outcome.is_(None))
    .values(stage=bindparam("decided"), outcome=bindparam("json"))
)
_NOTE_OPENED: Final = FrequentStatement(
    update(pairings)
    .where(pairings.c.race == bindparam("id"), pairings.c.stage == bindparam("unopened"))
    .values(stage=bindparam("open"), deal=null())
)
# One row for each stage, because every row that is fetched hands the interpreter to another thread and back.
_UNDECIDED: Final = (
    select(pairings.c.stage, func.aggregate_strings(cast(pairings.c.number, Text), " "))
    .where(pairings.c.tournament == bindparam("id"), pairings.c.stage < Stage.DECIDED.value)
    .group_by(pairings.c.stage)
)
_UNOPENED: Final = FrequentStatement(
    select(*pairings.c["race", "round", "first", "second", "deal"])
    .where(pairings.c.tournament == bindparam("id"), pairings.c.stage == Stage.UNOPENED.value)
    .order_by(pairings.c.round, pairings.c.leg)
    .limit(bindparam("most"))
)
_ENTRANTS: Final = select(*players.c["id", "name", "bot"]).where(players.c.id.in_(bindparam("ids")))
_OPEN_OF_PLAYER: Final = union_all(
    *(
        select(pairings.c.tournament, pairings.c.race, pairings.c.round, players.c.name)
        .outerjoin(players, players.c.id == other)
        .where(own == bindparam("player"), pairings.c.stage == Stage.OPEN.value)
        for own, other in ((pairings.c.first, pairings.c.second), (pairings.c.second, pairings.c.first))
    )
)


class Unopened(NamedTuple):
    """What it takes to open a pairing's race."""

    race: str
    round: int
    entrants: list[Entrant]
    deal: Deal | None  # Of its round. In an arena, each race takes its own.
    is_shared: bool  # Other races have that deal.


class OpenPairing(NamedTuple):
    """A race that a player is paired in."""

    tournament: str
    race: str
    round: int
    opponent_name: str | None


def add(connection: Connection, tournament: str, new: Sequence[Pairing], deal: Deal | None) -> bool:
    """Adds nothing unless their numbers follow on from those that are stored."""
    last = connection.scalar(select(func.max(pairings.c.number)).where(pairings.c.tournament == tournament))
    if new[0].number != (0 if last is None else last + 1):
        return False
    shared = _json((deal, sum(pairing.race is not None for pairing in new) > 1)) if deal else None
    rows = [
        {
            "tournament": tournament,
            "number": pairing.number,
            "round": pairing.round,
            "leg": pairing.leg,
            "slot": pairing.slot,
            "first": pairing.players[0],
            "second": pairing.players[1] if len(pairing.players) > 1 else None,
            "race": pairing.race,
            "stage": pairing.stage.value,
            "deal": shared if pairing.race else None,
            "outcome": _json(pairing.outcome) if pairing.outcome else None,
        }
        for pairing in new
    ]
    connection.execute(insert(pairings), rows)
    return True


def from_number(connection: Connection, tournament: str, number: int) -> list[Pairing]:
    return _those(connection, tournament, pairings.c.number >= number)


def changed_among(connection: Connection, tournament: str, undecided: Sequence[Pairing]) -> list[Pairing]:
    """Those of them that have been opened or decided since they were read, as they are now."""
    stages = connection.execute(_UNDECIDED, {"id": tournament}) if undecided else ()
    stage_of = {int(number): stage for stage, numbers in stages for number in numbers.split()}
    numbers = [pairing.number for pairing in undecided if stage_of.get(pairing.number) != pairing.stage]
    return _those(connection, tournament, pairings.c.number.in_(numbers)) if numbers else []


def _those(connection: Connection, tournament: str, which: ColumnElement[bool]) -> list[Pairing]:
    columns = pairings.c["number", "round", "leg", "slot", "first", "second", "race", "stage", "outcome"]
    wanted = select(*columns).where(pairings.c.tournament == tournament, which)
    rows = connection.execute(wanted.order_by(pairings.c.number)).all()
    found = []
    for index, round_, leg, slot, first, second, race, stage, outcome in rows:
        seated, decided = (first, second) if second else (first,), _read_outcome(outcome) if outcome else None
        found.append(Pairing(index, round_, leg, slot, seated, race, _STAGES[stage], decided))
    return found


def unopened(connection: Connection, tournament: str, most: int) -> list[Unopened]:
    rows = _UNOPENED.rows(connection, {"id": tournament, "most": most})
    ids = [player for _, _, first, second, _ in rows for player in (first, second)]
    known = connection.execute(_ENTRANTS, {"ids": ids})
    entrants = {id_: Entrant(id_, DELETED_NAME) for id_ in ids} | {who.id: Entrant(*who) for who in known}
    return [
        Unopened(
            race,
            round_,
            [entrants[first], entrants[second]],
            *(_read_deal(deal) if deal else (None, False)),
        )
        for race, round_, first, second, deal in rows
    ]


def note_opened(connection: Connection, race: str) -> None:
    _NOTE_OPENED.run(connection, {"id": race, "unopened": Stage.UNOPENED.value, "open": Stage.OPEN.value})


def decide(connection: Connection, race: str, outcome: Outcome) -> None:
    """A pairing is decided once. Only `correct` changes it after that."""
    _DECIDE.run(connection, {"id": race, "decided": Stage.DECIDED.value, "json": _json(outcome)})


def correct(connection: Connection, pairing: Pairing) -> None:
    connection.execute(update(pairings).where(pairings.c.race == pairing.race).values(outcome=_json(pairing.outcome)))


def left_undecided(connection: Connection, tournament: str) -> dict[str, list[Mark]]:
    """The open pairings whose race is no longer going, each with its players' marks if it has any results."""
    is_going = exists().where(journal.c.race == pairings.c.race)
    is_open = pairings.c.tournament == tournament, pairings.c.stage == Stage.OPEN.value
    found = {}
    for race, *seated in connection.execute(select(*pairings.c["race", "first", "second"]).where(*is_open, ~is_going)):
        filed = select(*results.c["player", "score", "turned_up", "ms"]).where(results.c.race == race)
        marks = {player: Mark(*mark) for player, *mark in connection.execute(filed)}
        found[race] = [marks[player] for player in seated] if marks.keys() == set(seated) else []
    return found


def open_for(connection: Connection, player: str) -> list[OpenPairing]:
    return [OpenPairing(*row) for row in connection.execute(_OPEN_OF_PLAYER, {"player": player})]


def is_deal_secret(connection: Connection, race: str) -> bool:
    """Is a race of this one's round and leg still to end? Ask only of a race whose deal is shared."""
    this = pairings.alias("this")
    undecided = pairings.c.stage.in_((Stage.UNOPENED.value, Stage.OPEN.value))
    alike = (pairings.c[name] == this.c[name] for name in ("tournament", "round", "leg"))
    return bool(connection.scalar(select(exists().where(this.c.race == race, undecided, *alike))))


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
