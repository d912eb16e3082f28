"""Plays the seats that have no connection: the server's bots, and ghosts."""

import contextlib
from collections import deque
from dataclasses import dataclass, field

from samedeal_protocol.errors import Refused
from samedeal_server.lobby.base.services import Services
from samedeal_server.lobby.base.workers import Lane
from samedeal_server.lobby.hall.table import Table
from samedeal_server.lobby.hall.tables import Tables
from samedeal_server.race import commands
from samedeal_server.race.run import Run
from samedeal_server.solver import bots

_MOVES_PER_STEP = 200  # A fast-forward gives the event loop back this often.


@dataclass
class _Pilot:
    run: Run
    planned: deque[tuple[str, int]] = field(default_factory=deque)  # Each move with its time on the race's clock.
    thinking: bool = False
    out_of_ideas: bool = False


class Pilots:
    def __init__(self, services: Services, tables: Tables) -> None:
        self._services, self._tables = services, tables
        self._pilots: dict[Table, list[_Pilot]] = {}
        tables.on_dealt.append(self._board)

    def tick(self) -> None:
        for table in list(self._pilots):
            self._step(table)

    def _board(self, table: Table) -> None:
        if pilots := [_Pilot(run) for run in table.race.going if run.entrant.is_house]:
            self._pilots[table] = pilots
        for pilot in pilots:
            if (line := pilot.run.entrant.ghost) is not None:
                pilot.planned.extend(line[pilot.run.n :])
                pilot.out_of_ideas = True
            else:
                self._start_thinking(table, pilot)  # During the countdown, while a worker starts.

    def _step(self, table: Table) -> None:
        if table.race.state == "finished" or self._tables.get(table.race.id) is not table:
            self._pilots.pop(table, None)
        elif not self._services.journal.fault:
            with contextlib.suppress(Refused):  # The race has ended under the move.
                for _ in range(_MOVES_PER_STEP):
                    if table.race.state != "running" or not self._play_next(table):
                        break

    def _play_next(self, table: Table) -> bool:
        race = table.race
        pilots = [pilot for pilot in self._pilots[table] if not pilot.run.ended]
        for pilot in pilots:
            if not pilot.planned and pilot.out_of_ideas:
                table.do(commands.Stop(pilot.run.entrant.player))
                return True
            if not pilot.planned and not pilot.thinking:
                self._start_thinking(table, pilot)
        first = min((pilot for pilot in pilots if pilot.planned), key=lambda pilot: pilot.planned[0][1], default=None)
        if first is None:
            return False
        move, due_ms = first.planned[0]
        wait_ms = due_ms - race.elapsed_ms(self._services.clock.play_ms())
        if wait_ms > 0:
            only_house_left = race.someone_waits and len(pilots) == len(race.going)
            if not only_house_left or any(pilot.thinking for pilot in pilots):
                return False
            table.skip(wait_ms)
        first.planned.popleft()
        # At its own time, not the tick's, so that a ghost finishes exactly as its run did.
        table.do(commands.Play(first.run.entrant.player, first.run.n + 1, move), race.zero_ms + due_ms)
        return True

    def _start_thinking(self, table: Table, pilot: _Pilot) -> None:
        pilot.thinking = True
        self._services.spawn(self._think(table, pilot))

    async def _think(self, table: Table, pilot: _Pilot) -> None:
        run, level = pilot.run, pilot.run.entrant.level
        assert level
        moves: list[str] = []
        try:
            moves = await self._services.workers.run(
                Lane.PLAY, bots.plan, table.race.game, run.position.as_seen(), level
            )
        finally:
            pilot.thinking, pilot.out_of_ideas = False, not moves
        due_ms = run.played_ms
        now_ms = table.race.elapsed_ms(self._services.clock.play_ms())
        for move in moves:
            due_ms = max(due_ms + bots.pause_ms(level, move, self._services.entropy), now_ms)
            pilot.planned.append((move, due_ms))
        self._step(table)
