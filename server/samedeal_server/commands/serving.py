"""`run`."""

import asyncio
import contextlib
import gc
import ipaddress
import os
import signal
import socket
import sys
import threading
from argparse import Namespace
from collections.abc import Callable

import structlog

from samedeal_protocol import limits
from samedeal_protocol.errors import BadInput
from samedeal_protocol.text import quoted
from samedeal_server.commands.databases import served_database
from samedeal_server.commands.logs import configure_logging
from samedeal_server.commands.settings import settle
from samedeal_server.lobby.clock import Clock
from samedeal_server.lobby.hub import Hub, Policy
from samedeal_server.lobby.storage import Storage
from samedeal_server.lobby.workers import Workers
from samedeal_server.net.addresses import Network
from samedeal_server.net.gateway import Gateway, listen
from samedeal_server.store.database import Database

_SPARE_FILES = 128  # For the database, the workers, and telling a client that the server is full.

log = structlog.get_logger()


def run(args: Namespace) -> int:
    settings = settle(args)
    proxies = [_network(text) for text in settings.trusted_proxy]
    configure_logging(settings.log_level)
    with (
        listen(settings.host, settings.port) as listener,
        served_database(settings.db, settings.durability) as database,
        asyncio.Runner(loop_factory=_loop_factory()) as runner,
    ):
        runner.run(_serve(settings, proxies, listener, database))
    return 0


async def _serve(settings: Namespace, proxies: list[Network], listener: socket.socket, database: Database) -> None:
    stopping = _stop_event(settings.attached)
    with contextlib.closing(Storage(database)) as storage, contextlib.closing(Workers()) as workers:
        hub = Hub(storage, Policy(settings.pool, not settings.no_limits, settings.key), Clock(), workers)
        origins = [origin.lower().rstrip("/") for origin in settings.origin]
        gateway = Gateway(hub, proxies=proxies, origins=origins, most_connections=_connections_possible())
        port = listener.getsockname()[1]
        await gateway.start(listener)
        gc.freeze()  # What start-up made lives for ever, and need not be scanned again.
        log.info("serving", host=settings.host, port=port, db=str(settings.db), recovered_races=len(list(hub.tables)))
        if settings.attached:
            print(f"ready {port}", flush=True)
        await stopping.wait()
        await gateway.stop()
    log.info("stopped")


def _stop_event(with_stdin: bool) -> asyncio.Event:
    loop, stopping = asyncio.get_running_loop(), asyncio.Event()

    def stop(*_: object) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has already closed.
            loop.call_soon_threadsafe(stopping.set)

    def wait_for_end_of_input() -> None:
        with contextlib.suppress(OSError):
            while os.read(sys.stdin.fileno(), 4096):
                pass
        stop()

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    if with_stdin:
        threading.Thread(target=wait_for_end_of_input, daemon=True).start()
    return stopping


def _loop_factory() -> Callable[[], asyncio.AbstractEventLoop] | None:
    try:
        import uvloop
    except ImportError:
        return None
    return uvloop.new_event_loop


def _connections_possible() -> int:
    if sys.platform == "win32":
        return limits.CONNECTIONS
    import resource

    wanted = limits.CONNECTIONS + _SPARE_FILES
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with contextlib.suppress(ValueError, OSError):
        raised = max(allowed, wanted if most == resource.RLIM_INFINITY else min(wanted, most))
        resource.setrlimit(resource.RLIMIT_NOFILE, (raised, most))
        allowed = raised
    if allowed < wanted:
        log.warning("the limit on open files caps connections", connections=allowed - _SPARE_FILES)
    return min(allowed, wanted) - _SPARE_FILES


def _network(text: str) -> Network:
    try:
        return ipaddress.ip_network(text, strict=False)
    except ValueError:
        raise BadInput(f"a trusted proxy is an address or a network such as 10.0.0.0/8, not {quoted(text)}") from None
