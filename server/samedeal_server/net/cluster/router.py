"""Which node carries out each request. It stands in front of the handlers that a single server uses directly."""

import asyncio
from collections.abc import Awaitable, Mapping
from typing import Final

from samedeal_protocol import requests
from samedeal_protocol.messages import Message
from samedeal_protocol.requests import AnyRequest
from samedeal_server.engine.games import game_named
from samedeal_server.lobby.base.session import Session
from samedeal_server.lobby.desks.seating import require_no_other_run
from samedeal_server.lobby.dispatch import Handler, outcome
from samedeal_server.lobby.hub import Hub
from samedeal_server.net.cluster.bulletins import Bulletins
from samedeal_server.net.cluster.relays import Relays
from samedeal_server.net.cluster.rooms import WAIT_SECONDS, Rooms, room_of

_WITHIN_A_RACE: Final = (
    requests.Ready,
    requests.Move,
    requests.Stop,
    requests.Rematch,
    requests.SitOut,
    requests.Start,
    requests.Configure,
    requests.AddBot,
    requests.Remove,
    requests.EndRound,
    requests.GetHint,
)


class Router:
    def __init__(
        self, hub: Hub, node: int, rooms: Rooms, relays: Relays, bulletins: Bulletins, local: Mapping[type, Handler]
    ) -> None:
        self._hub, self._node, self._local = hub, node, local
        self._rooms, self._relays, self._bulletins = rooms, relays, bulletins
        self._followers: set[Session] = set()

    def handlers(self) -> dict[type, Handler]:
        return dict.fromkeys(_WITHIN_A_RACE, self._where_it_sits) | {
            requests.Hello: self._hello,
            requests.Create: self._open_here,
            requests.Ghost: self._open_here,
            requests.Join: self._join,
            requests.Watch: self._watch,
            requests.Daily: self._daily,
            requests.Match: self._match,
            requests.Leave: self._leave,
        }

    def forget(self, session: Session) -> None:
        self._followers.discard(session)
        self._relays.end(session)

    def move_followers_on(self) -> None:
        """A node moves its followers on among its own races; this is for when it has none left."""
        if self._bulletins.best_node() is not None:
            for session in list(self._followers):
                node = self._relays.node_of(session) or self._node
                if session.task is None and self._bulletins.has_nothing_to_watch(node):
                    self._hub.dispatcher.handle(session, requests.Watch())

    def _where_it_sits(self, session: Session, request: AnyRequest) -> Awaitable[Message | None] | Message | None:
        if self._relays.node_of(session) is None:
            return self._local[type(request)](session, request)
        return self._relays.pass_on(session, request)

    async def _hello(self, session: Session, request: requests.Hello) -> None:
        await self._here(session, request)
        self._relays.introduce(session)

    async def _open_here(self, session: Session, request: AnyRequest) -> None:
        await self._require_free(session)
        await self._enter(session, request, None)

    async def _join(self, session: Session, request: requests.Join) -> None:
        room = await self._rooms.named(request.race, session.address)
        if room:
            await self._require_free(session, apart_from=room)
        await self._enter(session, request, room)

    async def _watch(self, session: Session, request: requests.Watch) -> None:
        await self._require_free(session)
        if request.race is not None:
            await self._enter(session, request, await self._rooms.named(request.race, session.address))
        elif request.players is not None and session in self._followers:
            await outcome(self._where_it_sits(session, request))
        else:
            await self._leave_race(session)
            best = self._bulletins.best_node()
            if best is None or best == self._node or not await self._relays.enter(session, request, best, None):
                await self._here(session, request)
            self._followers.add(session)

    async def _daily(self, session: Session, request: requests.Daily) -> None:
        game, player = game_named(request.game).name, session.me.player
        async with self._rooms.alone_with(f"daily/{player}"):
            going = await self._rooms.runs_of(player)
            attempt = next((race for race, daily in going.items() if daily == game), None)
            require_no_other_run(going, apart_from=attempt)
            await self._enter(session, request, room_of(attempt) if attempt else None)

    async def _match(self, session: Session, request: requests.Match) -> None:
        lease = f"match/{game_named(request.game).name}"
        await self._require_free(session)
        await self._leave_race(session)
        await self._enter(session, request, lease)

    async def _leave(self, session: Session, request: requests.Leave) -> None:
        await self._leave_race(session)
        await self._here(session, request)

    async def _leave_race(self, session: Session) -> None:
        self._followers.discard(session)
        if self._relays.node_of(session) is None:
            self._hub.seating.leave(session)
        else:
            await self._relays.pass_on(session, requests.Leave())
            self._relays.end(session)

    async def _enter(self, session: Session, request: AnyRequest, lease: str | None) -> None:
        """At the holder of `lease`, or here. If the holder has died, this waits for the next."""
        while (holder := await self._rooms.holder(lease) if lease else self._node) != self._node:
            if holder is not None and await self._relays.enter(session, request, holder, lease):
                break
            await asyncio.sleep(WAIT_SECONDS)
        else:
            await self._here(session, request)
            self._relays.end(session, on_purpose=True)
        self._followers.discard(session)

    async def _here(self, session: Session, request: AnyRequest) -> None:
        await outcome(self._local[type(request)](session, request))

    async def _require_free(self, session: Session, apart_from: str | None = None) -> None:
        require_no_other_run({room_of(race) for race in await self._rooms.runs_of(session.player_id)}, apart_from)
