"""Jobs that run every so often."""

from collections.abc import Callable, Coroutine, Iterable
from dataclasses import dataclass
from typing import Final

import structlog

from samedeal_server.runtime.clock import Clock
from samedeal_server.runtime.health import StorageHealth
from samedeal_server.runtime.tasks import Tasks

_SELDOM_MS: Final = 250  # A job that runs no more often than this can wait for a later tick.
_BUSY_MS: Final = 2
_MOST_LATE_MS: Final = 500

log = structlog.get_logger()


@dataclass
class PeriodicJob:
    """Work to repeat. It is given the time on the play clock, and a coroutine that it returns runs as a task."""

    every_ms: int
    work: Callable[[int], object]
    due_ms: int = 0


class Scheduler:
    """Runs the jobs that are due. None runs while storage is failing, since its changes could not be saved.

    Once a tick has been busy for a moment, the seldom jobs wait for the next. So those with the same period drift
    apart, instead of holding up the racers together.
    """

    def __init__(self, jobs: Iterable[PeriodicJob], health: StorageHealth, clock: Clock, tasks: Tasks) -> None:
        self._jobs, self._health, self._clock, self._tasks = list(jobs), health, clock, tasks

    def run_due(self, now_ms: int) -> None:
        busy_from_ms = self._clock.steady_ms() + _BUSY_MS
        for job in self._jobs:
            if now_ms >= job.due_ms and not self._health.fault:
                can_wait = job.every_ms >= _SELDOM_MS and now_ms - job.due_ms < _MOST_LATE_MS
                if can_wait and self._clock.steady_ms() >= busy_from_ms:
                    continue
                job.due_ms = now_ms + job.every_ms
                try:
                    if isinstance(started := job.work(now_ms), Coroutine):
                        self._tasks.spawn(started)
                except Exception:
                    log.exception("a periodic job failed")
