"""The public races that can be joined or watched."""

from samedeal_client.link import Link
from samedeal_client.player import wording
from samedeal_client.tui.draw import inks, parts
from samedeal_client.tui.draw.canvas import Canvas
from samedeal_client.tui.draw.parts import Column, Line
from samedeal_client.tui.page import Action, ListPage
from samedeal_client.tui.shell import Shell
from samedeal_protocol.messages import Listing, Races

_REFRESH_MS = 2_000
_COLUMNS = (Column("", 5), Column("Game", 19), Column("Format", 7), Column("Seats", 6, "right"), Column("Players"))


class RacesPage(ListPage):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._races = Races([], [])
        self._due_ms = 0

    @property
    def _listings(self) -> list[Listing]:
        return self._races.open + self._races.running

    def title(self) -> str:
        return "Open races"

    def tick(self) -> None:
        if self.shell.now_ms() >= self._due_ms and self.client.link is Link.CONNECTED:
            self._due_ms = self.shell.now_ms() + _REFRESH_MS
            self.shell.start(self._refresh())

    def actions(self) -> list[Action]:
        actions = self.cursor_actions(len(self._listings))
        for listing in self._listings[self.cursor : self.cursor + 1]:
            actions += self._entering(listing)
        return [*actions, self.back()]

    def draw(self, canvas: Canvas) -> None:
        lines = [
            Line(
                [
                    "join" if listing in self._races.open else "watch",
                    self.shell.connection.title(listing.game),
                    wording.format_text(listing.target, listing.seconds),
                    f"{len(listing.players) + listing.more_players}/{listing.seats}",
                    ", ".join(map(str, wording.names(listing.players).values())),
                ]
            )
            for listing in self._listings
        ]
        rest = parts.draw_table(canvas, parts.sheet(canvas), _COLUMNS, lines, self.cursor)
        if not lines:
            advice = "No public race is open or running. `samedeal host --public` lists one here."
            parts.draw_prose(canvas, rest.below(2), [(advice, inks.TEXT)], "centre")

    def _entering(self, listing: Listing) -> list[Action]:
        watching = Action("w", "watch", lambda: self.client.watch(listing.race))
        if listing in self._races.open:
            return [Action("enter", "join", lambda: self.client.join(listing.race)), watching]
        return [watching._replace(key="enter"), watching._replace(label="")]

    async def _refresh(self) -> None:
        races = await self.client.races()
        # The cursor stays on its race while others come and go.
        chosen = [listing.race for listing in self._listings[self.cursor : self.cursor + 1]]
        self._races = races
        self.cursor = next(
            (index for index, listing in enumerate(self._listings) if listing.race in chosen), self.cursor
        )
