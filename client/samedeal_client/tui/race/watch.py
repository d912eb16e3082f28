"""Other people's boards: side by side, or one of them large."""

from typing import Final

from samedeal_client.player import wording
from samedeal_client.tui.draw import inks, parts, standings
from samedeal_client.tui.draw.board import Marks, draw_board
from samedeal_client.tui.draw.canvas import Box, Canvas, Target
from samedeal_client.tui.draw.standings import Runner
from samedeal_client.tui.page import Action, after
from samedeal_client.tui.race.stage import Attendance, Stage
from samedeal_client.tui.shell import Shell
from samedeal_protocol.messages import RaceInfo

_TILE_WIDTH: Final = 40
_TILE_HEIGHT: Final = 17
_BIG_RACE: Final = 8  # With more players than this, only the boards on screen are asked for.


class WatchPage(Stage):
    def __init__(self, shell: Shell, attendance: Attendance, race: RaceInfo) -> None:
        super().__init__(shell, attendance, race)
        self._focus = next(iter(self._players), self.me)
        self._large = len(race.players) == 1
        self._on_screen: list[str] = []
        self._asked_for: list[str] = []

    @property
    def _players(self) -> list[str]:
        """In an order that does not change with the scores: other people, then bots, then oneself."""
        seats = sorted(self.race.players, key=lambda seat: (seat.player == self.me, seat.bot))
        return [seat.player for seat in seats]

    def shown(self) -> None:
        if self.race.night and not (self.is_host or self.attendance.watches or self.attendance.seat_of(self.me)):
            self.shell.say("This round has started, so you watch it and play in the next.")

    def actions(self) -> list[Action]:
        players = self._players or [self._focus]

        def look_at(player: str) -> None:
            self._focus = player

        def toggle() -> None:
            self._large = not self._large

        return [
            Action("left", "previous", lambda: look_at(after(self._focus, players, -1))),
            Action("right", "next", lambda: look_at(after(self._focus, players))),
            Action("l", "leader", lambda: look_at(next((runner.player for runner in self.field()), self._focus))),
            Action("enter", "side by side" if self._large else "large", toggle),
            *self.ending_the_round(),
            self.help("rules"),
            self.back(),
        ]

    def click(self, target: Target, *, secondary: bool) -> None:
        if not isinstance(target, int):
            super().click(target, secondary=secondary)
        elif chosen := self.field()[target : target + 1]:
            self._large = self._large or self._focus == chosen[0].player
            self._focus = chosen[0].player

    def tick(self) -> None:
        if len(self.race.players) > _BIG_RACE and self._on_screen != self._asked_for:
            self._asked_for = self._on_screen
            race = None if self.attendance.following else self.race.race
            self.shell.start(self.client.watch(race, players=self._asked_for, secret=self.attendance.secret))

    def draw(self, canvas: Canvas) -> None:
        if self.race.state == "countdown":
            self.draw_countdown(canvas, self.draw_panel(canvas, None), [])
            return
        field = self.field()
        if self._large or canvas.box.width >= 2 * _TILE_WIDTH + 24:
            area = self.draw_panel(canvas, self._focus)
        else:
            area = parts.body(canvas)
            self._draw_strip(canvas, field)
        tiles = [area] if self._large else _tiles(area, len(field))
        seats = self._players
        first = (seats.index(self._focus) if self._focus in seats else 0) // len(tiles) * len(tiles)
        self._on_screen = seats[first : first + len(tiles)]
        for index, runner in enumerate(field):
            if runner.player in self._on_screen:
                tile = tiles[self._on_screen.index(runner.player)]
                self._draw_tile(canvas, tile, runner)
                canvas.clickable(tile, index)

    def _draw_strip(self, canvas: Canvas, field: list[Runner]) -> None:
        row = parts.status_row(canvas)
        canvas.fill(row.inset(-1), inks.PANEL)
        audience = f"  {self.client.watching} watching"
        clock, rest = row.split(7)
        canvas.write(clock, standings.time_left_text(self.client.ms_left), inks.ACCENT)
        standings.draw_runner_strip(canvas, rest._replace(width=rest.width - len(audience)), field)
        canvas.write(rest, audience, inks.QUIET, "right")

    def _draw_tile(self, canvas: Canvas, tile: Box, runner: Runner) -> None:
        board = self.client.boards.get(runner.player)
        in_focus = runner.player == self._focus
        heading = tile.row(0)
        cards = tile.inset(1) if tile.width > _TILE_WIDTH + 1 else tile
        if tile.x:
            canvas.fill(tile._replace(width=1), inks.BAR, " " if canvas.look.colour else "│")
            heading = heading.split(1)[1]
        canvas.fill(heading, inks.CURSOR if in_focus else inks.PANEL)
        note = f"{wording.counted(board.behind, 'move')} behind" if board and board.behind else runner.note
        figures = f"{note}  {runner.score} "
        x = canvas.write(heading, f"{'▸' if in_focus else ' '}{wording.ordinal(runner.place)} ", inks.ACCENT)
        parts.draw_name(canvas, Box(x, tile.y, heading.right - x - len(figures) - 1, 1), runner.name, inks.STRONG)
        canvas.write(heading, figures, inks.STRONG, "right")
        if board:
            draw_board(canvas, tile.below(1) if self._large else cards.below(2), board.piles, Marks())
        else:
            hidden = (
                "The boards of this race are not shown." if self.race.spectators == "none" else "Waiting for the board…"
            )
            canvas.write(tile.row(tile.height // 2), hidden, inks.QUIET, "centre")


def _tiles(area: Box, boards: int) -> list[Box]:
    """As few rows and columns as hold the boards, and no more than fit."""
    across = max(min(area.width // _TILE_WIDTH, boards), 1)
    down = max(min(area.height // _TILE_HEIGHT, -(-boards // across)), 1)
    across = max(min(across, -(-boards // down)), 1)
    width, height = area.width // across, area.height // down
    return [Box(area.x + x * width, area.y + y * height, width, height) for y in range(down) for x in range(across)]
