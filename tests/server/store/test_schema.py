from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from samedeal_server.store import schema
from tests.support.rig import on_both_databases


@on_both_databases
async def test_the_migrations_build_the_schema_that_the_code_expects(rig):
    read = rig.storage.database.read
    assert read(lambda db: MigrationContext.configure(db).get_current_revision()) == schema.REVISION
    assert read(lambda db: compare_metadata(MigrationContext.configure(db), schema.metadata)) == []
