"""One socket. `websockets` does the handshake and parses frames; there is no task for each connection."""

import asyncio
import contextlib
import io
import logging
from http import HTTPStatus
from operator import attrgetter
from typing import Final, cast

from websockets import http11
from websockets.exceptions import InvalidMessage
from websockets.frames import DATA_OPCODES, CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import Event, State
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from samedeal_protocol import limits
from samedeal_protocol.codec import Encoding
from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_protocol.messages import Error, RoundTrip
from samedeal_server.api.dispatcher import Dispatcher
from samedeal_server.net import addresses
from samedeal_server.net.connection_limits import ConnectionLimits
from samedeal_server.net.frames import FRAMERS
from samedeal_server.net.held_output import HeldOutput
from samedeal_server.net.http import HttpRoutes
from samedeal_server.net.input_batch import InputBatch
from samedeal_server.net.replies import plain
from samedeal_server.net.round_trip import RoundTripMeter
from samedeal_server.runtime.clock import Clock
from samedeal_server.runtime.metrics import Metrics
from samedeal_server.runtime.sessions import Arrival, OutgoingMessage, Session, Sessions
from samedeal_server.runtime.tasks import Tasks

_SUBPROTOCOLS: Final = [Subprotocol(encoding.value) for encoding in Encoding]
_PLEASE_UPDATE: Final = f"please update samedeal: this server speaks {' and '.join(_SUBPROTOCOLS)}"
_WEBSOCKETS_LOG: Final = logging.getLogger("websockets.server")
_CAN_WAIT: Final = attrgetter("can_wait")
_MALFORMED: Final = "that is not an HTTP request that this server reads: a GET or HEAD, with an ASCII path and no body"

http11.MAX_LINE_LENGTH = limits.HANDSHAKE_BYTES  # All cookies share one line, and the default is only 8 KiB.


class Connection(asyncio.BufferedProtocol):
    """Answers one HTTP request, or becomes the `Peer` of a session."""

    def __init__(
        self,
        admitted: ConnectionLimits,
        input_batch: InputBatch,
        held_output: HeldOutput,
        http: HttpRoutes,
        dispatcher: Dispatcher,
        sessions: Sessions,
        clock: Clock,
        tasks: Tasks,
        metrics: Metrics,
    ) -> None:
        self._admitted, self._input, self._http, self._dispatcher = admitted, input_batch, http, dispatcher
        self._sessions, self._clock, self._tasks, self._metrics = sessions, clock, tasks, metrics
        self._held_output = held_output
        self._protocol = ServerProtocol(subprotocols=_SUBPROTOCOLS, max_size=limits.FRAME_BYTES, logger=_WEBSOCKETS_LOG)
        self._session: Session | None = None
        self._encoding = Encoding.JSON
        self._fragments = b""
        self._is_text = False  # Whether the latest message began with a text frame.
        self._owes_answer = self._input_ended = False  # Of an HTTP request.
        self._handshake_bytes = 0
        self._heard = False
        self._is_busy = False  # It has sent a request since the latest ping.
        self._other_frames = 0  # That were not requests, since the latest check.
        self._is_closing = False
        self._is_behind = False  # It had not read everything at the latest write.
        self._answering: asyncio.Task[None] | None = None
        self._round_trip = RoundTripMeter()
        self._deadline_ms = clock.steady_ms() + limits.HANDSHAKE_MS

    # From the socket

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        try:
            self._admitted.add(self)
            # A proxy's connections are counted when their request says whose they are.
            if not addresses.is_proxy(self._peer_host, self._http.proxies):
                self._admitted.count(self, addresses.limited_as(self._peer_host))
        except Refused as refusal:
            self._refuse(refusal)

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._input.read_buffer

    def buffer_updated(self, nbytes: int) -> None:
        data = self._input.read_buffer[:nbytes].tobytes()
        if self._session is not None:
            self._heard = True
            self._input.add(self, data)
        elif not self._protocol.eof_sent and not self._owes_answer:
            address = None if self._handshake_bytes else self._admitted.sockets.get(self)
            if address and (turn := self._http.turn_for_socket(address)):
                self._transport.pause_reading()
                self._answering = self._tasks.spawn(self._receive_in_turn(turn, data))
            else:
                self._receive_outside_session(data)

    def eof_received(self) -> bool:
        """A client may close its half after an HTTP request, and still wait for the answer."""
        self._input_ended = True
        return self._owes_answer

    def connection_lost(self, exc: Exception | None) -> None:
        self._input.take_in(all_of=[self])  # A last move, sent just before hanging up, still counts.
        self._end_session()
        if self._answering:
            self._answering.cancel()
        self._admitted.remove(self)
        # The parser's generator refers back to it; closing that frees it now, not at the next full collection.
        self._protocol.parser.close()

    # From the input batch

    @property
    def limited_as(self) -> str | None:
        return session.address if (session := self._session) and session.rate else None

    def set_reading(self, is_reading: bool) -> None:
        if self._transport.is_closing():
            return
        if not is_reading:
            self._transport.pause_reading()
        elif self._other_frames <= limits.OTHER_FRAMES_PER_SECOND:
            self._transport.resume_reading()

    def parse(self, data: bytes) -> list[Event]:
        if not self._protocol.eof_sent:
            self._protocol.receive_data(data)
        return self._protocol.events_received()

    def act(self, events: list[Event], arrived_ms: int) -> None:
        for event in events:
            if not isinstance(event, Frame):
                self._receive_request(cast(Request, event))
            elif event.opcode in DATA_OPCODES and (session := self._session) and not self._input.is_closed:
                data, self._fragments = self._fragments + event.data, b""
                if event.opcode is not Opcode.CONT:
                    self._is_text = event.opcode is Opcode.TEXT
                if event.fin and self._is_text and not _is_utf8(data):
                    self.close(CloseCode.INVALID_DATA, "a text message must be UTF-8")
                elif event.fin:
                    self._is_busy = True
                    self._dispatcher.receive(session, data, self._encoding, Arrival(arrived_ms, self._round_trip.ms))
                else:
                    self._fragments = data
                    self._count_other_frame()
            else:
                self._count_other_frame()
                if event.opcode is Opcode.PONG and self._round_trip.pong(bytes(event.data), arrived_ms):
                    self._report_round_trip()

    def answer_control_frames(self) -> None:
        if self._protocol.writes:
            self._flush_protocol()

    # From the session

    def deliver(self, messages: list[OutgoingMessage]) -> None:
        if (session := self._session) is not None:
            data = b"".join(map(FRAMERS[self._encoding], messages))
            can_wait = "batching" in session.features and all(map(_CAN_WAIT, messages))
            self._held_output.write(self, data, can_wait=can_wait)

    def close_with_error(self, error: Error) -> None:
        self._metrics.refusals.labels(error.code).inc()
        self.deliver([OutgoingMessage(error)])
        self.close(CloseCode.POLICY_VIOLATION, error.code)

    def request_reconnect(self) -> None:
        self.close(CloseCode.SERVICE_RESTART, "please reconnect")

    # From the held output

    def write(self, data: bytes) -> None:
        transport = self._transport
        if transport.is_closing():
            return
        # A reader is judged before the write, so that one large answer can always go to one who keeps up.
        if self._is_behind and transport.get_write_buffer_size() > limits.OUTBOX_BYTES:
            self._metrics.refusals.labels("slow-reader").inc()
            transport.abort()
            return
        transport.write(data)
        self._is_behind = bool(unread := transport.get_write_buffer_size())
        if unread and (dropped := self._admitted.note_unread(self, unread)):
            self._metrics.refusals.labels("slow-reader").inc(dropped)

    # From the listener

    def check(self, now_ms: int) -> None:
        """Called every second, in place of timers."""
        session, self._other_frames = self._session, 0
        if session is not None and session.admitted and self._heard:
            self._heard, self._deadline_ms = False, now_ms + limits.SILENCE_MS
        if now_ms >= self._deadline_ms:
            if session is not None and not session.admitted:
                self.close_with_error(
                    Error(ErrorCode.BAD_MESSAGE, f"no hello within {limits.HELLO_MS // 1000} seconds")
                )
            else:
                self._transport.abort()
        elif session is not None and self._round_trip.is_due(self._clock.play_ms(), is_busy=self._is_busy):
            self._ping()

    def close(self, code: CloseCode, reason: str) -> None:
        if self._protocol.state is State.OPEN:
            self._protocol.send_close(code, reason)
            self._flush_protocol()

    def unread_bytes(self) -> int:
        return self._transport.get_write_buffer_size()

    def abort(self) -> None:
        self._transport.abort()

    # Inside

    @property
    def _peer_host(self) -> str:
        return str((self._transport.get_extra_info("peername") or ("unknown",))[0])

    async def _receive_in_turn(self, turn: contextlib.AbstractAsyncContextManager[None], data: bytes) -> None:
        async with turn:
            self.set_reading(True)
            self._receive_outside_session(data)

    def _receive_outside_session(self, data: bytes) -> None:
        self._heard = True
        if self._protocol.state is State.CONNECTING:
            data = self._receive_head(data)
        else:
            self._input.take_in(all_of=[self])  # It is closing, and its earlier bytes may still be waiting.
        if self._protocol.state is not State.CONNECTING:
            self.act(self.parse(data), self._clock.play_ms())
        self.answer_control_frames()

    def _receive_head(self, data: bytes) -> bytes:
        """Returns what follows the request. It is parsed line by line, or that would be taken for frames."""
        stream = io.BytesIO(data)
        for line in stream:
            self._handshake_bytes += len(line)
            if self._handshake_bytes > limits.HANDSHAKE_BYTES:
                text = f"a request holds at most {limits.HANDSHAKE_BYTES} bytes"
                self._respond(plain(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, text).response())
                break
            if request := self.parse(line):
                self.act(request, self._clock.play_ms())
                break
            if isinstance(self._protocol.handshake_exc, InvalidMessage):
                # `websockets` would hang up without a word, which a proxy takes for a server that is down.
                self.write(plain(HTTPStatus.BAD_REQUEST, _MALFORMED).response().serialize())
                break
        return stream.read()

    def _receive_request(self, request: Request) -> None:
        address = addresses.client_address(self._peer_host, request.headers, self._http.proxies)
        try:
            self._admitted.count(self, address)
            self._http.count(request, address)
        except Refused as refusal:
            self._refuse(refusal)
            return
        if request.path.partition("?")[0] != "/ws":
            self._owes_answer = True
            self._answering = self._tasks.spawn(self._answer_http(request, address))
        elif reply := self._http.refuse_websocket(request):
            self._respond(reply.response())
        else:
            self._upgrade(request, address)

    def _upgrade(self, request: Request, address: str) -> None:
        offered = [
            name.strip() for value in request.headers.get_all("Sec-WebSocket-Protocol") for name in value.split(",")
        ]
        if not set(offered) & set(_SUBPROTOCOLS):
            self._respond(plain(HTTPStatus.UPGRADE_REQUIRED, _PLEASE_UPDATE).response())
            return
        self._respond(self._protocol.accept(request))
        request.headers.clear()  # The parser keeps the request for as long as the connection lasts.
        if self._protocol.state is State.OPEN:
            self._encoding = Encoding(str(self._protocol.subprotocol))
            self._session = self._sessions.open(self, address)
            self._session.encoding = self._encoding
            self._deadline_ms = self._clock.steady_ms() + limits.HELLO_MS
            self._ping()

    def _count_other_frame(self) -> None:
        """The dispatcher limits requests. Every other frame takes as long to parse, so those are limited here."""
        self._other_frames += 1
        if self._other_frames > (most := limits.OTHER_FRAMES_PER_SECOND):
            self.close(CloseCode.POLICY_VIOLATION, f"more than {most} pings, pongs and fragments in a second")
            self._transport.pause_reading()

    def _report_round_trip(self) -> None:
        if self._session and "round-trip" in self._session.features:
            self.deliver([OutgoingMessage(RoundTrip(self._round_trip.ms))])

    def _ping(self) -> None:
        self._is_busy = False
        self._protocol.send_ping(self._round_trip.ping(self._clock.play_ms()))
        self._flush_protocol()

    async def _answer_http(self, request: Request, address: str) -> None:
        reply = await self._http.answer(request, address)
        self._respond(reply.response(head_only=request.method == "HEAD"))
        self._owes_answer = False
        if self._input_ended:
            self._transport.close()

    def _refuse(self, refusal: Refused) -> None:
        self._metrics.refusals.labels(refusal.code).inc()
        self._respond(plain(HTTPStatus.TOO_MANY_REQUESTS, refusal.message).response())

    def _respond(self, response: Response) -> None:
        if not self._protocol.eof_sent and not self._transport.is_closing():
            self._protocol.send_response(response)
            self._flush_protocol()

    def _flush_protocol(self) -> None:
        for data in self._protocol.data_to_send():
            if data:
                self.write(data)
            elif not self._transport.is_closing():
                # Only half-closed: input still on its way would reset the connection before ours is read.
                with contextlib.suppress(OSError):
                    self._transport.write_eof()
        if self._protocol.close_expected() and not self._is_closing:
            self._is_closing = True
            self._end_session()
            wait_ms = limits.DOWNLOAD_MS if self._transport.get_write_buffer_size() else limits.CLOSE_MS
            self._deadline_ms = self._clock.steady_ms() + wait_ms

    def _end_session(self) -> None:
        if session := self._session:
            self._session = None
            self._held_output.forget(self)
            self._sessions.close(session)


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
