import contextlib
import itertools

from samedeal_server.store import journal, sqlite
from samedeal_server.store.sqlite import SqliteDatabase
from tests.support.rig import new_database


def test_power_durability_asks_for_the_sync_that_reaches_the_disk_on_macos_too(tmp_path):
    with contextlib.closing(SqliteDatabase(new_database(tmp_path / "a.db"), durability="power")) as database:
        pragmas = ("PRAGMA synchronous", "PRAGMA fullfsync")
        assert database.write(lambda db: [db.exec_driver_sql(pragma).scalar() for pragma in pragmas]) == [2, 1]


def test_the_log_starts_afresh_though_a_commit_lands_during_every_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "_LOG_PAGES", 20)
    with contextlib.closing(SqliteDatabase(new_database(tmp_path / "a.db"))) as database:
        copy_log, numbers, sizes = database._copy_log, itertools.count(1), []

        def copy_log_beside_a_commit():
            with database._engine.connect() as reader:
                if not database._writing.locked():
                    # This reader keeps the commit's pages from being copied, as if it had landed during the copy.
                    reader.exec_driver_sql("BEGIN")
                    journal.server_row(reader)
                    database.write(lambda db: journal.beat(db, 0, next(numbers)))
                sizes.append(copy_log())
            return sizes[-1]

        monkeypatch.setattr(database, "_copy_log", copy_log_beside_a_commit)
        for _ in range(100):
            database.checkpoint()
    assert 20 <= max(sizes) < 25
