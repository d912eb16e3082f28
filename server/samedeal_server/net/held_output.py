"""Output that may wait a little, for clients that allow it.

A write to a socket costs about as much as checking a move. So news of other players waits for the reader's next
answer, and the two share a write.
"""

import asyncio
from itertools import islice
from typing import Final, Protocol

from samedeal_protocol import limits
from samedeal_server.runtime.clock import Clock

_MOST_BYTES: Final = 4_096  # For one reader. Beyond this, waiting saves little.
_WRITES_AT_ONCE: Final = 50  # About a millisecond.
_PAUSE_SECONDS: Final = 0.001


class Writer(Protocol):
    """A connection's way to its socket."""

    def write(self, data: bytes) -> None: ...


class HeldOutput:
    """The frames that each connection has yet to write, oldest first."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._held: dict[Writer, tuple[int, bytes]] = {}  # Each with when it is due, on the steady clock.
        self._is_pausing = False

    def write(self, connection: Writer, data: bytes, *, can_wait: bool) -> None:
        held = self._held.get(connection)
        if held:
            data = held[1] + data
        if can_wait and len(data) <= _MOST_BYTES:
            self._held[connection] = held[0] if held else self._clock.steady_ms() + limits.BATCHING_MS, data
            return
        if held:
            del self._held[connection]
        connection.write(data)

    def write_due(self) -> None:
        """A crowd of spectators falls due at one moment. It is written to in slices, so that no racer waits for it."""
        if self._is_pausing:
            return
        now_ms = self._clock.steady_ms()
        due = [
            connection for connection, (due_ms, _) in islice(self._held.items(), _WRITES_AT_ONCE) if due_ms <= now_ms
        ]
        if len(due) == _WRITES_AT_ONCE:
            self._is_pausing = True
            asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self._go_on)
        for connection in due:
            if held := self._held.pop(connection, None):  # A write can end other connections.
                connection.write(held[1])

    def forget(self, connection: Writer) -> None:
        self._held.pop(connection, None)

    def _go_on(self) -> None:
        self._is_pausing = False
        self.write_due()
