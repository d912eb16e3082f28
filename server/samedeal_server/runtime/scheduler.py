"""Jobs that run every so often."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import CoroutineType, GeneratorType
from typing import Final

import structlog

from samedeal_server.runtime.clock import Clock
from samedeal_server.runtime.health import StorageHealth
from samedeal_server.runtime.tasks import Tasks

Sweep = Iterator[None]  # Work that goes through many things, and yields where it may be interrupted.

_SWEEPING_MS: Final = 2  # Of each tick, for all sweeps together.

log = structlog.get_logger()


@dataclass(eq=False)
class PeriodicJob:
    """Work to repeat. It is given the time on the play clock.

    A coroutine that it returns runs as a task. A `Sweep` is spread over as many ticks as it needs.
    """

    every_ms: int
    work: Callable[[int], object]
    due_ms: int = 0


class Scheduler:
    """Runs the jobs that are due. None runs while storage is failing, since its changes could not be saved."""

    def __init__(self, jobs: Iterable[PeriodicJob], health: StorageHealth, clock: Clock, tasks: Tasks) -> None:
        self._jobs, self._health, self._clock, self._tasks = list(jobs), health, clock, tasks
        self._sweeps: dict[PeriodicJob, Sweep] = {}  # The oldest first.

    def run_due(self, now_ms: int) -> None:
        for job in self._jobs:
            if now_ms >= job.due_ms and not self._health.fault and job not in self._sweeps:
                job.due_ms = now_ms + job.every_ms
                try:
                    started = job.work(now_ms)
                except Exception:
                    log.exception("a periodic job failed")
                    continue
                if isinstance(started, GeneratorType):
                    self._sweeps[job] = started
                elif isinstance(started, CoroutineType):
                    self._tasks.spawn(started)
        if not self._health.fault:
            self._go_on_sweeping()

    def _go_on_sweeping(self) -> None:
        until_ms = self._clock.steady_ms() + _SWEEPING_MS
        for job, sweep in list(self._sweeps.items()):
            try:
                if any(self._clock.steady_ms() >= until_ms for _ in sweep):
                    return
            except Exception:
                log.exception("a periodic job failed")
            del self._sweeps[job]
