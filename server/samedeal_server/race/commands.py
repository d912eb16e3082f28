"""What a race can be asked to do. `by` is the player who asks, where only the host may."""

from dataclasses import dataclass

from samedeal_server.race.events import Deal, Entrant, Settings


@dataclass(slots=True)
class Play:
    player: str
    n: int
    move: str


@dataclass(slots=True)
class Tick:
    """Time has passed."""


@dataclass(slots=True)
class Join:
    entrant: Entrant
    ready: bool = False
    invited: bool = False  # A lock does not keep them out.


@dataclass(slots=True)
class Leave:
    player: str


@dataclass(slots=True)
class Ready:
    player: str
    ready: bool


@dataclass(slots=True)
class Host:
    player: str | None
    sits_out: bool = False


@dataclass(slots=True)
class SitOut:
    by: Entrant
    out: bool


@dataclass(slots=True)
class AddBot:
    by: str
    bot: Entrant


@dataclass(slots=True)
class Configure:
    by: str
    settings: Settings


@dataclass(slots=True)
class Remove:
    by: str
    player: str


@dataclass(slots=True)
class Begin:
    deal: Deal


@dataclass(slots=True)
class Stop:
    player: str


@dataclass(slots=True)
class EndRound:
    by: str


@dataclass(slots=True)
class Resume:
    """The server could not run races from `since_ms` until now."""

    since_ms: int


@dataclass(slots=True)
class Abort:
    """A bug has made the race unsafe to go on with."""


Command = (
    Play
    | Tick
    | Join
    | Leave
    | Ready
    | Host
    | SitOut
    | AddBot
    | Configure
    | Remove
    | Begin
    | Stop
    | EndRound
    | Resume
    | Abort
)
