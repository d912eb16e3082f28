"""The time for which the host of a virtual machine keeps its cores waiting. It shows up as latency. Linux only."""

import os
import time
from pathlib import Path

MOST_WHEN_QUIET = 0.02


class Stolen:
    """Counts from when it is made."""

    def __init__(self):
        self._began, self._before = time.perf_counter(), _stolen_seconds()

    def share(self):
        return (_stolen_seconds() - self._before) / (time.perf_counter() - self._began)

    def require_little(self):
        """Against quiet figures that the host has spoilt, anything would pass."""
        if (share := self.share()) > MOST_WHEN_QUIET:
            raise SystemExit(f"the host took {share:.0%} of this machine's time; measure again when it is less busy")


def _stolen_seconds():
    """Of each core, on average."""
    return int(Path("/proc/stat").read_text().split()[8]) / os.sysconf("SC_CLK_TCK") / os.cpu_count()
