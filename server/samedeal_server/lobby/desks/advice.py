"""Help while playing, from the face-up cards alone: hints in solo practice, and word of a dead end."""

import asyncio
from typing import Final
from weakref import WeakKeyDictionary

from samedeal_protocol import requests
from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_protocol.messages import DeadEnd, Hint
from samedeal_protocol.notation import DRAW
from samedeal_server.lobby.base.services import Services
from samedeal_server.lobby.base.session import Session
from samedeal_server.lobby.base.workers import Lane
from samedeal_server.lobby.hall.table import Table
from samedeal_server.lobby.hall.tables import Tables
from samedeal_server.race import reports
from samedeal_server.race.run import Run
from samedeal_server.solver import guidance

_CHECKS_PER_ROUND: Final = 50
_STALLED_MS: Final = 4_000  # Someone who has just scored or turned a card is not yet wondering, and most never will.


class Advice:
    def __init__(self, services: Services, tables: Tables) -> None:
        self._services, self._tables = services, tables
        self._checked: WeakKeyDictionary[Run, tuple[int, tuple[int, ...]]] = WeakKeyDictionary()
        self._checking: asyncio.Task[None] | None = None

    async def hint(self, session: Session, _request: requests.GetHint) -> Hint:
        race, player = session.seat_table.race, session.me.player
        if not reports.allows_hints(race):
            raise Refused(ErrorCode.NOT_ALLOWED, "hints are for solo practice; races have none")
        if race.state != "running" or not race.is_going(player):
            raise Refused(ErrorCode.NOT_PLAYING, "you have no run going")
        self._services.allowances.hints.spend(session.address)
        run = race.run_of[player]
        n = run.n
        return Hint(n, await self._services.workers.run(Lane.PLAY, guidance.hint, race.game, run.position.as_seen()))

    def look_for_dead_ends(self, now_ms: int) -> None:
        if self._checking is None or self._checking.done():
            running = [table for table in self._tables if table.race.state == "running"]
            doubtful = [
                (table, run) for table in running for run in table.race.runs if self._is_doubtful(table, run, now_ms)
            ]
            if doubtful:
                self._checking = self._services.spawn(self._check(doubtful[:_CHECKS_PER_ROUND]))

    def _is_doubtful(self, table: Table, run: Run, now_ms: int) -> bool:
        if table.race.elapsed_ms(now_ms) - run.advanced_ms < _STALLED_MS or run.ended:
            return False
        if run.entrant.player not in table.seated or self._checked.get(run) == _stage(run):
            return False
        return not any(move == DRAW or move.endswith("-f") or move[0] == "r" for move in run.position.legal_moves)

    async def _check(self, doubtful: list[tuple[Table, Run]]) -> None:
        for table, run in doubtful:
            # Undo reaches back to where the last card scored or turned up, so each such stage is judged once.
            stage = self._checked[run] = _stage(run)
            seen = run.position.before_undoable_moves().as_seen()
            dead = await self._services.workers.run(Lane.PLAY, guidance.is_dead_end, table.race.game, seen)
            if dead and not run.ended and _stage(run) == stage and (session := table.seated.get(run.entrant.player)):
                self._services.journal.send(session, DeadEnd(run.n))


def _stage(run: Run) -> tuple[int, tuple[int, ...]]:
    return run.position.score, run.position.face_down_counts
