"""The `run` command: it serves until it is told to stop."""

import asyncio
import contextlib
import os
import signal
import socket
import sys
import threading
from argparse import Namespace
from pathlib import Path

import structlog

from samedeal_protocol import limits
from samedeal_protocol.errors import BadInput
from samedeal_server.app import App
from samedeal_server.cli.databases import served_database
from samedeal_server.cli.logs import configure_logging
from samedeal_server.cli.process import event_loop_runner, make_room_for, take_standard_input
from samedeal_server.cli.settings import read_settings
from samedeal_server.cluster.bus import Transport
from samedeal_server.cluster.membership import join_cluster
from samedeal_server.config import Config
from samedeal_server.net.listener import listen
from samedeal_server.runtime.clock import Clock
from samedeal_server.runtime.collector import keep_collecting
from samedeal_server.runtime.storage import Storage
from samedeal_server.runtime.workers import Workers
from samedeal_server.solver.api import COMPILED
from samedeal_server.store.database import Database

# A commit takes the interpreter lock about ten times, and would wait 5 ms each time while another thread is busy.
_THREAD_TURN_SECONDS = 0.0001

log = structlog.get_logger()


def run(args: Namespace) -> int:
    config = read_settings(args)
    if config.redis and isinstance(config.db, Path):
        raise BadInput("--redis joins a cluster, which needs a shared database: --db postgresql://...")
    configure_logging(config.log_level)
    sys.setswitchinterval(_THREAD_TURN_SECONDS)
    with (
        listen(config.host, config.port) as server_socket,
        served_database(config.db, config.durability) as database,
        event_loop_runner() as runner,
    ):
        runner.run(_serve(config, server_socket, database))
    return 0


async def _serve(config: Config, server_socket: socket.socket, database: Database) -> None:
    stopping = _stop_event(config.attached)
    most_connections, port = make_room_for(limits.CONNECTIONS), server_socket.getsockname()[1]
    announce = config.attached
    collecting = asyncio.create_task(keep_collecting())
    await asyncio.sleep(0)  # It must begin before any race is loaded, or that race would never be freed.
    if not COMPILED:
        log.info("the search runs interpreted; reinstall with a C compiler for a faster one")
    with contextlib.closing(Storage(database)) as storage, contextlib.closing(Workers()) as workers:
        # A node that has lost its lease goes round again, as a new one.
        while not stopping.is_set():
            async with contextlib.AsyncExitStack() as stack:
                membership = None
                if isinstance(config.db, str):
                    transport = await stack.enter_async_context(_redis(config.redis)) if config.redis else None
                    membership = await stack.enter_async_context(join_cluster(storage, transport))
                app = App(config, storage, workers, Clock(), membership=membership, most_connections=most_connections)
                if not membership:
                    app.recover(database)
                await app.start(server_socket.dup())
                log.info("serving", host=config.host, port=port, db=database.name, most_connections=most_connections)
                if announce:
                    announce = False
                    print(f"ready {port}", flush=True)
                await _first_of(stopping, membership.lost if membership else stopping)
                if stopping.is_set():
                    server_socket.close()
                await app.drain()
            await app.close_connections()
    collecting.cancel()
    log.info("stopped")


def _redis(url: str) -> contextlib.AbstractAsyncContextManager[Transport]:
    try:
        from samedeal_server.cluster.redis_transport import connect
    except ImportError:
        raise BadInput("Redis needs the cluster extra: pip install '.[cluster]'") from None
    return connect(url)


async def _first_of(*events: asyncio.Event) -> None:
    _, others = await asyncio.wait(
        [asyncio.create_task(event.wait()) for event in events], return_when="FIRST_COMPLETED"
    )
    for task in others:
        task.cancel()


def _stop_event(with_stdin: bool) -> asyncio.Event:
    loop, stopping = asyncio.get_running_loop(), asyncio.Event()

    def stop(*_: object) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has already closed.
            loop.call_soon_threadsafe(stopping.set)

    def wait_for_end_of_input(descriptor: int) -> None:
        with contextlib.suppress(OSError):
            while os.read(descriptor, 4096):
                pass
        stop()

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    if with_stdin:
        threading.Thread(target=wait_for_end_of_input, args=[take_standard_input()], daemon=True).start()
    return stopping
