"""A PostgreSQL database, which several nodes can share."""

from typing import Any, Final

from sqlalchemy import Connection, create_engine, event, func, inspect, make_url, select, text
from sqlalchemy.exc import ArgumentError

from samedeal_protocol import limits
from samedeal_protocol.errors import BadInput
from samedeal_server.store.database import Database

_MIGRATION_LOCK: Final = int.from_bytes(b"samedeal")
# The URL may override these. The keepalives find a dead network path while a connection is idle.
_DEFAULTS: Final = {
    "application_name": "samedeal",
    "connect_timeout": "5",
    "tcp_user_timeout": "10000",
    "keepalives_idle": "10",
    "keepalives_interval": "2",
}
_FIRST_TO_HONOUR_OPTIONS: Final = "0003"


class PostgresDatabase(Database):
    """The database at a URL. A server's is `leased`: it waits for no statement much longer than its lease lasts."""

    def __init__(self, url_text: str, *, leased: bool = False, read_only: bool = False) -> None:
        try:
            url = make_url(url_text)
        except (ArgumentError, ValueError):
            raise BadInput("a database URL looks like postgresql://user:password@host/name") from None
        try:
            from samedeal_server.store.postgres_timeouts import connect_with_timeouts
        except ImportError:
            raise BadInput("PostgreSQL needs the cluster extra: pip install '.[cluster]'") from None
        self._has_options, self._read_only = "options" in url.query, read_only
        engine = create_engine(
            url.set(drivername="postgresql+psycopg", query={**_DEFAULTS, **url.query, "client_encoding": "utf8"}),
            pool_pre_ping=True,  # PostgreSQL may have closed a connection that sat in the pool.
            hide_parameters=True,  # They hold seeds.
        )
        super().__init__(engine, url.set(query={}).render_as_string(hide_password=True), read_only=read_only)
        if leased:

            def connect(_dialect: object, _record: object, arguments: list[Any], keys: dict[str, Any]) -> object:
                return connect_with_timeouts(limits.LEASE_MS, *arguments, **keys)

            # Only from here on, because a migration may take any time.
            event.listen(engine, "do_connect", connect)
            self.close()

    def checkpoint(self) -> None:
        """PostgreSQL has processes of its own for this."""

    def structural_faults(self) -> list[str]:
        """PostgreSQL's own files are examined with its own tools."""
        return []

    def _begin(self, connection: Connection, *, writes: bool) -> None:
        """The driver begins with the first statement."""
        if self._read_only:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")

    def _prepare_for_writing(self) -> None:
        encoding = self.read(lambda connection: connection.scalar(text("SHOW server_encoding")))
        if encoding != "UTF8":
            raise BadInput(f"its encoding is {encoding}, which cannot hold every name; use a database in UTF8")
        if self._has_options and self.read(_would_leave_tables_behind):
            raise BadInput(
                "release 0.1 ignored the URL's options, and left its tables in the schema public; "
                "take search_path out of the URL to go on with them, or move them to the schema that it names"
            )

    def _lock_for_migration(self, connection: Connection) -> None:
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))


def _would_leave_tables_behind(connection: Connection) -> bool:
    tables = inspect(connection)
    if "journal" in tables.get_table_names() or not {"journal", "marks"} <= set(tables.get_table_names("public")):
        return False
    return str(connection.scalar(text("SELECT version_num FROM public.alembic_version"))) < _FIRST_TO_HONOUR_OPTIONS
