"""The owner's side of a relay: sessions whose connections are on other nodes."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Mapping

from samedeal_protocol import limits, requests
from samedeal_protocol.codec import Encoding, decode_request, encode
from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_protocol.messages import Error
from samedeal_server.lobby.base.journal import UNAVAILABLE
from samedeal_server.lobby.base.session import Parcel, Session
from samedeal_server.lobby.dispatch import Handler, explain, outcome
from samedeal_server.lobby.hub import Hub
from samedeal_server.net.cluster.bus import Bus
from samedeal_server.net.cluster.letters import Delivery, Dismissal, Farewell, Forward, Handled, Receipt
from samedeal_server.net.cluster.rooms import Rooms
from samedeal_server.race import commands


class _Guest:
    def __init__(self, guests: "Guests", node: int, number: int) -> None:
        self._guests, self.node, self.number = guests, node, number

    def deliver(self, parcels: list[Parcel]) -> None:
        self._guests.collect(self, parcels)

    def dismiss(self, error: Error) -> None:
        self._guests.send_away(self, (error.code, error.message))

    def ask_back(self) -> None:
        self._guests.send_away(self, None)


class Guests:
    def __init__(self, hub: Hub, bus: Bus, rooms: Rooms, handlers: Mapping[type, Handler]) -> None:
        self._hub, self._bus, self._rooms, self._handlers = hub, bus, rooms, handlers
        self._sessions: defaultdict[int, dict[int, Session]] = defaultdict(dict)  # By node, then by number.
        self._outgoing: defaultdict[int, list[tuple[int, list[Parcel]]]] = defaultdict(list)

    def receive(self, node: int, letter: Forward) -> None:
        session = self._sessions[node].get(letter.guest)
        if session is None:
            session = self._sessions[node][letter.guest] = self._hub.connect(
                _Guest(self, node, letter.guest), letter.address
            )
        session.client = letter.client
        if letter.player and letter.player != session.player:
            self._hub.services.sessions.identify(session, letter.player)
            if session.table:
                session.table.reconsider(session)
        if letter.moves:
            for move in letter.moves:
                self._hub.dispatcher.take(session, move)
            self._hub.journal.send(session, Receipt(Handled(letter.guest)))
        elif letter.lease and (self._hub.journal.fault or not self._rooms.holds(letter.lease)):
            self._bus.send(node, Handled(letter.guest, misdirected=True))  # It asks again, here or of the next owner.
        elif self._hub.journal.fault:
            self._bus.send(node, Handled(letter.guest, (ErrorCode.UNAVAILABLE, UNAVAILABLE)))
        elif letter.request is not None:
            request = decode_request(letter.request, Encoding.MSGPACK)
            session.task = self._hub.services.spawn(self._handle(session, letter.guest, request))

    def farewell(self, node: int, letter: Farewell) -> None:
        if session := self._sessions[node].pop(letter.guest, None):
            if letter.on_purpose:
                with contextlib.suppress(Refused):
                    self._hub.seating.vacate(session)
            self._hub.disconnect(session)

    def forget(self, node: int) -> None:
        for session in self._sessions.pop(node, {}).values():
            self._hub.disconnect(session)

    def hold_races_cut_off(self, now_ms: int) -> None:
        """While a racer's node cannot be heard, their race stands still: a fault must not decide it."""
        for node, sessions in self._sessions.items():
            heard_ms = self._bus.heard_ms(node)
            if heard_ms is None or now_ms - heard_ms < limits.NODE_SILENCE_MS:
                continue
            for session in list(sessions.values()):
                table = session.table
                if table and table.holds_seat(session) and table.race.is_going(session.player_id):
                    held_for_ms = table.race.starts_ms - now_ms
                    if held_for_ms < limits.RESUME_COUNTDOWN_MS // 2:
                        table.do(commands.Resume(heard_ms))

    def collect(self, guest: _Guest, parcels: list[Parcel]) -> None:
        if not self._outgoing:
            asyncio.get_running_loop().call_soon(self._post)
        self._outgoing[guest.node].append((guest.number, parcels))

    def send_away(self, guest: _Guest, error: tuple[str, str] | None) -> None:
        self._bus.send(guest.node, Dismissal(guest.number, error))
        self.farewell(guest.node, Farewell(guest.number, on_purpose=False))

    async def _handle(self, session: Session, guest: int, request: requests.AnyRequest) -> None:
        refusal = None
        try:
            if answer := await outcome(self._handlers[type(request)](session, request)):
                self._hub.journal.send(session, answer)
        except Exception as error:
            explained = explain(request, error)
            refusal = explained.code, explained.message
        session.task = None
        self._hub.journal.send(session, Receipt(Handled(guest, refusal)))

    def _post(self) -> None:
        outgoing, self._outgoing = self._outgoing, defaultdict(list)
        for node, deliveries in outgoing.items():
            if node not in self._sessions:
                continue
            index_of: dict[Parcel, int] = {}
            readers, receipts = [], []
            for guest, parcels in deliveries:
                receipts += [parcel.message.handled for parcel in parcels if isinstance(parcel.message, Receipt)]
                news = [parcel for parcel in parcels if not isinstance(parcel.message, Receipt)]
                readers.append((guest, [index_of.setdefault(parcel, len(index_of)) for parcel in news]))
            if index_of:
                self._bus.send(
                    node, Delivery([encode(parcel.message, Encoding.MSGPACK) for parcel in index_of], readers)
                )
            for handled in receipts:
                self._bus.send(node, handled)
