"""Help while playing, from the face-up cards alone: hints in solo practice, and telling a player of a dead end."""

import asyncio
from typing import Final
from weakref import WeakKeyDictionary

from samedeal_protocol import requests
from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_protocol.messages import DeadEnd, Hint
from samedeal_server.race.run import Run
from samedeal_server.rooms.registry import RoomRegistry
from samedeal_server.rooms.room import Room
from samedeal_server.runtime.outbox import Outbox
from samedeal_server.runtime.rate_limits import RateLimits
from samedeal_server.runtime.scheduler import Sweep
from samedeal_server.runtime.sessions import Session
from samedeal_server.runtime.tasks import Tasks
from samedeal_server.runtime.workers import Priority, Workers
from samedeal_server.solver import api as solver

_CHECKS_PER_ROUND: Final = 50
_STALLED_MS: Final = 4_000  # Only a run that has not scored or turned a card for this long is checked.


class Hints:
    """Handles `hint`, and looks for runs that have reached a dead end."""

    def __init__(
        self, rooms: RoomRegistry, outbox: Outbox, workers: Workers, tasks: Tasks, rate_limits: RateLimits
    ) -> None:
        self._rooms, self._outbox, self._workers, self._tasks = rooms, outbox, workers, tasks
        self._rate_limits = rate_limits
        self._checked: WeakKeyDictionary[Run, tuple[int, tuple[int, ...]]] = WeakKeyDictionary()
        self._checking: asyncio.Task[None] | None = None

    async def hint(self, session: Session, _request: requests.GetHint) -> Hint:
        race, player = self._rooms.require_room(session).race, session.me.player
        if not race.policy.hints:
            raise Refused(ErrorCode.NOT_ALLOWED, "hints are for solo practice; races have none")
        if race.state != "running" or not race.is_active(player):
            raise Refused(ErrorCode.NOT_PLAYING, "you have no run going")
        self._rate_limits.hints.spend(session.address)
        run = race.run_of[player]
        async with self._workers.turn(session, Priority.PLAY):
            n, known = run.n, run.position.as_known()
            return Hint(n, *await self._workers.run(Priority.PLAY, solver.explained_hint, known))

    def look_for_dead_ends(self, now_ms: int) -> Sweep:
        doubtful: list[tuple[Room, Run]] = []

        def visit(room: Room) -> None:
            if room.race.state == "running":
                doubtful.extend((room, run) for run in room.race.runs if self._is_doubtful(room, run, now_ms))

        if self._checking is None or self._checking.done():
            yield from self._rooms.sweep(visit)
            if doubtful:
                self._checking = self._tasks.spawn(self._check(doubtful[:_CHECKS_PER_ROUND]))

    def _is_doubtful(self, room: Room, run: Run, now_ms: int) -> bool:
        if room.race.elapsed_ms(now_ms) - run.advanced_ms < _STALLED_MS or run.ended:
            return False
        if run.entrant.player not in room.seated or self._checked.get(run) == _stage(run):
            return False
        return solver.may_be_dead_end(run.position)

    async def _check(self, doubtful: list[tuple[Room, Run]]) -> None:
        for room, run in doubtful:
            # Undo reaches back to where the last card scored or turned up, so each such stage is judged once.
            stage = self._checked[run] = _stage(run)
            seen = run.position.before_undoable_moves().as_known()
            dead = await self._workers.run(Priority.PLAY, solver.is_dead_end, seen)
            if dead and not run.ended and _stage(run) == stage:
                room.at_dead_end.add(run)
                if session := room.seated.get(run.entrant.player):
                    self._outbox.send(session, DeadEnd(run.n))


def _stage(run: Run) -> tuple[int, tuple[int, ...]]:
    """Returns a value that changes only when a card scores or turns up."""
    return run.position.score, run.position.unseen
