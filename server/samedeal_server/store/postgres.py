from typing import Final

from sqlalchemy import Connection, create_engine, func, make_url, select
from sqlalchemy.exc import ArgumentError

from samedeal_protocol import limits
from samedeal_protocol.errors import BadInput
from samedeal_server.store.database import Database

_MIGRATION_LOCK: Final = int.from_bytes(b"samedeal")
_CONNECTING: Final = {"connect_timeout": 5, "tcp_user_timeout": 10_000, "application_name": "samedeal"}


class PostgresDatabase(Database):
    def __init__(self, url_text: str, *, leased: bool = False) -> None:
        """If `leased`, a transaction of a process that has frozen is ended before its lease runs out."""
        try:
            url = make_url(url_text)
        except (ArgumentError, ValueError):
            raise BadInput("a database URL looks like postgresql://user:password@host/name") from None
        patience = {"options": f"-c idle_in_transaction_session_timeout={limits.LEASE_MS - 1000}"} if leased else {}
        try:
            engine = create_engine(
                url.set(drivername="postgresql+psycopg"),
                connect_args=_CONNECTING | patience,
                hide_parameters=True,  # They hold seeds.
            )
        except ImportError:
            raise BadInput("PostgreSQL needs the cluster extra: pip install '.[cluster]'") from None
        super().__init__(engine, url.set(query={}).render_as_string(hide_password=True))

    def _begin(self, connection: Connection, *, writes: bool) -> None:
        """The driver begins with the first statement."""

    def _adopt(self) -> None:
        """PostgreSQL's own settings are the operator's."""

    def _lock_for_migration(self, connection: Connection) -> None:
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
