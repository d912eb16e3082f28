"""Stands between a browser and the server, to make the network slow or broken."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from samedeal_client.address import Address


class Relay:
    """Clear `upstream` or `downstream` to hold back what flows that way."""

    def __init__(self, server: Address) -> None:
        self.address = server
        self.round_trip_seconds = 0.0
        self.upstream, self.downstream = asyncio.Event(), asyncio.Event()
        self._server = server
        self._connections: set[asyncio.Task[None]] = set()
        self.mend()

    def mend(self) -> None:
        self.upstream.set()
        self.downstream.set()

    async def cut(self) -> None:
        """Drops every connection, with whatever it held back. New ones wait for `mend`."""
        self.upstream.clear()
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connection = asyncio.create_task(self._carry(reader, writer))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)

    async def _carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer):
            await self.upstream.wait()
            server_reader, server_writer = await asyncio.open_connection(self._server.host, self._server.port)
            with contextlib.closing(server_writer):
                async with asyncio.TaskGroup() as group:
                    group.create_task(self._pump(group, reader, server_writer, self.upstream))
                    group.create_task(self._pump(group, server_reader, writer, self.downstream))

    async def _pump(
        self, group: asyncio.TaskGroup, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, gate: asyncio.Event
    ) -> None:
        async def deliver(data: bytes, earlier: asyncio.Task[None] | None) -> None:
            await asyncio.sleep(self.round_trip_seconds / 2)
            if earlier:
                await earlier
            await gate.wait()
            if not data:
                writer.close()
            elif not writer.is_closing():
                writer.write(data)

        latest = None
        with contextlib.suppress(ConnectionError):
            while data := await reader.read(65_536):
                latest = group.create_task(deliver(data, latest))
        await deliver(b"", latest)


@contextlib.asynccontextmanager
async def relay_to(server: Address) -> AsyncIterator[Relay]:
    relay = Relay(server)
    listener = await asyncio.start_server(relay.accept, "127.0.0.1", 0)
    relay.address = Address("127.0.0.1", listener.sockets[0].getsockname()[1])
    try:
        yield relay
    finally:
        listener.close()
        await relay.cut()
