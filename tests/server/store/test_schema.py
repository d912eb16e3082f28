import contextlib

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from samedeal_server.store import schema
from samedeal_server.store.database import Database
from tests.support.rig import new_database


def test_the_migrations_build_the_schema_that_the_code_expects(tmp_path):
    with contextlib.closing(Database(new_database(tmp_path / "new.db"))) as database:
        assert database.read(lambda db: MigrationContext.configure(db).get_current_revision()) == schema.REVISION
        assert database.read(lambda db: compare_metadata(MigrationContext.configure(db), schema.metadata)) == []
