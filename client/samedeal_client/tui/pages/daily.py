"""The deal of the day: how it stands, and the way in."""

from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from samedeal_client.link import Link
from samedeal_client.player import wording
from samedeal_client.player.replays import ServerReplays
from samedeal_client.session import Event
from samedeal_client.tui.draw import inks, parts
from samedeal_client.tui.draw.canvas import Canvas
from samedeal_client.tui.draw.rankings import draw_rankings
from samedeal_client.tui.page import Action, Page, after
from samedeal_client.tui.pages.leaderboard import LeaderboardPage, day_after, is_update
from samedeal_client.tui.pages.replay import ReplayPage
from samedeal_client.tui.shell import Shell
from samedeal_protocol.formats import CLASSIC
from samedeal_protocol.messages import Day, Leaderboard
from samedeal_protocol.text import printable

_BOARD_ROWS = 30
_RETRY_MS = 5_000


class DailyPage(Page):
    _day: Day
    _leaders: Leaderboard
    _today: str
    _next_deal_ms: int

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._is_stale = False

    @classmethod
    async def open(cls, shell: Shell, game: str, date: str | None) -> None:
        page = cls(shell)
        await page._turn_to(game, date)
        shell.open(page)

    @property
    def _is_past(self) -> bool:
        return self._day.date < self._today

    def title(self) -> str:
        return f"Daily challenge · {self.shell.connection.title(self._day.game)}"

    def shown(self) -> None:
        if self._is_stale:
            self.shell.start(self._turn_to(self._day.game, self._past_date()))
        self._is_stale = True

    def tick(self) -> None:
        if self.shell.now_ms() > self._next_deal_ms and self.client.link is Link.CONNECTED:
            self._next_deal_ms = self.shell.now_ms() + _RETRY_MS
            self.shell.start(self._turn_to(self._day.game, self._past_date()))

    def closed(self) -> None:
        self.shell.unsubscribe()

    def hear(self, event: Event) -> None:
        if isinstance(event, Leaderboard) and is_update(event, self._leaders):
            self._leaders = event

    def actions(self) -> list[Action]:
        day, shell = self._day, self.shell
        actions = []
        if self._is_past or day.attempt != "finished":
            label = "play unranked" if self._is_past else "resume" if day.attempt else "start"
            actions.append(Action("enter", label, lambda: self.client.daily(day.game, date=self._past_date())))
        if day.share:
            actions.append(Action("y", "copy", lambda: shell.copy("daily", wording.printable_lines(day.share or ""))))
        if day.seed and self._leaders.rows and (race := day.race or self._leaders.rows[0].race):
            actions.append(
                Action("v", "replay", lambda: ReplayPage.open(shell, ServerReplays(self.client, race), None))
            )
        other_game = after(day.game, shell.connection.game_names)
        return [
            *actions,
            Action("g", "game", lambda: self._turn_to(other_game, self._past_date())),
            Action("left", "earlier", lambda: self._turn_to(day.game, day_after(day.date, -1, self._today))),
            Action(
                "right", "later" * self._is_past, lambda: self._turn_to(day.game, day_after(day.date, 1, self._today))
            ),
            Action("l", "boards", lambda: LeaderboardPage.open(shell, "daily", day.game, self._past_date())),
            self.back(),
        ]

    def draw(self, canvas: Canvas) -> None:
        day = self._day
        wait_ms = max(self._next_deal_ms - self.shell.now_ms(), 0)
        # Rounded, so that a clock a few seconds off does not turn midnight into 23:59.
        next_deal = (datetime.now(UTC) + timedelta(milliseconds=wait_ms + 30_000)).astimezone()
        if self._is_past:
            standing = f"{wording.attempt_text(day)} The day has closed."
        elif day.attempt is None:
            standing = f"One deal for everyone, one attempt, {CLASSIC.seconds // 60} minutes. Enter starts your clock."
        else:
            standing = wording.attempt_text(replace(day, you=self._leaders.you or day.you))
        lines = [
            (f"{self.shell.connection.title(day.game)}, {printable(day.date)}", inks.ACCENT),
            (standing, inks.STRONG),
            (
                f"Streak: {wording.counted(day.streak, 'day')}. "
                f"Next deal in {wording.wait_text(wait_ms)}, at {next_deal:%H:%M} your time.",
                inks.TEXT,
            ),
        ]
        area = parts.draw_prose(canvas, parts.sheet(canvas), lines, "centre")
        draw_rankings(canvas, area.below(1), self._leaders, self.client.me.player)
        proof = f"seed {day.seed}" if day.seed else f"commitment {day.commitment}" if day.commitment else ""
        canvas.write(parts.status_row(canvas), printable(proof), inks.FAINT, "centre")

    def _past_date(self) -> str | None:
        return self._day.date if self._is_past else None

    async def _turn_to(self, game: str, date: str | None) -> None:
        today = await self.client.day(game)
        day = await self.client.day(game, date=date) if date else today
        self._leaders = await self.client.leaderboard("daily", game, date=day.date, limit=_BOARD_ROWS)
        self._day, self._today = day, today.date
        self._next_deal_ms = self.shell.now_ms() + today.next_in_ms
        if today.share:
            self.shell.parting_words["daily"] = wording.printable_lines(today.share)
