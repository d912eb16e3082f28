"""The leaderboards, kept up to date by the server."""

from datetime import date
from typing import Final, NamedTuple, get_args

from samedeal_client.player import wording
from samedeal_client.session import Event
from samedeal_client.tui.draw import inks, parts
from samedeal_client.tui.draw.canvas import Box, Canvas
from samedeal_client.tui.draw.rankings import draw_rankings
from samedeal_client.tui.page import Action, ListPage, after
from samedeal_client.tui.pages.player import PlayerPage
from samedeal_client.tui.shell import Shell
from samedeal_protocol.messages import Leaderboard
from samedeal_protocol.requests import BoardName
from samedeal_protocol.text import printable

_BOARDS: Final[tuple[BoardName, ...]] = get_args(BoardName)
_PAGE_ROWS: Final = 15  # With the player's own row, a page fills 80x24.


class _Choice(NamedTuple):
    board: BoardName
    game: str
    day: str | None  # None is today.
    offset: int = 0


def day_after(day: str, days: int, today: str) -> str | None:
    """None for today, beyond which there is no going."""
    moved = date.fromordinal(max(date.fromisoformat(day).toordinal() + days, 1)).isoformat()
    return moved if moved < today else None


def is_update(heard: Leaderboard, shown: Leaderboard, *, any_day: bool = False) -> bool:
    same_page = (heard.board, heard.game, heard.offset) == (shown.board, shown.game, shown.offset)
    return same_page and (any_day or heard.date == shown.date)


class LeaderboardPage(ListPage):
    def __init__(self, shell: Shell, choice: _Choice, page: Leaderboard, today: str) -> None:
        super().__init__(shell)
        self._choice = choice
        self._page = page
        self._today = today
        self._is_stale = False

    @classmethod
    async def open(cls, shell: Shell, board: BoardName, game: str, day: str | None) -> None:
        client, choice = shell.connection.client, _Choice(board, game, day)
        today = (await client.day(game)).date
        shell.open(cls(shell, choice, await _fetch(shell, choice), today))

    def title(self) -> str:
        return f"Leaderboards · {self.shell.connection.title(self._page.game)}"

    def shown(self) -> None:
        # Leaving a race that was entered from here also ended the updates.
        if self._is_stale:
            self.shell.start(self._turn_to(self._choice))
        self._is_stale = True

    def closed(self) -> None:
        self.shell.unsubscribe()

    def hear(self, event: Event) -> None:
        if isinstance(event, Leaderboard) and is_update(event, self._page, any_day=self._choice.day is None):
            self._show(self._choice, event)

    def actions(self) -> list[Action]:
        choice, page = self._choice, self._page
        top = choice._replace(offset=0)

        def turning(key: str, label: str, to: _Choice) -> Action:
            return Action(key, label, lambda: self._turn_to(to))

        actions = [
            *self.cursor_actions(len(page.rows)),
            turning("tab", "board", top._replace(board=after(choice.board, _BOARDS))),
            *(turning(str(key), "", top._replace(board=board)) for key, board in enumerate(_BOARDS, 1)),
            turning("g", "game", top._replace(game=after(page.game, self.shell.connection.game_names))),
        ]
        if choice.board == "daily" and page.date:
            actions.append(turning("left", "earlier", top._replace(day=day_after(page.date, -1, self._today))))
            actions.append(
                turning("right", "later" if choice.day else "", top._replace(day=day_after(page.date, 1, self._today)))
            )
        if page.more:
            onward = turning("n", "next page", choice._replace(offset=choice.offset + _PAGE_ROWS))
            actions += [onward, onward._replace(key="pagedown", label="")]
        if choice.offset:
            backward = turning("p", "previous", choice._replace(offset=choice.offset - _PAGE_ROWS))
            actions += [backward, backward._replace(key="pageup", label="")]
        if page.rows:
            actions.append(
                Action("enter", "player", lambda: PlayerPage.open(self.shell, page.rows[self.cursor].player))
            )
        return [*actions, self.back()]

    def draw(self, canvas: Canvas) -> None:
        area = parts.sheet(canvas)
        x = area.x + 2
        for key, board in enumerate(_BOARDS, 1):
            chosen = board == self._choice.board
            label = f" {wording.BOARD_TITLES[board]} "
            end = canvas.put(x, area.y, label, inks.GOES_UP if chosen else inks.QUIET)
            canvas.clickable(Box(x, area.y, end - x, 1), str(key))
            x = end + 1
        if self._page.date:
            when = "today, " if self._page.date >= self._today else ""
            canvas.write(area, when + printable(self._page.date), inks.STRONG, "right")
        draw_rankings(canvas, area.below(2), self._page, self.client.me.player, self.cursor)

    async def _turn_to(self, choice: _Choice) -> None:
        self._show(choice, await _fetch(self.shell, choice))

    def _show(self, choice: _Choice, page: Leaderboard) -> None:
        self.cursor = self.cursor if choice == self._choice else 0
        self._choice, self._page = choice, page
        if choice.day is None and page.date:
            self._today = max(self._today, page.date)  # Midnight may have passed.


async def _fetch(shell: Shell, choice: _Choice) -> Leaderboard:
    day = choice.day if choice.board == "daily" else None
    return await shell.connection.client.leaderboard(
        choice.board, choice.game, date=day, offset=choice.offset, limit=_PAGE_ROWS
    )
