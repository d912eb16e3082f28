"""Time that others take from the server under test, and that would show up as its latency. Linux only."""

import os
import time
from pathlib import Path

MOST_STOLEN = 0.01


class Stolen:
    """How long the host of a virtual machine has kept its cores waiting, since this was made."""

    def __init__(self):
        self._began, self._before = time.perf_counter(), _stolen_seconds()

    def share(self):
        return (_stolen_seconds() - self._before) / (time.perf_counter() - self._began)

    def require_little(self):
        """Against quiet figures that the host has spoilt, anything would pass."""
        if (share := self.share()) > MOST_STOLEN:
            raise SystemExit(f"the host took {share:.0%} of this machine's time; measure again when it is less busy")


def yield_to_everyone():
    """For clients that stand for other machines. With only a low priority, they would finish their slice first."""
    os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def _stolen_seconds():
    """Of each core, on average."""
    return int(Path("/proc/stat").read_text().split()[8]) / os.sysconf("SC_CLK_TCK") / os.cpu_count()
