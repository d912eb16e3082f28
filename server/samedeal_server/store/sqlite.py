"""A SQLite database: one file, for one server."""

import sqlite3
from pathlib import Path
from typing import Literal, cast

from sqlalchemy import Connection, QueuePool, create_engine

from samedeal_server.store.database import Database, StorageFault, as_storage_fault

Durability = Literal["crash", "power"]

_SYNCHRONOUS = {"crash": "NORMAL", "power": "FULL"}
_LOG_PAGES = 8_000  # At this size, `checkpoint` has the log start afresh.
_MOST_LOG_PAGES = 4 * _LOG_PAGES  # At this size, a commit does so itself.


class SqliteDatabase(Database):
    """The database in a file that exists. An empty file becomes a new database."""

    def __init__(
        self, path: Path, *, durability: Durability = "crash", lock_wait_seconds: float = 0.5, read_only: bool = False
    ) -> None:
        self._inodes: dict[Path, int] = {}
        engine = create_engine(
            "sqlite://",
            creator=lambda: _connect(path, durability, lock_wait_seconds, read_only),
            poolclass=QueuePool,
            hide_parameters=True,  # They hold seeds.
        )
        super().__init__(engine, str(path), read_only=read_only)
        self._inodes = {file: file.stat().st_ino for file in (path, Path(f"{path.resolve()}-wal")) if file.exists()}

    def copy_to(self, target: Path) -> None:
        """A consistent copy in one file, taken without holding up a running server."""
        with as_storage_fault(), self._engine.connect() as connection:
            connection.exec_driver_sql("VACUUM INTO ?", (str(target),))

    def checkpoint(self) -> None:
        """The log starts afresh only once all of it is copied. So commits wait, but only for the last few pages."""
        if self._copy_log() >= _LOG_PAGES:
            self._copy_log()
            with self._writing:
                self._copy_log()

    def structural_faults(self) -> list[str]:
        try:
            faults = self.read(lambda connection: connection.exec_driver_sql("PRAGMA integrity_check(5)").all())
        except StorageFault as fault:
            return [str(fault)]
        return [fault for (fault,) in faults if fault != "ok"]

    def _begin(self, connection: Connection, *, writes: bool) -> None:
        if writes:
            self._require_files()
        cast(sqlite3.Connection, connection.connection.driver_connection).execute(
            "BEGIN IMMEDIATE" if writes else "BEGIN"
        )

    def _prepare_for_writing(self) -> None:
        with as_storage_fault(), self._engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")

    def _lock_for_migration(self, connection: Connection) -> None:
        """A write transaction is already the only one."""

    def _copy_log(self) -> int:
        """Returns how many pages the log has."""
        with as_storage_fault(), self._engine.connect() as connection:
            _, pages, _ = connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").one()
        return int(pages)

    def _require_files(self) -> None:
        """SQLite would go on writing to a deleted file, and report success."""
        for file, inode in self._inodes.items():
            try:
                replaced = file.stat().st_ino != inode
            except OSError:
                raise StorageFault(f"the file {file.name} is gone") from None
            if replaced:
                raise StorageFault(f"the file {file.name} was replaced; restart the server to use the new one")


def _connect(path: Path, durability: Durability, lock_wait_seconds: float, read_only: bool) -> sqlite3.Connection:
    # Neither mode creates the file: one that has gone missing must not be replaced by an empty one.
    uri = f"{path.absolute().as_uri()}?mode={'ro' if read_only else 'rw'}"
    connection = sqlite3.connect(
        uri, timeout=lock_wait_seconds, isolation_level=None, check_same_thread=False, uri=True
    )
    try:
        connection.execute(f"PRAGMA synchronous = {_SYNCHRONOUS[durability]}")
        connection.execute(f"PRAGMA wal_autocheckpoint = {_MOST_LOG_PAGES}")
        connection.execute("PRAGMA fullfsync = ON")  # On macOS, a plain sync leaves the data in the disk's cache.
    except sqlite3.Error:
        connection.close()
        raise
    return connection
