"""Jobs that replay an archived race in a worker process. The largest race has a million moves."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from samedeal_protocol.codec import ENCODERS, Encoding
from samedeal_protocol.messages import Analysing, Analysis
from samedeal_protocol.records import Record
from samedeal_server.engine.position import Position
from samedeal_server.engine.verify import dealt, replay_of
from samedeal_server.learning.bookmarks import Bookmark
from samedeal_server.race import views
from samedeal_server.race.events import Played, unpack_events
from samedeal_server.race.names import with_names
from samedeal_server.race.race import Race
from samedeal_server.rooms.recovery import Recovered, recover
from samedeal_server.solver.api import review, rival_of

T = TypeVar("T")


def on_file(path: Path, names: Mapping[str, str], job: Callable[..., T], *args: object) -> T:
    return job(with_names(path.read_bytes(), names), *args)


def finished_race(events: bytes, race_id: str, *, with_moves: bool) -> Recovered:
    """Returns the race as it ended. Without its moves, it is far smaller."""
    race, _, damage = recover(race_id, [events])
    for run in race.runs if race and not with_moves else ():
        run.plays = []
        run.position.forget_undo()
    return Recovered(race, [], damage)


def record_json(events: bytes, finished: str) -> bytes:
    return msgspec.json.encode(_record(events, finished))


def encoded_replay(events: bytes, finished: str, seat: int, encoding: Encoding) -> bytes:
    return ENCODERS[encoding](replay_of(_record(events, finished), seat))


def encoded_replay_without_seed(events: bytes, finished: str, seat: int, encoding: Encoding) -> bytes:
    """It holds only the cards that the run's player saw."""
    replay = replay_of(_record(events, finished), seat)
    return ENCODERS[encoding](replace(replay, record=replace(replay.record, seed=None)))


def ghost_line(events: bytes, _finished: str, seat: int) -> bytes:
    """Returns the moves of one run and their times, as two lists in msgpack."""
    plays = [event for event in unpack_events([events]) if type(event) is Played and event.seat == seat]
    moves = [move for played in plays for move in played.moves]
    return msgspec.msgpack.encode((moves, [played.ms for played in plays for _ in played.moves]))


def bookmark_in_run(events: bytes, finished: str, seat: int, n: int) -> bytes:
    """Returns the position after `n` of a run's recorded moves, as a `Bookmark` in msgpack."""
    record = _record(events, finished)
    position = Position(*dealt(record))
    for move in record.players[seat].moves[:n]:
        position.play_recorded(move)
    return msgspec.msgpack.encode(Bookmark.at(position))


def record_for_analysis(events: bytes, finished: str, seat: int) -> bytes:
    """Returns the record as msgpack, with no moves but those of this run and its rival's."""
    record = _record(events, finished)
    kept = {seat, rival_of(record, seat)}
    runs = [
        replace(run, credits_ms=None) if index in kept else replace(run, moves=[], times=None, credits_ms=None)
        for index, run in enumerate(record.players)
    ]
    return msgspec.msgpack.encode(replace(record, players=runs))


def analysis_step(
    record: bytes, seat: int, found: list[object], verdict: Analysis | None
) -> tuple[Analysing, object] | Analysis:
    """Does the next job of an analysis, given the results of those before it. Returns the progress and its result.

    An analysis thus takes many short turns at a worker, and needs no state there.
    """
    jobs = review(msgspec.msgpack.decode(record, type=Record), seat, verdict)
    job = next(jobs)
    for result in found:
        job = jobs.send(result)
    result = job.work()
    try:
        return jobs.send(result).progress, result
    except StopIteration as finished:
        analysis: Analysis = finished.value
        return analysis


def _record(events: bytes, finished: str) -> Record:
    return views.record(Race(unpack_events([events])), finished)
