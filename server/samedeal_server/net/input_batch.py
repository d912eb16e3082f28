"""Buffers input until the next commit. This adds no delay, since every answer waits for that commit anyway.

A burst from one address is spread over several commits, so that it holds nobody else up. What is put off keeps the time
at which it arrived, and its socket is not read meanwhile.
"""

from collections import Counter
from collections.abc import Container
from typing import Final, Protocol

import structlog
from websockets.protocol import Event

from samedeal_server.runtime.clock import Clock
from samedeal_server.runtime.group_commit import GroupCommit

_MOST_BYTES: Final = 16_384  # Hundreds of moves. More would save nothing, and would let a flood pile up.
_BYTES_PER_ADDRESS: Final = 2_048  # In one tick: about fifty moves.
_BYTES_ALWAYS: Final = 128  # Of each connection, so that a move never waits for others at its address.
_BURST_BYTES: Final = 512  # More than any ordinary request. A connection that has sent this much gets half of both.

log = structlog.get_logger()


class Reader(Protocol):
    """The steps by which a connection turns its bytes into requests."""

    @property
    def limited_as(self) -> str | None:
        """The address whose share it uses, or None if it has no limit."""

    def set_reading(self, is_reading: bool) -> None: ...

    def parse(self, data: bytes) -> list[Event]: ...

    def act(self, events: list[Event], arrived_ms: int) -> None: ...

    def answer_control_frames(self) -> None: ...

    def abort(self) -> None: ...


_Read = tuple[Reader, bytes, int]  # With when it arrived, on the play clock.


class InputBatch:
    """What all the sockets have sent since the last commit."""

    def __init__(self, commits: GroupCommit, clock: Clock) -> None:
        self._commits, self._clock = commits, clock
        self.read_buffer = memoryview(bytearray(16_384))  # All sockets share it; each read is copied out at once.
        self.is_closed = False  # The server is stopping, and takes no more requests.
        self._reads: list[_Read] = []
        self._bytes = 0  # That have come since the latest were taken in.
        self._put_off: set[Reader] = set()
        self._taken: Counter[Reader | str] = Counter()  # Bytes, by connection and by address, in this tick.

    def add(self, connection: Reader, data: bytes) -> None:
        if not self._bytes:
            self._commits.open_group()
        self._reads.append((connection, data, self._clock.play_ms()))
        self._bytes += len(data)
        if self._bytes > _MOST_BYTES:
            self.take_in()

    def renew_shares(self) -> None:
        self._taken.clear()

    def close(self) -> None:
        self.take_in(all_of={connection for connection, _, _ in self._reads})
        self.is_closed = True

    def take_in(self, *, all_of: Container[Reader] = ()) -> None:
        """All are parsed before any is handled: code that runs many times in a row stays in the processor's caches."""
        reads, self._reads = self._reads, []
        if not reads:
            return
        if self._put_off or self._bytes > _BYTES_PER_ADDRESS:
            reads = self._fair_share(reads, all_of)
        self._bytes = 0
        self._commits.open_group().reads += len(reads)
        try:
            parsed = [(connection, connection.parse(data), arrived_ms) for connection, data, arrived_ms in reads]
            for connection, events, arrived_ms in parsed:
                connection.act(events, arrived_ms)
            # Last, since the answer to a close ends the session.
            for connection, _, _ in reads:
                connection.answer_control_frames()
        except Exception:
            # Requests fail one by one, further in. After this, clients reconnect and send again what went unanswered.
            log.exception("frames could not be taken in")
            for connection, _, _ in reads:
                connection.abort()

    def _fair_share(self, reads: list[_Read], all_of: Container[Reader]) -> list[_Read]:
        """Returns what is to be taken in now, and keeps the rest."""
        taken, now, put_off = self._taken, [], set()
        for connection, data, arrived_ms in reads:
            size = len(data)
            if connection not in all_of and (address := connection.limited_as):
                parts = 2 if size > _BURST_BYTES else 1
                own, shared = _BYTES_ALWAYS // parts - taken[connection], _BYTES_PER_ADDRESS // parts - taken[address]
                size = 0 if connection in put_off else min(size, max(own, shared, 0))
                taken[connection] += size
                taken[address] += size
            if size:
                now.append((connection, data[:size], arrived_ms))
            if size < len(data):
                self._reads.append((connection, data[size:], arrived_ms))
                put_off.add(connection)
        for connection in put_off ^ self._put_off:
            connection.set_reading(connection not in put_off)
        self._put_off = put_off
        return now
