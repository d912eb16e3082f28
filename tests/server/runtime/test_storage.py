import asyncio
import shutil
import sqlite3
import threading
from contextlib import closing
from functools import partial

from sqlalchemy import select, update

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


async def test_browsing_waits_for_a_commit_and_a_racers_look_up_does_not(tmp_path, monkeypatch):
    monkeypatch.setattr("samedeal_server.runtime.storage._LONGEST_YIELD_SECONDS", 60)
    began, order = threading.Event(), []

    def query(name, db):
        began.set()
        db.execute(select(schema.server))
        order.append(name)

    with closing(Storage(SqliteDatabase(new_database(tmp_path / "server.db")))) as storage:
        with storage.ahead_of_browsing():
            browsing = asyncio.create_task(storage.browse(partial(query, "browse")))
            await asyncio.to_thread(began.wait)
            await storage.read(partial(query, "read"))
            await storage.write(partial(query, "write"))
        await browsing
    assert order == ["read", "write", "browse"]
