import sqlite3
from pathlib import Path
from typing import Literal, cast

from sqlalchemy import Connection, QueuePool, create_engine

from samedeal_server.store.database import Database, StorageFault, as_storage_fault

Durability = Literal["crash", "power"]

_SYNCHRONOUS = {"crash": "NORMAL", "power": "FULL"}


class SqliteDatabase(Database):
    def __init__(self, path: Path, *, durability: Durability = "crash", lock_wait_seconds: float = 0.5) -> None:
        """The file must exist; an empty one becomes a new database."""
        self._inodes: dict[Path, int] = {}
        engine = create_engine(
            "sqlite://",
            creator=lambda: _connect(path, durability, lock_wait_seconds),
            poolclass=QueuePool,
            hide_parameters=True,  # They hold seeds.
        )
        super().__init__(engine, str(path))
        self._inodes = {file: file.stat().st_ino for file in (path, Path(f"{path.resolve()}-wal")) if file.exists()}

    def copy_to(self, target: Path) -> None:
        """A consistent copy in one file, taken without holding up a running server."""
        with as_storage_fault(), self._engine.connect() as connection:
            connection.exec_driver_sql("VACUUM INTO ?", (str(target),))

    def _begin(self, connection: Connection, *, writes: bool) -> None:
        if writes:
            self._require_files()
        cast(sqlite3.Connection, connection.connection.driver_connection).execute(
            "BEGIN IMMEDIATE" if writes else "BEGIN"
        )

    def _adopt(self) -> None:
        with as_storage_fault(), self._engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")

    def _lock_for_migration(self, connection: Connection) -> None:
        """A write transaction is already the only one."""

    def _require_files(self) -> None:
        """SQLite would go on writing to a deleted file, and report success."""
        for file, inode in self._inodes.items():
            try:
                replaced = file.stat().st_ino != inode
            except OSError:
                raise StorageFault(f"the file {file.name} is gone") from None
            if replaced:
                raise StorageFault(f"the file {file.name} was replaced; restart the server to use the new one")


def _connect(path: Path, durability: Durability, lock_wait_seconds: float) -> sqlite3.Connection:
    # `mode=rw`: a file that has gone missing must not be replaced by an empty one.
    uri = f"{path.absolute().as_uri()}?mode=rw"
    connection = sqlite3.connect(
        uri, timeout=lock_wait_seconds, isolation_level=None, check_same_thread=False, uri=True
    )
    try:
        connection.execute(f"PRAGMA synchronous = {_SYNCHRONOUS[durability]}")
    except sqlite3.Error:
        connection.close()
        raise
    return connection
