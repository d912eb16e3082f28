"""What a row of the route table says."""

from collections.abc import Awaitable, Callable
from enum import Enum, auto
from typing import Final, NamedTuple, Protocol

from samedeal_protocol.messages import Message
from samedeal_protocol.requests import AnyRequest
from samedeal_server.runtime.sessions import Arrival, Session

# A handler sends what it has to say, or returns its answer. It does either at once, or when it is awaited.
Answer = Awaitable[Message | None] | Message | None


class Access(Enum):
    """Who may send a request. Whether a player is the host, or has a seat, is for the race to say."""

    STRANGER = auto()  # Even on a closed server, since the request carries the key.
    ANYONE = auto()  # Without `hello` too, unless the server is closed.
    PLAYER = auto()
    MODERATOR = auto()  # An account to which the operator has given that role.


class Placement(Enum):
    """Which node of a cluster runs a request's handler."""

    HERE = auto()  # The node that holds the connection.
    IDENTITY = auto()  # Here, and the owner of the session's race is then told who the player is.
    CURRENT_RACE = auto()  # The owner of the race that the session is in.
    NEW_RACE = auto()  # Here, once the player is known to have no run on any node.
    NAMED_RACE = auto()  # The owner of the race that the request names.
    WATCHED_RACE = auto()  # The same, or the node with the best race to watch.
    DAILY = auto()  # The owner of the player's attempt, or here if there is none.
    MATCHMAKER = auto()  # The node that pairs players.
    CHAT = auto()  # Here if the request names a tournament, and otherwise as `CURRENT_RACE`.
    LEAVE = auto()  # The owner of the session's race, and then here.


class Urgency(Enum):
    """Which queue a request waits in, if it must wait."""

    CONNECTING = auto()  # A new socket, which has yet to say what it is for.
    ARRIVING = auto()  # A racer needs it to come back.
    RACING = auto()  # A racer needs it to begin or end a run.
    OTHER = auto()


class Cost(NamedTuple):
    """The most that a request can take of the event loop, at its largest input. `admission.py` charges it.

    Anything that can take longer than a few milliseconds belongs in `Transactions.browse` or in a worker process.
    """

    points: int  # Tenths of a millisecond.
    urgency: Urgency = Urgency.OTHER

    @property
    def is_racing(self) -> bool:
        return self.urgency is not Urgency.OTHER


MOVE_COST: Final = Cost(0, Urgency.RACING)  # Moves are bounded by the rate of messages alone.


class Route(NamedTuple):
    """`handler` is called with the session and the request, and also with the `Arrival` if `timed`."""

    handler: Callable[..., Answer]
    access: Access
    placement: Placement
    cost: Cost
    timed: bool = False

    def cost_for(self, session: Session) -> Cost:
        """A racer needs only a connection's first hello."""
        return Cost(self.cost.points) if self.access is Access.STRANGER and session.player else self.cost

    def run(self, session: Session, request: AnyRequest, arrival: Arrival) -> Answer:
        return self.handler(session, request, arrival) if self.timed else self.handler(session, request)


class Router(Protocol):
    """Runs a route's handler on the right node."""

    def run(self, route: Route, session: Session, request: AnyRequest, arrival: Arrival) -> Answer: ...

    async def wait_for_moves(self, session: Session) -> None:
        """Returns once the session has no moves under way."""


class LocalRouter(Router):
    """For a server that is alone."""

    def run(self, route: Route, session: Session, request: AnyRequest, arrival: Arrival) -> Answer:
        return route.run(session, request, arrival)

    async def wait_for_moves(self, session: Session) -> None: ...
