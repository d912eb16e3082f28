"""Opening the database, and running work in its transactions."""

import contextlib
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, TypeVar

from sqlalchemy import Connection, QueuePool, create_engine, inspect, text
from sqlalchemy.exc import DBAPIError, IntegrityError

from samedeal_protocol.errors import BadInput, SamedealError
from samedeal_server.store import schema

Durability = Literal["crash", "power"]
T = TypeVar("T")

_SYNCHRONOUS = {"crash": "NORMAL", "power": "FULL"}


class StorageFault(SamedealError):
    """The database is full, locked, gone or damaged. Nothing of the transaction was stored."""


class Database:
    def __init__(self, path: Path, *, durability: Durability = "crash", lock_wait_seconds: float = 0.5) -> None:
        """Opens a file that exists, and brings it up to date. An empty file becomes a new database."""
        self.path = path
        self._engine = create_engine(
            "sqlite://",
            creator=lambda: self._connect(durability, lock_wait_seconds),
            poolclass=QueuePool,
            hide_parameters=True,  # They hold seeds.
        )
        self._files: dict[Path, int] = {}
        try:
            self._migrate()
        except SamedealError as error:
            self.close()
            raise BadInput(f"cannot use the database {path}: {error}") from None
        self._files = {file: file.stat().st_ino for file in (path, Path(f"{path.resolve()}-wal")) if file.exists()}

    def read(self, query: Callable[[Connection], T]) -> T:
        with self._transaction("BEGIN") as connection:
            return query(connection)

    def write(self, change: Callable[[Connection], T]) -> T:
        # SQLite would go on writing to a deleted file, and report success.
        self._require_files()
        with self._transaction("BEGIN IMMEDIATE") as connection:
            return change(connection)

    def copy_to(self, target: Path) -> None:
        """A consistent copy in one file, taken without holding up a running server."""
        with _as_storage_fault(), self._engine.connect() as connection:
            connection.exec_driver_sql("VACUUM INTO ?", (str(target),))

    def close(self) -> None:
        self._engine.dispose()

    def _connect(self, durability: Durability, lock_wait_seconds: float) -> sqlite3.Connection:
        # `mode=rw`: a file that has gone missing must not be replaced by an empty one.
        uri = f"{self.path.absolute().as_uri()}?mode=rw"
        connection = sqlite3.connect(uri, lock_wait_seconds, isolation_level=None, check_same_thread=False, uri=True)
        try:
            connection.execute(f"PRAGMA synchronous = {_SYNCHRONOUS[durability]}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    @contextlib.contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with _as_storage_fault(), self._engine.begin() as connection:
            connection.exec_driver_sql(begin)
            yield connection

    def _require_files(self) -> None:
        for file, inode in self._files.items():
            try:
                replaced = file.stat().st_ino != inode
            except OSError:
                raise StorageFault(f"the file {file.name} is gone") from None
            if replaced:
                raise StorageFault(f"the file {file.name} was replaced; restart the server to use the new one")

    def _migrate(self) -> None:
        revision = self.read(_revision)
        if revision is not None and revision > schema.REVISION:
            raise BadInput("it was written by a newer release; upgrade samedeal")
        with _as_storage_fault(), self._engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        # Always a write, so that a read-only file is found now and the write-ahead log exists.
        self.write(_upgrade if revision != schema.REVISION else _revision)


@contextlib.contextmanager
def _as_storage_fault() -> Iterator[None]:
    try:
        yield
    except IntegrityError:
        raise  # A bug of ours, not a fault of the storage.
    except DBAPIError as error:
        raise StorageFault(str(error.orig)) from None


def _revision(connection: Connection) -> str | None:
    tables = inspect(connection).get_table_names()
    if not tables:
        return None
    if not {"alembic_version", "journal", "server"} <= set(tables):
        raise BadInput("it is not a samedeal database")
    return str(connection.scalar(text("SELECT version_num FROM alembic_version")))


def _upgrade(connection: Connection) -> None:
    # Imported here because it is slow, and most starts do not need it.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "samedeal_server.store:migrations")
    command.upgrade(config, "head")
