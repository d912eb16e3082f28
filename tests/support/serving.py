"""Servers on real sockets: in this process with an injected clock, or as a child process."""

import asyncio
import contextlib
import os
import subprocess
import sys

from samedeal_server.app import App
from samedeal_server.config import Config
from samedeal_server.net.listener import listen
from samedeal_server.runtime.storage import Storage
from samedeal_server.runtime.workers import Workers
from samedeal_server.store.sqlite import SqliteDatabase
from tests.support.rig import FakeTime, new_database

SERVER = [sys.executable, "-m", "samedeal_server"]


class LiveServer:
    """Its clock moves only when a test says so."""

    def __init__(self, folder, *, limits=False, most_connections=1_000, **config):
        self.path = new_database(folder / "live.db")
        self.time, self.port = FakeTime(), 0
        self._config, self._most_connections = Config(pool=0, no_limits=not limits, **config), most_connections

    async def __aenter__(self):
        self.storage, self._workers = Storage(SqliteDatabase(self.path, lock_wait_seconds=0.05)), Workers()
        self.app = App(
            self._config, self.storage, self._workers, self.time.clock(), most_connections=self._most_connections
        )
        self.app.recover(self.storage.database)
        server_socket = listen("127.0.0.1", self.port)
        self.port = server_socket.getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        await self.app.start(server_socket)
        return self

    async def __aexit__(self, *_):
        await self.app.drain()
        await self.app.close_connections()
        self._workers.close()
        self.storage.close()

    async def advance(self, ms):
        for _ in range(0, ms, 500):
            await self.app.db.wait_committed()
            self.time.advance(500)
            self.app.tick()
            self.app.listener.check_connections()
            for connection in self.app.listener._admitted.sockets:
                # A jump of the clock is no network delay, so the answer to this ping must not be timed.
                connection._round_trip._awaited = None


async def http(port, path, *headers, method="GET"):
    """The status and body of one request."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    with contextlib.closing(writer):
        writer.write("\r\n".join([f"{method} {path} HTTP/1.1", f"Host: 127.0.0.1:{port}", *headers, "", ""]).encode())
        head, _, body = (await reader.read()).partition(b"\r\n\r\n")
    return int(head.split()[1]), body.decode()


async def eventually(condition):
    """For what happens in another process or thread. The test's own timeout bounds the wait."""
    while True:
        value = condition()
        if value := await value if asyncio.iscoroutine(value) else value:
            return value
        await asyncio.sleep(0.01)


def clean_environment(**extra):
    return {name: value for name, value in os.environ.items() if not name.startswith("SAMEDEAL_")} | extra


def run_command(*arguments, **environment):
    command = [*SERVER, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=clean_environment(**environment), timeout=90)


class ServerProcess:
    def __init__(self, folder, *flags, db=None, port=0, name="server", limits=False, environment=None):
        self._environment = environment or clean_environment()
        self.db, self.log, self.port = db or folder / "child.db", folder / f"{name}.log", port
        self._flags = ["--pool", "0", *([] if limits else ["--no-limits"]), "--attached", *map(str, flags)]

    def __enter__(self):
        command = [*SERVER, "run", "--port", str(self.port), "--db", str(self.db), *self._flags]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True, env=self._environment
            )
        ready = self.process.stdout.readline()
        assert ready.startswith("ready"), self.log.read_text()
        self.port = int(ready.split()[1])
        self.address = f"127.0.0.1:{self.port}"
        return self

    def __exit__(self, *_):
        self.kill()

    start = __enter__

    def stop(self):
        self.process.terminate()
        assert self.process.wait() == 0, self.log.read_text()
        self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
        self.process.stdout.close()
