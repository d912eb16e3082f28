"""What SQLite and PostgreSQL have in common: opening, migrating, and running work in transactions."""

import contextlib
import secrets
import sqlite3
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final, TypeVar

from sqlalchemy import Connection, Delete, Engine, Index, Insert, Select, Table, TextClause, Update, inspect, text
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError
from sqlalchemy.schema import CreateTable

from samedeal_protocol.errors import BadInput, SamedealError
from samedeal_server.store import schema

T = TypeVar("T")

_BUGS: Final = (IntegrityError, DataError, sqlite3.IntegrityError, sqlite3.DataError)


class StorageFault(SamedealError):
    """The database is full, locked, gone or damaged."""


class Database(ABC):
    """An open database. `read` and `write` each run a function in one transaction, and block until it ends."""

    def __init__(self, engine: Engine, name: str, *, read_only: bool) -> None:
        """Unless it is `read_only`, an empty database is given its tables, and an older one is migrated."""
        self._engine = engine
        self._writer: Connection | None = None  # Taking one from the pool would cost as much as a commit.
        self._writing = threading.Lock()
        self.name = name  # Fit for a log: it holds no password.
        try:
            revision = self.read(_revision)
            if revision is not None and revision > schema.REVISION:
                raise BadInput("it was written by a newer release; upgrade samedeal")
            if not read_only:
                self._prepare_for_writing()
                self.write(self._upgrade)  # Even with nothing to migrate, this finds out whether it can be written.
            elif revision is None:
                raise BadInput("it holds no tables")
        except SamedealError as error:
            self.close()
            raise BadInput(f"cannot use the database {name}: {error}") from None

    def read(self, query: Callable[[Connection], T]) -> T:
        with as_storage_fault(), self._engine.begin() as connection:
            self._begin(connection, writes=False)
            return query(connection)

    def write(self, change: Callable[[Connection], T]) -> T:
        with self._writing, as_storage_fault():
            connection = self._writer = self._writer or self._engine.connect()
            try:
                with connection.begin():
                    self._begin(connection, writes=True)
                    return change(connection)
            except BaseException:
                self._drop_writer()
                raise

    @abstractmethod
    def checkpoint(self) -> None:
        """Syncs the latest commits to the disk without holding up the next, unless the database sees to that."""

    def close(self) -> None:
        self._drop_writer()
        self._engine.dispose()

    @abstractmethod
    def structural_faults(self) -> list[str]:
        """What is wrong with the database's pages and indexes, in its own words."""

    @abstractmethod
    def _begin(self, connection: Connection, *, writes: bool) -> None: ...

    @abstractmethod
    def _prepare_for_writing(self) -> None:
        """Called once the database is known to be empty, or samedeal's."""

    @abstractmethod
    def _lock_for_migration(self, connection: Connection) -> None: ...

    def _drop_writer(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            writer.close()

    def _upgrade(self, connection: Connection) -> None:
        self._lock_for_migration(connection)
        if (revision := _revision(connection)) is None:
            _create_tables(connection)
        elif revision != schema.REVISION:
            migrate(connection)


def migrate(connection: Connection) -> None:
    # Imported here because it is slow, and most starts do not need it.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "samedeal_server.store:migrations")
    command.upgrade(config, "head")


def _create_tables(connection: Connection) -> None:
    """Makes what the migrations would, in a fraction of their time. A player's first game waits for this."""
    for table in schema.metadata.sorted_tables:
        connection.execute(CreateTable(table))
        for index in sorted(table.indexes, key=_partial_last):
            index.create(connection)
    first_row = {"id": 1, "secret": secrets.token_bytes(32), "clock_ms": 0, "moderations": 0, "nodes": 0}
    connection.execute(schema.server.insert(), first_row)
    connection.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)"))
    connection.execute(text("INSERT INTO alembic_version VALUES (:revision)"), {"revision": schema.REVISION})


def _partial_last(index: Index) -> tuple[bool, str]:
    """Of two indexes that look as good, SQLite takes the newer. A table holds its indexes in no order."""
    return index.dialect_options["sqlite"]["where"] is not None, str(index.name)


class FrequentStatement:
    """A statement that racers wait for. SQLite's driver runs it directly, at a fraction of what SQLAlchemy costs.

    So it cannot hold an `IN` with a list, an insert needs every column, and SQLite returns a boolean as 0 or 1.
    """

    def __init__(self, statement: Select[*tuple[Any, ...]] | Insert | Update | Delete | TextClause) -> None:
        self._statement, compiled = statement, statement.compile(dialect=sqlite.dialect(paramstyle="named"))
        self._for_sqlite = str(compiled)
        self._constants = {name: value for name, value in compiled.params.items() if value is not None}

    def run(self, connection: Connection, values: dict[str, Any]) -> int:
        """Returns the number of rows that an update changed."""
        if driver := _sqlite_driver(connection):
            return driver.execute(self._for_sqlite, self._constants | values).rowcount
        return connection.execute(self._statement, values).rowcount

    def run_each(self, connection: Connection, rows: list[dict[str, Any]]) -> None:
        if driver := _sqlite_driver(connection):
            driver.executemany(self._for_sqlite, [self._constants | values for values in rows])
        elif rows:
            connection.execute(self._statement, rows)

    def rows(self, connection: Connection, values: dict[str, Any]) -> Sequence[Sequence[Any]]:
        if driver := _sqlite_driver(connection):
            return driver.execute(self._for_sqlite, self._constants | values).fetchall()
        return connection.execute(self._statement, values).all()


# SQLAlchemy would give each savepoint a new name, and so compile it anew. In both databases a name means the latest.
_SAVE, _ROLL_BACK, _RELEASE = (
    FrequentStatement(text(f"{verb} attempt")) for verb in ("SAVEPOINT", "ROLLBACK TO SAVEPOINT", "RELEASE SAVEPOINT")
)


@contextlib.contextmanager
def savepoint(connection: Connection) -> Iterator[None]:
    """An error undoes what was written inside, and the transaction can go on, unless the storage is at fault."""
    _SAVE.run(connection, {})
    try:
        yield
    except Exception as error:
        if not is_storage_fault(error):
            _ROLL_BACK.run(connection, {})
            _RELEASE.run(connection, {})
        raise
    _RELEASE.run(connection, {})


def is_storage_fault(error: Exception) -> bool:
    return isinstance(error, DBAPIError | sqlite3.DatabaseError) and not isinstance(error, _BUGS)


def insert_if_absent(connection: Connection, table: Table, row: dict[str, object]) -> bool:
    """Returns whether the row is new. The SQL is written out because SQLAlchemy has no portable form of it."""
    columns, values = ", ".join(row), ", ".join(f":{column}" for column in row)
    statement = text(f"INSERT INTO {table.name} ({columns}) VALUES ({values}) ON CONFLICT DO NOTHING")
    return connection.execute(statement, row).rowcount == 1


@contextlib.contextmanager
def as_storage_fault() -> Iterator[None]:
    try:
        yield
    except (IntegrityError, sqlite3.IntegrityError):
        raise  # A bug of ours, not a fault of the storage.
    except DBAPIError as error:
        # The first line only: PostgreSQL goes on to quote rows.
        raise StorageFault(str(error.orig).partition("\n")[0]) from None
    except sqlite3.DatabaseError as error:
        raise StorageFault(str(error)) from None


def _sqlite_driver(connection: Connection) -> sqlite3.Connection | None:
    driver = connection.connection.driver_connection
    return driver if isinstance(driver, sqlite3.Connection) else None


def _revision(connection: Connection) -> str | None:
    tables = inspect(connection).get_table_names()
    if not tables:
        return None
    if not {"alembic_version", "journal", "server"} <= set(tables):
        raise BadInput("it is not a samedeal database")
    if connection.scalar(text("SELECT count(*) FROM server")) != 1:
        raise BadInput("the row that holds the server's secret is lost; restore a backup")
    return str(connection.scalar(text("SELECT version_num FROM alembic_version")))
