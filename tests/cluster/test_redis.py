import asyncio
import os
import signal

import pytest
from redis import Redis as Admin

from samedeal_protocol.errors import BadInput
from samedeal_server.cluster import redis_transport
from samedeal_server.cluster.redis_transport import connect
from tests.support.services import Redis
from tests.support.serving import eventually, run_command


@pytest.fixture
def redis():
    with Redis() as server, Admin(port=server.port, host="127.0.0.1") as server.admin:
        yield server


def as_user(redis, rights):
    redis.admin.execute_command(f"ACL SETUSER game reset on >hunter2 {rights}")
    return redis.url.replace("//", "//game:hunter2@")


def test_a_wrong_password_stops_the_start(redis, postgres):
    redis.admin.config_set("requirepass", "right")
    flags = ["--db", postgres.new_database(migrated=True), "--redis", redis.url.replace("//", "//:hunter2@")]
    done = run_command("run", "--port", 0, *flags)
    assert (done.returncode, "Redis refused the password" in done.stderr) == (2, True)
    assert "hunter2" not in done.stderr


@pytest.mark.parametrize(
    ("rights", "ending", "cause"),
    [
        ("+@all resetchannels", "", "its ACL needs &samedeal:"),
        ("+publish &*", "", "its ACL needs &samedeal:"),
        ("+@all &*", "?ssl=true", "for TLS, use rediss://"),
        ("+@all &*", "/99", "DB index is out of range"),
        ("+@all &*", "?socket_timeout=soon", "a URL like"),
    ],
)
async def test_a_url_that_can_never_work_is_refused_in_one_line(redis, rights, ending, cause):
    with pytest.raises(BadInput, match=cause) as refusal:
        async with connect(as_user(redis, rights) + ending):
            pass
    assert "hunter2" not in str(refusal.value)


async def test_rights_that_are_taken_away_are_logged_once_and_so_is_their_return(redis, logs):
    enough, heard = "&samedeal:* +publish +subscribe", []

    async def comes_back():
        await transport.publish("samedeal:test", b"\xff")
        return heard

    def refusals():
        return sum(entry["count"] for entry in redis.admin.acl_log())

    async with connect(as_user(redis, enough) + "?decode_responses=1") as transport:
        as_user(redis, "+publish +subscribe resetchannels")
        before = refusals()
        listening = asyncio.create_task(transport.listen("samedeal:test", heard.append, lambda: True))
        await transport.publish("samedeal:test", b"lost")
        await eventually(lambda: refusals() > before + 3)
        as_user(redis, enough)
        await eventually(comes_back)
        listening.cancel()
    assert heard[0] == b"\xff"
    assert [(entry["event"][:15], "ACL" in entry.get("cause", "")) for entry in logs] == [
        ("Redis cannot be", True),
        ("Redis is back", False),
    ]


@pytest.mark.parametrize("protocol", [2, 3])
async def test_a_frozen_redis_is_given_up_on_and_packets_flow_again_when_it_wakes(redis, logs, monkeypatch, protocol):
    heard = []

    async def hears(packet):
        await transport.publish("samedeal:test", packet)
        return packet in heard

    async with connect(f"{redis.url}?protocol={protocol}") as transport:
        listening = asyncio.create_task(transport.listen("samedeal:test", heard.append, lambda: True))
        await eventually(lambda: hears(b"before"))
        with monkeypatch.context() as patch:
            patch.setattr(redis_transport, "_TIMEOUT_SECONDS", 0.05)
            os.kill(redis.pid, signal.SIGSTOP)
            await transport.publish("samedeal:test", b"unanswered")
        os.kill(redis.pid, signal.SIGCONT)
        await eventually(lambda: hears(b"after"))
        listening.cancel()
    assert [entry.get("cause") for entry in logs] == ["it has not answered for 0.05 s", None]
