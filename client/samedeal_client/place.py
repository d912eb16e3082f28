"""Where a connection is, so that the next one can be put there too. No I/O."""

from typing import Final

from msgspec.structs import replace

from samedeal_client.state import State
from samedeal_protocol import messages, requests

_ENTERS_A_RACE: Final = (requests.Create, requests.Join, requests.Daily, requests.Ghost, requests.Rematch)


class Place:
    def __init__(self, state: State) -> None:
        self._state = state
        self._standing: requests.Watch | requests.Match | None = None
        self._board: requests.GetLeaderboard | None = None

    def carried_out(self, request: requests.Request) -> None:
        match request:
            case requests.Watch():
                self._standing = request
            case requests.Match():
                self._standing = None if self._state.race else request
            case requests.GetLeaderboard():
                self._board = request
            case requests.Leave():
                self._standing = self._board = None
            case _ if isinstance(request, _ENTERS_A_RACE):
                self._standing = None

    def heard(self, message: messages.Message) -> None:
        watched = self._standing.race if isinstance(self._standing, requests.Watch) else None
        if isinstance(message, messages.RaceInfo):
            if isinstance(self._standing, requests.Match) or (self._belongs() and message.state == "lobby"):
                self._standing = None
            elif isinstance(self._standing, requests.Watch) and watched:
                self._standing = replace(self._standing, race=message.race)
        elif isinstance(message, messages.Left) and watched:
            self._standing = None

    def lose(self) -> None:
        self._standing = None
        self._state.leave_race()

    def way_back(self) -> list[requests.Request]:
        """The first of these decides whether the place is regained."""
        race, welcome, standing = self._state.race, self._state.welcome, self._standing
        steps: list[requests.Request] = []
        if welcome and welcome.race and (isinstance(standing, requests.Match) or (standing and not race)):
            steps = [requests.Join(welcome.race, resume=True)]  # A match was made as the link broke.
        else:
            if race and (standing is None or self._belongs()):
                steps.append(requests.Join(race.race, resume=True))
            if standing:
                steps.append(standing)
        return [*steps, self._board] if self._board else steps

    def _belongs(self) -> bool:
        race, player = self._state.race, self._state.player
        return race is not None and (race.host == player or any(seat.player == player for seat in race.players))
