"""The bus's packets over Redis pub/sub, which delivers each at most once.

It uses the Redis library's connections without its client, whose pool, retries and timing cost more than a packet does.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from typing import Final

import structlog
from redis import AuthenticationError, RedisError, ResponseError
from redis.asyncio import ConnectionPool
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import NoPermissionError

from samedeal_protocol.errors import BadInput

_RETRY_SECONDS: Final = 0.25
_TIMEOUT_SECONDS: Final = 3
_TRIAL_CHANNEL: Final = "samedeal:trial"
_NO_RIGHTS: Final = "the Redis user may not use samedeal's channels; its ACL needs &samedeal:* +publish +subscribe"

log = structlog.get_logger()


class RedisTransport:
    """A `Transport` that keeps trying while Redis is down, and logs each outage once."""

    def __init__(self, publisher: AbstractConnection, subscriber: AbstractConnection) -> None:
        self._publisher, self._subscriber = publisher, subscriber
        self._failing: set[str] = set()

    async def publish(self, channel: str, packet: bytes) -> None:
        try:
            await _ask(self._publisher, "PUBLISH", channel, packet)
        except (RedisError, OSError) as error:
            self._note_failure("publish", error)
            await asyncio.sleep(_RETRY_SECONDS)
        else:
            self._note_success("publish")

    async def listen(self, channel: str, receive: Callable[[bytes], None], expects_packets: Callable[[], bool]) -> None:
        while True:
            try:
                async with _subscription(self._subscriber, channel):
                    self._note_success("subscribe")
                    while True:
                        match await self._subscriber.read_response(timeout=_TIMEOUT_SECONDS, push_request=True):
                            case [b"message", _, packet]:
                                receive(packet)
                            case None if expects_packets():
                                break  # Other nodes speak several times a second, so the connection may be dead.
            except (RedisError, OSError) as error:
                self._note_failure("subscribe", error)
                await asyncio.sleep(_RETRY_SECONDS)

    def _note_failure(self, command: str, error: Exception) -> None:
        if not self._failing:
            cause = _NO_RIGHTS if isinstance(error, NoPermissionError) else str(error)
            log.warning("Redis cannot be reached; races that span nodes are paused", cause=cause)
        self._failing.add(command)

    def _note_success(self, command: str) -> None:
        if self._failing == {command}:
            log.info("Redis is back")
        self._failing.discard(command)


@contextlib.asynccontextmanager
async def connect(url: str) -> AsyncIterator[RedisTransport]:
    """A Redis that is down may come back, but one that refuses this client never will."""
    async with _connection(url) as publisher, _connection(url) as subscriber:
        try:
            await _ask(publisher, "PUBLISH", _TRIAL_CHANNEL, b"")
            async with _subscription(subscriber, _TRIAL_CHANNEL):
                pass
        except AuthenticationError:
            raise BadInput("Redis refused the password; --redis is a URL like redis://:password@host:6379") from None
        except NoPermissionError:
            raise BadInput(_NO_RIGHTS) from None
        except ResponseError as error:
            raise BadInput(f"Redis refused this server: {error}") from None
        except (RedisError, OSError):
            pass  # `listen` will say so.
        yield RedisTransport(publisher, subscriber)


async def _ask(connection: AbstractConnection, *command: str | bytes) -> None:
    """Connects if need be. The library disconnects when it is interrupted, so a late answer is never read."""
    try:
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            await connection.send_command(*command)
            await connection.read_response(push_request=command[0] == "SUBSCRIBE")
    except TimeoutError:
        raise TimeoutError(f"it has not answered for {_TIMEOUT_SECONDS} s") from None


@contextlib.asynccontextmanager
async def _subscription(connection: AbstractConnection, channel: str) -> AsyncIterator[None]:
    try:
        await _ask(connection, "SUBSCRIBE", channel)
        yield
    finally:
        await connection.disconnect(nowait=True)


@contextlib.asynccontextmanager
async def _connection(url: str) -> AsyncIterator[AbstractConnection]:
    try:
        pool = ConnectionPool.from_url(url, socket_timeout=None)  # The library's timeout costs a task for each packet.
    except ValueError:
        raise BadInput("--redis is a URL like redis://host:6379") from None
    pool.connection_kwargs["decode_responses"] = False  # Whatever the URL says, packets are bytes.
    try:
        connection = pool.make_connection()  # type: ignore[no-untyped-call]
    except (TypeError, ValueError, RedisError):
        raise BadInput("--redis has an option that the Redis client does not take; for TLS, use rediss://") from None
    try:
        yield connection
    finally:
        await connection.disconnect(nowait=True)
