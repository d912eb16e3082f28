"""Waiting for an opponent."""

from samedeal_client.player import racing
from samedeal_client.player.plan import Plan
from samedeal_client.session import Event
from samedeal_client.tui.draw import inks, parts
from samedeal_client.tui.draw.canvas import Canvas
from samedeal_client.tui.page import Action, Page
from samedeal_client.tui.shell import Shell
from samedeal_protocol.formats import clock_text
from samedeal_protocol.messages import Searching
from samedeal_protocol.requests import BotLevel

_LEVELS: dict[int | None, BotLevel] = {1: 1, 2: 2, 3: 3}


class SearchPage(Page):
    is_dialog = True

    def __init__(self, shell: Shell, game: str) -> None:
        super().__init__(shell)
        self._game = game
        self._search: Searching | None = None

    def hear(self, event: Event) -> None:
        if isinstance(event, Searching):
            self._search = event

    def actions(self) -> list[Action]:
        if level := _LEVELS.get(self._search.bot_level if self._search else None):
            plan = Plan(game=self._game, bot_level=level)
            offer = Action("enter", f"race a level {level} bot instead", lambda: racing.race_bots(self.client, plan))
            return [offer, self.back("cancel")]
        return [self.back("cancel")]

    def closed(self) -> None:
        self.shell.unsubscribe()

    def draw(self, canvas: Canvas) -> None:
        lines = [
            (f"Looking for an opponent at {self.shell.connection.title(self._game)}…", inks.STRONG),
            ("", inks.TEXT),
        ]
        if search := self._search:
            low, high = max(search.rating - search.spread, 0), search.rating + search.spread
            lines.append(
                (f"{clock_text(search.waited_ms)}   rated {low} to {high}; you are {search.rating}", inks.TEXT)
            )
        if self.shell.connection.is_private:
            lines.append(("This is your own server, so only bots are here.", inks.QUIET))
        inside = parts.draw_panel(canvas, 56, 8, "Quick match")
        parts.draw_prose(canvas, inside.below(1), lines, "centre")
        for offer in self.actions()[:-1]:
            parts.draw_offer(canvas, inside.row(6).centred(len(offer.label) + 6, 1), offer.key, offer.label)
