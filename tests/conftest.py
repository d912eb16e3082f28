import pytest
import structlog
from argon2 import PasswordHasher
from hypothesis import settings

from samedeal_server.features import password_jobs
from tests.support.rig import Rig
from tests.support.services import Postgres
from tests.support.serving import LiveServer

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def logs():
    """What the server logged. An error that a test leaves in the list fails it."""
    with structlog.testing.capture_logs() as entries:
        yield entries
    assert not [entry for entry in entries if entry["log_level"] == "error"]


@pytest.fixture(scope="session")
def postgres_server():
    with Postgres() as server:
        yield server


@pytest.fixture
def postgres(postgres_server):
    yield postgres_server
    postgres_server.drop_databases()


@pytest.fixture
async def rig(request, tmp_path, logs):
    on_postgres = getattr(request, "param", None) == "postgresql"
    rig = Rig(tmp_path, url=request.getfixturevalue("postgres").new_database(migrated=True) if on_postgres else None)
    yield rig
    await rig.crash()


@pytest.fixture
async def live(tmp_path, logs):
    async with LiveServer(tmp_path) as server:
        yield server


@pytest.fixture
def quick_hashes(monkeypatch):
    """Real Argon2 at its least cost, for jobs that run in this process. It counts the passwords that it checks."""

    class CountingHasher(PasswordHasher):
        verified = 0

        def verify(self, stored, password):
            self.verified += 1
            return super().verify(stored, password)

    hasher = CountingHasher(time_cost=1, memory_cost=8, parallelism=1)
    monkeypatch.setattr(password_jobs, "_hasher", lambda: hasher)
    password_jobs._decoy.cache_clear()
    yield hasher
    password_jobs._decoy.cache_clear()
