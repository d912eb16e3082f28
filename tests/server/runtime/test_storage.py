import shutil
import sqlite3
from contextlib import closing

from sqlalchemy import update

from samedeal_server.runtime.storage import Storage
from samedeal_server.store import schema
from samedeal_server.store.sqlite import SqliteDatabase
from tests.support.rig import new_database


async def test_a_checkpoint_moves_what_was_committed_from_the_log_into_the_database(tmp_path):
    path = new_database(tmp_path / "server.db")

    def secret_without_the_log():
        with closing(sqlite3.connect(shutil.copy(path, tmp_path / "copy.db"))) as copy:
            return copy.execute("SELECT secret FROM server").fetchone()[0]

    with closing(Storage(SqliteDatabase(path))) as storage:
        await storage.write(lambda db: db.execute(update(schema.server).values(secret=b"new")))
        assert secret_without_the_log() != b"new"
        await storage.checkpoint()
        assert secret_without_the_log() == b"new"
