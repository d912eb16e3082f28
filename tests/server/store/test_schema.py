from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect, text

from samedeal_server.store import schema
from samedeal_server.store.database import migrate
from tests.support.rig import on_both_databases


def described(db):
    """All that the database says of its tables, apart from the order of their columns."""
    tables, found = inspect(db), {}
    for table in tables.get_table_names():
        found[table] = {
            "columns": {one["name"]: repr(sorted(one.items())) for one in tables.get_columns(table)},
            "key": tables.get_pk_constraint(table)["constrained_columns"],
            "unique": sorted(one["column_names"] for one in tables.get_unique_constraints(table)),
            "indexes": {
                one["name"]: (one["column_names"], one["unique"], [*map(str, one.get("dialect_options", {}).values())])
                for one in tables.get_indexes(table)
            },
            "rows": db.scalar(text(f"SELECT count(*) FROM {table}")),
        }
        if db.dialect.name == "sqlite":
            made_by = db.scalar(text("SELECT sql FROM sqlite_master WHERE name = :table"), {"table": table})
            found[table]["options"] = made_by.rpartition(")")[2].strip()
            # SQLite prefers the newer of two indexes, so this order decides whether the partial ones are used.
            in_order = "SELECT sql LIKE '% WHERE %' FROM sqlite_master WHERE tbl_name = :table ORDER BY rowid"
            found[table]["partial"] = db.scalars(text(in_order), {"table": table}).all()
    return found


@on_both_databases
async def test_the_migrations_build_the_tables_that_a_new_database_is_given(rig):
    def compare(db):
        new = described(db)
        for table in new:
            db.execute(text(f"DROP TABLE {table}"))
        migrate(db)
        assert MigrationContext.configure(db).get_current_revision() == schema.REVISION
        assert compare_metadata(MigrationContext.configure(db), schema.metadata) == []
        assert described(db) == new

    rig.storage.database.write(compare)
