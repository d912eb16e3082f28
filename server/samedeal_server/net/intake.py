"""What the sockets have sent since the last commit. An answer would wait for the next commit in any case."""

from typing import TYPE_CHECKING, Final

import structlog

from samedeal_server.lobby.base.journal import Journal

if TYPE_CHECKING:
    from samedeal_server.net.connection import Connection

_MOST_BYTES: Final = 16_384  # Hundreds of moves. More would save nothing, and would let a flood pile up.

log = structlog.get_logger()


class Intake:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._unread: dict[Connection, bytes] = {}
        self._bytes = 0

    def add(self, connection: "Connection", data: bytes) -> None:
        unread = self._unread
        if not unread:
            self._journal.wake()
        unread[connection] = unread.get(connection, b"") + data
        self._bytes += len(data)
        if self._bytes > _MOST_BYTES:
            self.take_in()

    def take_in(self) -> None:
        """All are parsed before any is handled: code that runs many times in a row stays in the processor's caches."""
        unread, self._unread, self._bytes = self._unread, {}, 0
        for connection, data in unread.items():
            connection.parse(data)
        for connection in unread:
            try:
                connection.act()
            except Exception:
                log.exception("a connection failed")
                connection.abort()
