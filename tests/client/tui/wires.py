"""A way to a server that can be cut and mended."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from samedeal_client.address import Address


class Wire:
    address: Address

    def __init__(self, server: Address) -> None:
        self._server = server
        self._is_cut = False
        self._ends: list[asyncio.StreamWriter] = []

    def cut(self) -> None:
        self._is_cut = True
        for end in self._ends:
            end.transport.abort()

    def mend(self) -> None:
        self._is_cut = False

    async def carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if self._is_cut:
            writer.transport.abort()
            return
        far_reader, far_writer = await asyncio.open_connection(self._server.host, self._server.port)
        self._ends += [writer, far_writer]
        await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.suppress(ConnectionError), contextlib.closing(writer):
        while data := await reader.read(65_536):
            writer.write(data)


@contextlib.asynccontextmanager
async def cuttable(server: Address) -> AsyncIterator[Wire]:
    wire = Wire(server)
    async with await asyncio.start_server(wire.carry, "127.0.0.1", 0) as listener:
        wire.address = Address("127.0.0.1", listener.sockets[0].getsockname()[1])
        try:
            yield wire
        finally:
            wire.cut()
