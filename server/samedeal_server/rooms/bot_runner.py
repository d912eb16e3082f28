"""Plays the seats that have no connection: the server's bots, and ghosts."""

import contextlib
from collections import deque
from dataclasses import dataclass, field

from samedeal_protocol import limits
from samedeal_protocol.errors import Refused
from samedeal_server.race import commands
from samedeal_server.race.run import Run
from samedeal_server.rooms.registry import RoomRegistry
from samedeal_server.rooms.room import Room
from samedeal_server.runtime.clock import Clock
from samedeal_server.runtime.health import StorageHealth
from samedeal_server.runtime.ids import Secrets
from samedeal_server.runtime.sessions import Sponsor
from samedeal_server.runtime.tasks import Tasks
from samedeal_server.runtime.workers import Priority, Workers
from samedeal_server.solver import api as solver

# All races take turns at these. A move that has to wait is still timed as it was planned.
_DUE_MOVES_PER_TICK = 80
_EARLY_MOVES_PER_TICK = 20  # For races that are being fast-forwarded.


@dataclass
class _PlayedSeat:
    """A bot or a ghost, with the moves that it has yet to make."""

    run: Run
    planned: deque[tuple[str, int]] = field(default_factory=deque)  # Each move with its time on the race's clock.
    thinking: bool = False
    has_no_more_moves: bool = False


class BotRunner:
    """Makes the moves of bots and ghosts at their times. Bots think in a worker process."""

    def __init__(
        self, rooms: RoomRegistry, health: StorageHealth, clock: Clock, workers: Workers, tasks: Tasks, secrets: Secrets
    ) -> None:
        self._rooms, self._health, self._clock, self._workers, self._tasks = rooms, health, clock, workers, tasks
        self._secrets = secrets
        self._seats: dict[Room, list[_PlayedSeat]] = {}  # The room whose turn was longest ago comes first.
        self._due_left, self._early_left = _DUE_MOVES_PER_TICK, _EARLY_MOVES_PER_TICK
        self._is_behind = False

    def tick(self) -> None:
        self._is_behind = not self._due_left
        self._due_left, self._early_left = _DUE_MOVES_PER_TICK, _EARLY_MOVES_PER_TICK
        for room in list(self._seats):
            self._step(room)

    def take_seats(self, room: Room) -> None:
        if seats := [_PlayedSeat(run) for run in room.race.active if run.entrant.is_server_played]:
            self._seats[room] = seats
        for seat in seats:
            if (line := seat.run.entrant.ghost) is not None:
                seat.planned.extend(line[seat.run.n :])
                seat.has_no_more_moves = True
            else:
                self._start_thinking(room, seat)  # During the countdown, while a worker starts.

    def _step(self, room: Room) -> None:
        if room.race.state == "finished" or self._rooms.get(room.race.id) is not room:
            self._seats.pop(room, None)
        elif not self._health.fault:
            with contextlib.suppress(Refused):  # The race has ended under the move.
                for _ in range(max(_DUE_MOVES_PER_TICK // len(self._seats), limits.BOTS_PER_RACE)):
                    if not self._due_left or room.race.state != "running" or not self._play_next(room):
                        break

    def _play_next(self, room: Room) -> bool:
        race = room.race
        seats = [seat for seat in self._seats[room] if not seat.run.ended]
        for seat in seats:
            if not seat.planned and seat.has_no_more_moves:
                room.apply(commands.Stop(seat.run.entrant.player))
                return True
            if not seat.planned and not seat.thinking:
                self._start_thinking(room, seat)
        first = min((seat for seat in seats if seat.planned), key=lambda seat: seat.planned[0][1], default=None)
        if first is None:
            return False
        move, due_ms = first.planned[0]
        wait_ms = due_ms - race.elapsed_ms(self._clock.play_ms())
        if wait_ms > 0:
            only_bots_left = race.someone_waits and len(seats) == len(race.active)
            if not only_bots_left or not self._early_left or any(seat.thinking for seat in seats):
                return False
            room.skip(wait_ms)
            self._early_left -= 1
        else:
            self._due_left -= 1
        first.planned.popleft()
        if wait_ms > 0 or self._is_behind:  # Only a move that others are waiting for uses up a turn.
            self._seats[room] = self._seats.pop(room)
        # The move is timed as planned, not by the tick, so that a ghost finishes exactly as its run did.
        room.apply(commands.Play(first.run.entrant.player, first.run.n + 1, move), race.zero_ms + due_ms)
        return True

    def _start_thinking(self, room: Room, seat: _PlayedSeat) -> None:
        seat.thinking = True
        self._tasks.spawn(self._think(room, seat))

    async def _think(self, room: Room, seat: _PlayedSeat) -> None:
        run, level = seat.run, seat.run.entrant.level
        assert level
        moves: list[str] = []
        # The top bot may think for half a second, which hints and the other bots must not wait for.
        priority = Priority.DEMAND if level == solver.TOP_LEVEL else Priority.PLAY
        try:
            # An address's bots share one place in the queue, apart from that of its players' hints.
            async with self._workers.turn(Sponsor(f"bots of {room.sponsor.address}", room.race.id), priority):
                if not run.ended:
                    moves = await self._workers.run(priority, solver.plan, run.position.as_known(), level)
        finally:
            seat.thinking, seat.has_no_more_moves = False, not moves
        due_ms = run.played_ms
        now_ms = room.race.elapsed_ms(self._clock.play_ms())
        for made, move in enumerate(moves, run.n):
            due_ms = max(due_ms + solver.pause_ms(level, move, self._secrets.entropy, made), now_ms)
            seat.planned.append((move, due_ms))
        self._step(room)
