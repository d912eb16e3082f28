"""Real PostgreSQL and Redis on loopback, each with a folder of its own.

python -m tests.support.services COMMAND...   runs a command with both, filling in {db} and {redis}.
"""

import itertools
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psycopg
import pytest

from samedeal_server.store import schema
from samedeal_server.store.postgres import PostgresDatabase


def program(name, *elsewhere):
    """Its path. Where it is missing the test is skipped, but never in CI."""
    folders = [str(folder) for pattern in elsewhere for folder in sorted(Path("/").glob(pattern), reverse=True)]
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *folders]))
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


_PORTS = itertools.cycle(range(20_000, 32_000))  # Below those that the system hands out by itself.
_claims = []


def free_port():
    """A TCP port that stays this process's, even while its server is down. The same port in UDP is the claim."""
    while True:
        port = next(_PORTS)
        claim = socket.socket(type=socket.SOCK_DGRAM)
        try:
            claim.bind(("127.0.0.1", port))
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            claim.close()
        else:
            _claims.append(claim)
            return port


def wait_for_port(port, process):
    while True:
        assert process.poll() is None, f"{process.args[0]} did not start"
        try:
            socket.create_connection(("127.0.0.1", port)).close()
        except OSError:
            time.sleep(0.02)
        else:
            return


class Postgres:
    def __init__(self, *, syncs=False):
        self._syncs, self._names = syncs, []

    def __enter__(self):
        self._bin = Path(program("pg_ctl", "usr/lib/postgresql/*/bin")).parent
        self._folder, self.port, self._numbers = Path(tempfile.mkdtemp()), free_port(), itertools.count()
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root.
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "--username=samedeal", "--auth=trust", "--no-sync", "--encoding=UTF8")
        self.start()
        self._execute("CREATE DATABASE migrated")
        template = PostgresDatabase(self._url("migrated"))
        template.write(lambda db: db.execute(schema.server.update().values(secret=b"a secret for tests")))
        template.close()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self._folder} -c fsync={self._syncs}"
        self._run("pg_ctl", "start", "--wait", "--log", self._folder / "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def pids(self):
        first = (self._folder / "data/postmaster.pid").read_text().split()[0]
        return [first, *Path(f"/proc/{first}/task/{first}/children").read_text().split()]

    def new_database(self, *, migrated=False):
        self._names.append(name := f"test{next(self._numbers)}")
        self._execute(f"CREATE DATABASE {name}" + " TEMPLATE migrated" * migrated)
        return self._url(name)

    def drop_databases(self):
        """Young files are quick to delete. Once a whole run's have reached the disk, that can take minutes."""
        while self._names:
            self._execute(f"DROP DATABASE IF EXISTS {self._names.pop()} WITH (FORCE)")

    def _url(self, name):
        return f"postgresql://samedeal@127.0.0.1:{self.port}/{name}"

    def _execute(self, statement):
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def _run(self, name, *arguments):
        command = [self._bin / name, "--pgdata", self._folder / "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"

    def __enter__(self):
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=tempfile.gettempdir())
        self.pid = self._process.pid
        wait_for_port(self.port, self._process)
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    start, stop = __enter__, __exit__


if __name__ == "__main__":
    with Postgres() as postgres, Redis() as redis:
        places = {"db": postgres.new_database(), "redis": redis.url}
        status = subprocess.call([word.format(**places) for word in sys.argv[1:]])
    sys.exit(status)
