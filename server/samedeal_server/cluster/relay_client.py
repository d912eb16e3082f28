"""The connection's end of a relay.

A race lives on one node, its owner. When a connection is on another node, a relay joins the two. The owner opens a
session of its own for the connection, and runs the relayed requests through its ordinary dispatcher. Whatever that
session is sent comes back over the bus, after the owner's commit. It comes in the client's own encoding, and is
passed on unread.

Moves go on the bus as they come, each with its age, so that no wait counts against the player. Any other request first
waits until those are answered, and then for its own receipt. That keeps the answers in order.

When the bus to a node backs up, moves wait for receipts too. One address has only so many such requests under way to a
node, and none is sent while the bus is half full. That bounds what a client can put on the bus, in requests and in the
answers to them.
"""

import asyncio
import contextlib
import itertools
from dataclasses import dataclass, field
from typing import Final
from weakref import WeakValueDictionary

from msgspec import Raw

from samedeal_protocol import limits
from samedeal_protocol.errors import Refused
from samedeal_protocol.messages import Error
from samedeal_protocol.requests import AnyRequest, Move
from samedeal_server.cluster.bus import Bus
from samedeal_server.cluster.messages import (
    Refusal,
    RelayClosed,
    RelayDisconnect,
    RelayMessages,
    RelayMove,
    RelayRequest,
)
from samedeal_server.features.seating import Seating
from samedeal_server.runtime.clock import Clock
from samedeal_server.runtime.outbox import Outbox
from samedeal_server.runtime.sessions import Arrival, Intent, OutgoingMessage, Session

FREE_FLOW_BYTES: Final = 2**20  # While less than this is unconfirmed, moves need no receipt.
REQUESTS_PER_ADDRESS: Final = 32  # The largest request or answer is about 128 KiB, so these are 4 MiB at most.
_BACKED_UP_SECONDS: Final = 0.25


@dataclass
class _Relay:
    session: Session
    node: int
    number: int
    answer: asyncio.Future[Refusal | bool] | None = None  # False means that the request went to the wrong node.
    # Until the owner has let the session in, it is still in its old race, and the two must not mingle.
    withheld: list[OutgoingMessage] | None = field(default_factory=list)
    is_broken: bool = False


class RelayClient:
    """Passes requests to the node that owns a session's race, and that node's messages back."""

    def __init__(self, bus: Bus, seating: Seating, outbox: Outbox, clock: Clock, *, rate_limited: bool) -> None:
        self._bus, self._seating, self._outbox, self._clock = bus, seating, outbox, clock
        self._rate_limited = rate_limited
        self._shares: WeakValueDictionary[tuple[int, str], asyncio.Semaphore] = WeakValueDictionary()
        self._numbers = itertools.count(1)
        self._by_number: dict[int, _Relay] = {}
        self._of_session: dict[Session, _Relay] = {}

    def node_of(self, session: Session) -> int | None:
        return relay.node if (relay := self._of_session.get(session)) else None

    def session_on(self, number: int) -> Session | None:
        return relay.session if (relay := self._by_number.get(number)) else None

    def pass_on(self, session: Session, move: Move, arrival: Arrival) -> bool:
        """Sends a move without waiting for it. Returns False if the bus is too full for that."""
        relay = self._of_session[session]
        if relay.is_broken or self._bus.backlog_bytes(relay.node) > FREE_FLOW_BYTES:
            return False
        age_ms = self._clock.play_ms() - arrival.ms
        self._bus.send(relay.node, RelayMove(relay.number, move, age_ms, arrival.round_trip_ms))
        self._outbox.count_relayed_move()
        session.has_moves_under_way = True
        return True

    async def forward(self, session: Session, request: AnyRequest, arrival: Arrival) -> None:
        await self._ask(self._of_session[session], request, arrival)

    async def enter(
        self, session: Session, request: AnyRequest, arrival: Arrival, node: int, lease: str | None
    ) -> bool:
        """False if that node has died or no longer holds the lease. If refused, the session stays where it was."""
        if self.node_of(session) == node:
            return await self._ask(self._of_session[session], request, arrival, lease)
        relay = _Relay(session, node, next(self._numbers))
        self._by_number[relay.number] = relay
        entered = False
        try:
            entered = await self._ask(relay, request, arrival, lease)
        finally:
            if not entered:
                self._end(relay, on_purpose=False)
        if entered:
            self.end(session, on_purpose=True)
            self._seating.vacate(session)
            self._of_session[session], session.intent = relay, Intent.RELAYED
            self._outbox.forward(session, relay.withheld or [])
            relay.withheld = None
            if relay.is_broken:  # Just after the owner's answer.
                self._break(relay)
        return entered

    def end(self, session: Session, *, on_purpose: bool = False) -> None:
        if relay := self._of_session.pop(session, None):
            self._end(relay, on_purpose=on_purpose)
            if session.intent is Intent.RELAYED:
                session.intent = None

    async def catch_up(self, session: Session) -> None:
        """Returns once the owner knows who the player now is, and has answered all that they have sent."""
        if relay := self._of_session.get(session):
            await self._ask(relay, None, Arrival(self._clock.play_ms()))
        session.has_moves_under_way = False

    def deliver(self, delivery: RelayMessages) -> None:
        shared = [OutgoingMessage(Raw(packed), can_wait) for packed, can_wait in delivery.messages]
        for number, indexes in delivery.readers:
            if relay := self._by_number.get(number):
                own = [shared[index] for index in indexes]
                if relay.withheld is None:
                    self._outbox.forward_committed(relay.session, own)
                else:
                    relay.withheld += own
        for number, refusal in delivery.receipts:
            self.finish(number, refusal or True)

    def finish(self, number: int, answer: Refusal | bool) -> None:
        relay = self._by_number.get(number)
        if relay and relay.answer and not relay.answer.done():
            relay.answer.set_result(answer)

    def disconnect(self, order: RelayDisconnect) -> None:
        if (relay := self._by_number.get(order.relay)) and order.error:
            relay.session.peer.close_with_error(Error(*order.error))
        elif relay:
            self._break(relay)

    def break_off(self, node: int | None = None) -> None:
        """Has the clients of this node, or of all, reconnect. That is how they learn where their race stands now."""
        for relay in [relay for relay in self._by_number.values() if node in (None, relay.node)]:
            if node is not None or relay.withheld is None:
                self._break(relay)

    def _break(self, relay: _Relay) -> None:
        """A session that has yet to be let in has nothing to catch up on, and only asks again."""
        relay.is_broken = True
        if relay.withheld is None:
            relay.session.peer.request_reconnect()
        else:
            self.finish(relay.number, False)

    async def _ask(self, relay: _Relay, request: AnyRequest | None, arrival: Arrival, lease: str | None = None) -> bool:
        async with self._share_of(relay):
            while self._bus.backlog_bytes(relay.node) > limits.BUS_BYTES // 2:
                await asyncio.sleep(_BACKED_UP_SECONDS)
            if relay.is_broken:
                return False
            relay.answer = asyncio.get_running_loop().create_future()
            self._send(relay, request, arrival, lease)
            answer = await relay.answer
        if isinstance(answer, tuple):
            raise Refused(*answer)
        return answer

    def _share_of(self, relay: _Relay) -> contextlib.AbstractAsyncContextManager[None]:
        if not self._rate_limited:
            return contextlib.nullcontext()
        return self._shares.setdefault((relay.node, relay.session.address), asyncio.Semaphore(REQUESTS_PER_ADDRESS))

    def _send(self, relay: _Relay, request: AnyRequest | None, arrival: Arrival, lease: str | None) -> None:
        session, age_ms = relay.session, self._clock.play_ms() - arrival.ms
        who = session.address, session.player, session.client, session.features, session.role, session.encoding
        self._bus.send(relay.node, RelayRequest(relay.number, *who, request, age_ms, arrival.round_trip_ms, lease))

    def _end(self, relay: _Relay, *, on_purpose: bool) -> None:
        del self._by_number[relay.number]
        if relay.answer:  # Otherwise the owner has never heard of it.
            self._bus.send(relay.node, RelayClosed(relay.number, on_purpose))
